// The time and peak memory of replaying a session log of 100 MB, against one of 10 MB.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import { writeFiles } from '../support/home.js'
import { residentMiB, withSidecar } from '../support/sidecar.js'
import { row } from './measure.js'

const TURNS_PER_MB = 50
const TURNS_PER_COMPACTION = 50

function writeLog(file, cwd, turns) {
  const log = fs.openSync(file, 'w')
  let [seq, startSeq] = [0, 1]
  const line = (value) => fs.writeSync(log, `${JSON.stringify(value)}\n`)
  const add = (type, data, surfaceOp) => line({ type, seq: seq++, data, surfaceOp })
  const message = (kind, text) => ({ content: [{ type: 'text', text }], source: { kind } })
  line({ type: 'session', version: 4, id: 'bench', cwd })
  for (let turn = 1; turn <= turns; turn++) {
    add('step/start', { turn, step: 1 })
    add('user/message', message('user', 'Go on with a.py'), 'append')
    add('assistant/message', { message: message('model', 'word '.repeat(3940)) }, 'append')
    if (turn % TURNS_PER_COMPACTION) continue
    add('user/message', message('compact-checkpoint', 'Summary'), { op: 'replace', startSeq, endSeq: seq - 1 })
    startSeq = seq - 1
  }
  fs.closeSync(log)
}

/** Memory is read while the process waits to write the rest of its report, which is longer than a pipe holds. */
async function measure(binary, cwd, megabytes) {
  writeLog(path.join(cwd, 'log'), cwd, megabytes * TURNS_PER_MB)
  const start = performance.now()
  const child = spawn(binary, ['replay', 'log', '--config', 'config.json', '--json'], { cwd })
  await new Promise((resolve) => child.stdout.once('readable', resolve))
  const ms = performance.now() - start
  const peak =
    process.platform === 'linux' && /VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, 'utf8'))
  const mebibytes = peak ? peak[1] / 1024 : residentMiB(child.pid)
  assert.equal((await json(child.stdout)).steps, megabytes * TURNS_PER_MB)
  return { ms, mebibytes }
}

export default (binary) =>
  withSidecar(binary, async (_, folder) => {
    const cwd = path.join(folder, 'project')
    const names = ['a.md', 'b.md', 'c.md', 'd.md', 'e.md']
    const entries = [
      ...names.map((name) => ({ path: name, mode: 'everyRound' })),
      { path: 'py.md', mode: 'whenNeeded', when: { files: ['*.py'] } },
    ]
    writeFiles(cwd, {
      ...Object.fromEntries(names.map((name) => [name, name])),
      'py.md': 'Rule',
      'config.json': JSON.stringify({ entries }),
    })
    const [small, large] = [await measure(binary, cwd, 10), await measure(binary, cwd, 100)]
    return [
      row(
        'replayMemory',
        'peak memory for a log of 100 MB, against 10 MB',
        large.mebibytes,
        small.mebibytes,
        undefined,
        'MiB',
      ),
      row('replayTime', 'time for the same two', large.ms, small.ms),
    ]
  })
