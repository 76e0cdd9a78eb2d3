import { spawn, spawnSync } from 'node:child_process'
import { ensureDsh } from '../../scripts/setup/index.mjs'
import { withDeadline } from './wait.js'

/** It has no process groups, and there a detached child opens a window. */
const IS_WINDOWS = process.platform === 'win32'

const running = new Set()
process.on('exit', () => running.forEach((dsh) => dsh.killGroup()))
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1))

/** One dsh process with its output. It has a process group of its own, which ends with it or with the tests. */
export class DshProcess {
  stdout = ''
  stderr = ''

  constructor(args, { cwd, env, ipc = false, stdin = false }) {
    const stdio = [stdin ? 'pipe' : 'ignore', 'pipe', 'pipe', ...(ipc ? ['ipc'] : [])]
    this.child = spawn(ensureDsh(), args, { cwd, env, stdio, detached: !IS_WINDOWS })
    running.add(this)
    for (const stream of ['stdout', 'stderr']) {
      this.child[stream].setEncoding('utf8').on('data', (text) => {
        this[stream] += text
        if (process.env.DSH_TEST_VERBOSE) process.stderr.write(text)
      })
    }
    this.child.on('error', (error) => (this.stderr += `${error.message}\n`))
    /** The exit code, once the output is complete. */
    this.exited = new Promise((resolve) => this.child.once('close', resolve))
  }

  /** Waits for the exit code, then ends whatever is left of the group. */
  async finish() {
    try {
      return await withDeadline(this.exited, () => `dsh did not exit. Its stderr:\n${this.stderr}`)
    } finally {
      this.killGroup()
    }
  }

  stop(signal = 'SIGTERM') {
    this.child.kill(signal)
    return this.finish()
  }

  killGroup() {
    if (!running.delete(this)) return
    const { pid, exitCode, signalCode } = this.child
    try {
      if (!IS_WINDOWS) process.kill(-pid, 'SIGKILL')
      else if (exitCode === null && !signalCode) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'])
    } catch {
      // The group is empty.
    }
  }
}

/** dsh carries on when a row fails to start, and says so only on stderr. */
export function assertActivated(stderr) {
  if (stderr.includes('did not activate')) throw new Error(`A dsh row did not activate:\n${stderr}`)
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
