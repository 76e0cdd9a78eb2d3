import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { ensureDshCommand } from '../../scripts/setup/index.mjs'
import { Home, SIDECAR, framedFiles, overflow, startHost, toolCall, waitFor } from '../support/index.js'

const LONG_PROMPT = 'Some long work. '.repeat(200)
const CONFIG = {
  entries: [
    { path: 'system.md', mode: 'system' },
    { path: 'round.md', mode: 'everyRound', when: { presets: ['standard'], models: ['deepseek-*'] } },
    { path: 'needed.md', mode: 'whenNeeded' },
  ],
  projectRules: true,
}
const FILES = {
  'system.md': 'Use tabs.\n',
  'round.md': 'Status.\n',
  'needed.md': 'Needed.\n',
  '.claude/rules/python.md': '---\npaths: "**/*.py"\n---\nType it.\n',
  '.claude/rules/sql.md': '---\npaths: "**/*.sql"\n---\nQuote it.\n',
  '.claude/rules/go.md': '---\npaths: "**/*.go"\n---\nNever sent.\n',
  '.dsh/rules/db.md': '---\nkeywords: [migration]\naudience: main\n---\nBack up.\n',
  'a.py': '',
}
const read = (file) => toolCall('read', { file_path: file })
const write = toolCall('write', { file_path: 'new.sql', content: 'x' })

let host, recording, config, cwd
const sidecar = (...args) => spawnSync(SIDECAR, args, { env: host.home.environment(''), encoding: 'utf8' })

/** By session: the files that entered the model's requests. */
const received = {}

before(async () => {
  const env = {}
  const home = new Home({ config: { 'prompt-file-injector': CONFIG }, env })
  recording = env.DSH_SIDECAR_RECORD = path.join(home.root, 'calls.jsonl')
  config = path.join(home.profile('web'), 'cordis.patch.yml')
  host = await startHost({ home })
  const session = await host.session({ files: FILES })
  cwd = session.cwd
  await session.send(LONG_PROMPT, [read('lost.go'), read('a.py'), write, write, 'Done.'])
  await session.send('A migration.')
  await session.compact()
  await session.send(LONG_PROMPT, [read('a.py'), 'Done.'])
  await host.restart()
  await session.send('resumed', [overflow, read('a.py'), 'Done.'])
  await session.send('delegate', [toolCall('subagent', { description: 'task', prompt: 'A migration of a.py.' })])
  await waitFor(() => new Set(host.model.steps().map((request) => request.sessionId)).size === 2)
  await (await session.fork()).send('forked')
  const program = { code: "await tools.read({ file_path: 'a.py' })", description: 'read' }
  const coder = await host.session({ cwd, preset: 'ptc', permission: 'danger-full-access' })
  await coder.send('go', [toolCall('run_code', program), 'Done.'])
  await (await host.session({ cwd, preset: 'minimal' })).send('a.py')
  await session.idle()
  await host.stop()
  for (const request of host.model.steps()) (received[request.sessionId] ??= []).push(...framedFiles(request.newTexts))
})
after(() => host?.stop())

function predicted(report) {
  const appended = ({ timeline }) =>
    timeline.flatMap((moment) => moment.texts.filter((text) => !text.startsWith('<pfi-system>')))
  return Object.fromEntries(report.sessions.map((session) => [session.id, framedFiles(appended(session))]))
}

test("dsh's own logs, under the config that they ran with, give what the model really received", () => {
  const { stdout, status } = sidecar(
    'replay',
    path.join(host.home.dshHome, 'sessions'),
    '--config',
    config,
    '--json',
    '--text',
  )
  const report = JSON.parse(stdout)
  assert.deepEqual([status, report.warnings], [0, []])
  assert.deepEqual(predicted(report), received)
  const all = Object.values(received).flat()
  assert.deepEqual(new Set(all), new Set(['Status.', 'Needed.', 'Type it.', 'Quote it.', 'Back up.']))
  // The retry after the overflow is a second request of one step.
  const expected = [host.model.steps().length - 1, all.length, all.join('\n').length + 1]
  assert.deepEqual([report.steps, report.injections, report.injectedBytes], expected)
  assert.deepEqual(Object.keys(report.neverFired), [path.join(cwd, '.claude/rules/go.md')])
})

test('stats counts what the model received in every request', () => {
  const stats = JSON.parse(sidecar('stats', '--cwd', cwd, '--json').stdout)
  const requests = host.model.steps()
  assert.deepEqual(
    [stats.sessions, stats.requests, stats.warnings],
    [Object.keys(received).length, requests.length, []],
  )
  assert.deepEqual(
    stats.neverFired.map((rule) => rule.path),
    ['.claude/rules/go.md'],
  )
  assert.equal(stats.rules.length, 6)
  for (const { path: name, carriedTokens, deliveries, writesHeld } of stats.rules) {
    const text = FILES[name].trim().split('\n').at(-1)
    const copies = requests
      .flatMap((request) => framedFiles([request.system, ...request.texts]))
      .filter((file) => file === text)
    // Every copy of a file has the same size, so what is carried is a whole multiple of the copies that were sent.
    const tokensOfOne = carriedTokens / copies.length
    assert.ok(Number.isInteger(tokensOfOne) && tokensOfOne > 10 && tokensOfOne < 100, `${name}: ${tokensOfOne}`)
    if (name !== 'system.md')
      assert.equal(
        deliveries,
        Object.values(received)
          .flat()
          .filter((file) => file === text).length,
        name,
      )
    assert.equal(writesHeld, name.endsWith('sql.md') ? 1 : 0, name)
  }
})

test("doctor finds a real profile sound, with the real dsh's version", () => {
  const PATH = ensureDshCommand() + path.delimiter + process.env.PATH
  const run = spawnSync(SIDECAR, ['doctor', '--verbose', '--cwd', cwd], {
    env: host.home.environment('', { PATH }),
    encoding: 'utf8',
  })
  assert.equal(run.status, 0, run.stdout)
  assert.match(run.stdout, /dsh 0\.2\.\S+ is in the plugin's range/)
  assert.match(run.stdout, /files that can be sent: 7/)

  // Only the build from PyPI wants the variable.
  if (process.env.DSH_BIN) return
  const env = host.home.environment('', { PATH, DSH_HOME: undefined })
  const unset = spawnSync(SIDECAR, ['doctor', '--cwd', cwd], { env, encoding: 'utf8' })
  assert.match(unset.stdout, /FAULT .*does not start without the variable DSH_HOME/)
})

test('a recording replays clean without its workspace, and a changed answer is a difference', () => {
  fs.rmSync(cwd, { recursive: true })
  const clean = sidecar('replay', recording)
  assert.equal(clean.status, 0, clean.stdout)
  assert.match(clean.stdout, /Calls replayed: \d\d\. Answers that differ: 0\./)

  const [first] = Object.keys(received)
  const again = JSON.parse(sidecar('replay', recording, '--config', config, '--json', '--text').stdout)
  assert.deepEqual(predicted(again)[first], received[first])

  fs.writeFileSync(recording, fs.readFileSync(recording, 'utf8').replace('\\nUse tabs.\\n', '\\nUse spaces.\\n'))
  const changed = sidecar('replay', recording)
  assert.equal(changed.status, 1)
  assert.match(changed.stdout, /^- +\| Use spaces\.\n\+ +\| Use tabs\.$/m)
})
