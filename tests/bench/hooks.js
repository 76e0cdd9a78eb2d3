// What a hook costs through the shim and the sidecar, beside starting the same shell straight from Node.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { register } from 'node:module'
import path from 'node:path'
import { withSidecar } from '../support/sidecar.js'
import { race, row } from './measure.js'

/** dsh lends its packages only to plugins that run inside it, so this stands in for what the runner imports. */
const DSH_PACKAGES = `import { join } from 'node:path'
export const dshHomePath = (name) => join(process.env.DSH_HOME, name)
export const scrubbedParentEnv = () => ({})`
const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`
register(
  moduleOf(`export const resolve = (name, context, next) =>
  next(name.startsWith('@deepseek-ai/') ? ${JSON.stringify(moduleOf(DSH_PACKAGES))} : name, context)`),
)
const { createRunner } = await import('../../shim/extensions/hooks/runner.js')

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
    const agent = { session: { id: 'bench', header: { cwd }, seq: 0, snapshotEvents: () => [] } }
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
