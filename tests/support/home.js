import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { CHECKOUT, EXE, pathWithPnpm, scratchEnvironment } from '../../scripts/setup/index.mjs'
import { ScriptedModel } from './model.js'
import { DshProcess, assertActivated } from './process.js'
import { setInstalled, writeProfile } from './profile.js'

export const SIDECAR = process.env.DSH_SIDECAR ?? path.join(CHECKOUT, 'target', 'debug', `dsh-sidecar${EXE}`)

const rootsToDelete = []
process.on('exit', () => {
  for (const root of rootsToDelete) fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 })
})

/** Writes `{ 'relative/path': text or bytes }` under `folder`. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, content)
  }
}

/** A scratch user: a home folder with dsh profiles in it, and projects beside it. It is deleted when the tests end. */
export class Home {
  #options

  /** Takes the options of `startHost`. */
  constructor(options = {}) {
    this.#options = options
    // Only the native function spells out Windows' short names, such as `RUNNER~1`.
    this.root = fs.realpathSync.native(fs.mkdtempSync(path.join(options.parent ?? os.tmpdir(), 'dsh-test-')))
    /** `HOME` */
    this.path = path.join(this.root, 'home')
    /** `DSH_HOME` */
    this.dshHome = path.join(this.path, '.dsh')
    /** `DSH_AGENTS_HOME` */
    this.agentsHome = path.join(this.path, '.agents')
    fs.mkdirSync(this.dshHome, { recursive: true })
    writeFiles(this.path, options.homeFiles ?? {})
    if (!process.env.DSH_TEST_KEEP) rootsToDelete.push(this.root)
  }

  /** A new folder with these files, and an empty git repository unless `git` is false. */
  project(files = {}, { git = true } = {}) {
    const folder = fs.mkdtempSync(path.join(this.root, 'project-'))
    writeFiles(folder, files)
    if (git) execFileSync('git', ['init', '-q', '-b', 'main'], { cwd: folder, env: this.environment('') })
    return folder
  }

  /** The folder of the profile `web` or `headless`, created on first use. `changes` rewrites its settings. */
  profile(name, changes) {
    const folder = path.join(this.dshHome, 'profiles', name)
    if (changes || !fs.existsSync(folder)) writeProfile(folder, { ...this.#options, ...changes })
    return folder
  }

  setInstalled(profile, installed) {
    setInstalled(this.profile(profile), installed)
  }

  /** dsh's whole environment. An `undefined` value takes a variable out. */
  environment(modelUrl, extra) {
    const ours = { PATH: pathWithPnpm(), DSH_SIDECAR: SIDECAR }
    return { ...scratchEnvironment(this.path, modelUrl), ...ours, ...this.#options.env, ...extra }
  }

  /** Runs any dsh command, such as `plugin add`, to its end. Gives `{ code, stdout, stderr, requests }`. */
  async dsh(args, { cwd = this.root, env, replies = [] } = {}) {
    const model = await ScriptedModel.start()
    try {
      model.script(() => true, replies)
      const dsh = new DshProcess(args, { cwd, env: this.environment(model.url, env) })
      const code = await dsh.finish()
      model.rethrow()
      return { code, stdout: dsh.stdout, stderr: dsh.stderr, requests: model.steps() }
    } finally {
      model.close()
    }
  }

  /** One `dsh headless` run. Gives what `dsh()` gives, and the `sessionId` to pass as `resume` later. */
  async headless(task, { resume, config, ...options } = {}) {
    this.profile('headless', config && { config })
    const run = await this.dsh(['headless', ...(resume ? ['--session-id', resume] : []), task], options)
    if (!this.#options.allowInactive) assertActivated(run.stderr)
    return { ...run, sessionId: run.requests[0]?.sessionId }
  }
}
