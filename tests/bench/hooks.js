// What a hook costs through the shim and the sidecar, beside starting the same shell straight from Node.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { Runner } from '../../shim/extensions/hooks/runner.js'
import { Connection } from '../../shim/sidecar/connection.js'

const ROUNDS = 300
const WARM_UP = 30
const TARGET = 1.2
const CASES = [
  { key: 'hooks-noop', case: 'a no-op hook', others: 0, inputBytes: 100 },
  { key: 'hooks-noop-large', case: 'a no-op hook among 200, with 64 KiB of input', others: 199, inputBytes: 65_536 },
]

const median = (times) => times.slice(WARM_UP).sort((a, b) => a - b)[ROUNDS >> 1]

async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

async function spawnDirectly(shell, cwd, call) {
  const child = spawn(shell, ['--norc', '-c', 'true'], { cwd })
  child.stdin.on('error', () => {}).end(JSON.stringify(call))
  child.stdout.resume()
  child.stderr.resume()
  assert.equal((await once(child, 'close'))[0], 0)
}

export default async function benchmark(binaryPath) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'dsh-bench-'))
  const environment = process.env
  process.env = { ...environment, DSH_HOME: home, DSH_SIDECAR: binaryPath }
  const sidecar = new Connection()
  const release = sidecar.hold()
  try {
    const runner = new Runner({ inject() {}, get() {} }, sidecar)
    const agent = { session: { id: 'bench', header: { cwd: home } } }
    const { signal } = new AbortController()
    const { shell } = await sidecar.call('hooks/list', {}, { timeoutMs: 30_000 })
    const rows = []
    for (const { others, inputBytes, ...row } of CASES) {
      const matchers = ['Write', ...Array.from({ length: others }, (_, index) => `other_${index}`)]
      const groups = matchers.map((matcher) => ({ matcher, hooks: [{ type: 'command', command: 'true' }] }))
      fs.writeFileSync(path.join(home, 'hooks.json'), JSON.stringify({ hooks: { PreToolUse: groups } }))
      const call = { id: 'call', name: 'write', input: { file_path: 'a.txt', content: 'x'.repeat(inputBytes) } }
      const times = { ours: [], baseline: [] }
      for (let round = 0; round < WARM_UP + ROUNDS; round++) {
        runner.recent.length = 0
        times.ours.push(await timed(() => runner.run(agent, 'PreToolUse', () => ({ call }), signal)))
        assert.equal(runner.recent[0].status, 'passed')
        times.baseline.push(await timed(() => spawnDirectly(shell, home, call)))
      }
      const [ours, baseline] = [median(times.ours), median(times.baseline)]
      const ratio = ours / baseline
      rows.push({ ...row, ours, baseline, unit: 'ms', ratio, target: TARGET, met: ratio <= TARGET })
    }
    return rows
  } finally {
    await release()
    process.env = environment
    fs.rmSync(home, { recursive: true })
  }
}
