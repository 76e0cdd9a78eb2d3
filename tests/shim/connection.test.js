import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { SIDECAR, isRunning, waitFor, writeFiles } from '../support/index.js'
import { withSidecar } from '../support/sidecar.js'

const PATIENT = { timeoutMs: 60_000 }
const hook = (command) => ({ hook: { event: 'Stop', matcher: '', command } })

test('line separators and lone surrogates cross the pipe', () =>
  withSidecar(SIDECAR, async (sidecar, cwd) => {
    writeFiles(cwd, { 'a.md': 'One\u2028two' })
    const config = { entries: [{ path: 'a.md', mode: 'system' }] }
    const params = { config, session: { cwd }, events: [{ type: 'prompt', text: '\ud800' }], ask: { system: {} } }
    const { block } = await sidecar.call('inject/advance', params, PATIENT)
    assert.ok(block.includes('One\u2028two'))
  }))

test('a request past the limit is refused, and the next one is answered', () =>
  withSidecar(SIDECAR, async (sidecar) => {
    await assert.rejects(sidecar.call('inject/step', { prompts: ['x'.repeat(64 << 20)] }, PATIENT), /limit of 64 MiB/)
    assert.equal((await sidecar.health()).restarts, 0)
  }))

test('a missed deadline abandons that call alone', () =>
  withSidecar(SIDECAR, async (sidecar, cwd) => {
    const { pid } = await sidecar.health()
    const [gate, done] = [path.join(cwd, 'gate'), path.join(cwd, 'done')]
    const slow = hook(`until [ -e '${gate}' ]; do sleep 0.02; done; touch '${done}'`)
    await assert.rejects(sidecar.call('hooks/test', slow, { timeoutMs: 20 }), /did not answer within/)
    assert.equal((await sidecar.health()).pid, pid)
    fs.writeFileSync(gate, '')
    await waitFor(() => fs.existsSync(done))
  }))

test('a call with side effects is not sent again when the sidecar dies under it', () =>
  withSidecar(SIDECAR, async (sidecar, cwd) => {
    const { pid } = await sidecar.health()
    const runs = path.join(cwd, 'runs')
    await assert.rejects(sidecar.call('hooks/test', hook(`echo ran >>'${runs}'; kill -9 ${pid}`), PATIENT), /SIGKILL/)
    assert.equal((await sidecar.health()).restarts, 1)
    assert.equal(fs.readFileSync(runs, 'utf8'), 'ran\n')
  }))

test('a sidecar that keeps failing is started less and less often', () =>
  withSidecar(SIDECAR, async (sidecar, cwd) => {
    process.env.DSH_SIDECAR = path.join(cwd, 'failing')
    fs.writeFileSync(process.env.DSH_SIDECAR, '#!/bin/sh\nexit 3\n', { mode: 0o755 })
    for (let call = 0; call < 200; call++) await assert.rejects(sidecar.call('sidecar/ping', {}), /exited with code 3/)
    assert.ok((await sidecar.health()).restarts < 6)
  }))

test('a start that fails at once is an outage with a remedy', () =>
  withSidecar(path.join(SIDECAR, 'below-a-file'), async (sidecar) => {
    const outage = { code: 'sidecar-unavailable', message: /could not be started .*unset DSH_SIDECAR/ }
    await assert.rejects(sidecar.call('sidecar/ping', {}), outage)
  }))

test('a sidecar that piles up overdue work is replaced, after its other calls have finished', () =>
  withSidecar(SIDECAR, async (sidecar, cwd) => {
    const { pid } = await sidecar.health()
    const gate = path.join(cwd, 'gate')
    const stuck = hook(`while kill -0 ${pid}; do sleep 0.05; done`)
    const useful = sidecar.call('hooks/test', hook(`until [ -e '${gate}' ]; do sleep 0.02; done`), PATIENT)
    for (let call = 0; call < 4; call++) {
      assert.equal((await sidecar.health()).pid, pid)
      await assert.rejects(sidecar.call('hooks/test', stuck, { timeoutMs: 20, repeatable: true }), /did not answer/)
    }
    assert.notEqual((await sidecar.health()).pid, pid)
    assert.match(sidecar.takeUnreportedOutage().message, /stuck on several requests/)

    fs.writeFileSync(gate, '')
    await useful
    const isRunning = () => spawnSync('ps', ['-p', String(pid)]).status === 0
    await waitFor(() => !isRunning())
  }))

// Only Linux tells a process that its parent was killed.
const ENDINGS = { linux: ['process.exit()', "process.kill(process.pid, 'SIGKILL')"], darwin: ['process.exit()'] }
for (const ending of ENDINGS[process.platform] ?? []) {
  test(`a frozen sidecar does not outlive a host that ends by ${ending}`, async (t) => {
    const host = `
      import { execSync } from 'node:child_process'
      import { writeSync } from 'node:fs'
      import { Child } from '${new URL('../../shim/sidecar/child.js', import.meta.url)}'
      setInterval(() => {}, 1000)
      const child = new Child(${JSON.stringify(SIDECAR)})
      await child.request('sidecar/ping', {}).answer
      process.kill(child.pid, 'SIGSTOP')
      while (!execSync('ps -o stat= -p ' + child.pid).includes('T'));
      writeSync(1, String(child.pid))
      ${ending}`
    const stdio = ['ignore', 'pipe', 'ignore']
    const pid = Number(spawnSync(process.execPath, ['--input-type=module', '-e', host], { stdio }).stdout)
    assert.ok(pid > 0)
    t.after(() => isRunning(pid) && process.kill(pid, 'SIGKILL'))
    await waitFor(() => !isRunning(pid), { what: 'the sidecar to end' })
  })
}
