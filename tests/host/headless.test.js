import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { Home, SIDECAR, framedFiles, writeFiles } from '../support/index.js'

const FILES = { 'system.md': 'Use tabs.', 'turn.md': 'Status.', 'TEAM.md': 'Team text.', 'own.md': 'Scoped.' }
const entries = [
  { path: 'system.md', mode: 'system' },
  { path: 'turn.md', mode: 'everyRound' },
  { path: 'TEAM.md', mode: 'agents' },
  { path: 'own.md', mode: 'everyRound', workspaceId: 'unknown-here' },
]
const config = { 'prompt-file-injector': { entries } }

function script(home, body) {
  const file = path.join(home.root, 'sidecar')
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 })
  return { DSH_SIDECAR: file }
}

test('a session goes on through three restarts and an uninstall, and no process is left', async () => {
  const home = new Home({ config })
  const [cwd, pids] = [home.project(FILES), path.join(home.root, 'pids')]
  const env = script(home, `echo $$ >>'${pids}'; exec '${SIDECAR}' "$@"`)
  const first = await home.headless('one', { cwd, env })
  assert.deepEqual([first.code, first.stdout.trim(), first.stderr], [0, 'Done.', ''])
  assert.deepEqual(framedFiles(first.requests[0].text), ['Use tabs.', 'Status.'])
  assert.equal(first.requests[0].count('Team text.'), 1)

  writeFiles(cwd, { 'system.md': 'Edited.' })
  const ids = []
  for (let restart = 1; restart <= 3; restart++) {
    const { requests } = await home.headless('more', { cwd, env, resume: first.sessionId })
    assert.equal(requests[0].system, first.requests[0].system)
    assert.deepEqual([requests[0].count('</pfi-system>'), requests[0].count('<pfi-turn>')], [1, restart + 1])
    const logged = requests[0].body.dsh_session_log.events.filter((event) => event.data.source?.frame)
    ids.push(...logged.map((event) => event.data.id))
  }
  assert.deepEqual([ids.length, new Set(ids).size], [6, 6])
  const started = fs.readFileSync(pids, 'utf8').trim().split('\n')
  assert.equal(started.length, 4)
  for (const pid of started) assert.throws(() => process.kill(Number(pid), 0), /ESRCH/)

  home.setInstalled('headless', false)
  const last = await home.headless('without', { cwd, resume: first.sessionId })
  assert.deepEqual([last.code, last.requests[0].count('<pfi-turn>')], [0, 4])
})

test('a sidecar of another version costs no turn, and one message names both versions and the remedy', async () => {
  const home = new Home({ config })
  const env = script(home, `read request; echo '{"jsonrpc":"2.0","id":1,"result":{"version":"0.0.1"}}'; cat >/dev/null`)
  const { code, stdout, stderr, requests } = await home.headless('hello', { cwd: home.project(FILES), env })
  assert.deepEqual([code, stdout.trim(), requests[0].count('pfi-')], [0, 'Done.', 0])
  assert.match(stderr, /^dsh-prompt-file-injector: .* is version 0\.0\.1, but the plugin needs \d.*cargo install.*\n$/)
})

test('with nothing configured, the request is that of a dsh without the plugin, but for session_env', async () => {
  const home = new Home()
  const cwd = home.project({ 'AGENTS.md': 'Agents.', '.claude/rules/a.md': 'Unlisted.' })
  const [ours] = (await home.headless('hello', { cwd })).requests
  home.setInstalled('headless', false)
  const [plain] = (await home.headless('hello', { cwd })).requests
  assert.equal(
    JSON.stringify([ours.body.system, ours.body.messages]),
    JSON.stringify([plain.body.system, plain.body.messages]),
  )
  assert.deepEqual(
    ours.body.tools.filter((tool) => tool.name !== 'session_env'),
    plain.body.tools,
  )
})

test('a recording that cannot be made is told once, and the files still go', async () => {
  const home = new Home({ config })
  const cwd = home.project(FILES)
  const { stderr, requests } = await home.headless('hello', { cwd, env: { DSH_SIDECAR_RECORD: 'turn.md' } })
  assert.match(stderr, /^dsh-prompt-file-injector: Nothing is recorded: turn\.md is not a recording.*\n$/)
  assert.deepEqual(framedFiles(requests[0].text), ['Use tabs.', 'Status.'])
})
