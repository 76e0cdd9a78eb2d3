// What a hook costs through the shim and the sidecar, beside starting the same shell straight from Node.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { importShim } from '../support/outside-dsh.js'
import { withSidecar } from '../support/sidecar.js'
import { race, row } from './measure.js'

const { createRunner } = await importShim('extensions/hooks/runner.js')

async function spawnDirectly(shell, cwd, call) {
  const child = spawn(shell, ['--norc', '-c', 'true'], { cwd })
  child.stdin.on('error', () => {}).end(JSON.stringify(call))
  child.stdout.resume()
  child.stderr.resume()
  assert.equal((await once(child, 'close'))[0], 0)
}

export default (binary) =>
  withSidecar(binary, async (sidecar, cwd) => {
    const runner = createRunner({ inject() {}, get() {} }, sidecar)
    const session = { id: 'bench', header: { cwd }, seq: 0, snapshotEvents: () => [], requestHeader() {} }
    const agent = { session, options: {} }
    const { signal } = new AbortController()
    const { shell } = await sidecar.call('hooks/list', {})
    const compare = (others, inputBytes) => {
      const matchers = ['Write', ...Array.from({ length: others }, (_, index) => `other_${index}`)]
      const groups = matchers.map((matcher) => ({ matcher, hooks: [{ type: 'command', command: 'true' }] }))
      fs.writeFileSync(path.join(process.env.DSH_HOME, 'hooks.json'), JSON.stringify({ hooks: { PreToolUse: groups } }))
      const call = { id: 'call', name: 'write', input: { file_path: 'a.txt', content: 'x'.repeat(inputBytes) } }
      const ours = async () => {
        await runner.run(agent, 'PreToolUse', () => ({ call }), signal)
        assert.equal(runner.runs.recent.pop().status, 'passed')
      }
      return race([ours, () => spawnDirectly(shell, cwd, call)], { rounds: 300 })
    }
    return [
      row('hookNoOp', 'a no-op hook, against spawning it from Node', ...(await compare(0, 100)), 1.2),
      row('hookAmongMany', 'the same among 200 hooks, with 64 KiB of input', ...(await compare(199, 65_536))),
    ]
  })
