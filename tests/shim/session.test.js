// The shim and the sidecar together, on random sessions. A stand-in takes dsh's place.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { test } from 'node:test'
import { randomFrom } from '../soak/soak.js'
import { mountInjector } from '../soak/stand-in.js'
import { SIDECAR, framedFiles, writeFiles } from '../support/index.js'
import { withSidecar } from '../support/sidecar.js'

const SEEDS = 12
const CONFIG = {
  projectRules: true,
  reminder: 'off',
  entries: [
    { path: 'system.md', mode: 'system' },
    { path: 'round.md', mode: 'everyRound' },
    { path: 'again.md', mode: 'whenNeeded', resendAfterTurns: 3 },
    { path: 'gated/.claude/rules', mode: 'whenNeeded', when: { keywords: ['migration'] } },
  ],
}
const FILES = {
  '.git/HEAD': '',
  'system.md': 'System.',
  'round.md': 'Round.',
  'again.md': 'Again.',
  'gated/.claude/rules/both.md': '---\npaths: "**/*.sql"\n---\nA keyword and a path.',
  '.dsh/rules/python.md': '---\npaths: "**/*.py"\nkeywords: [snake]\n---\nPython.',
  '.dsh/rules/commit.md': '---\ncommands: "^git commit"\n---\nCommit.',
  '.dsh/rules/todo.md': '---\ncontains: TODO\n---\nTodo.',
  '.cursor/rules/listed.mdc': '---\ndescription: For releases\n---\nListed.',
  'web/.dsh/rules/web.md': 'Web.',
}
const PROMPTS = ['Go on.', 'Go on.', 'A migration.', 'A snake.', 'See @listed.', 'See a.py.']
const CALLS = [
  ['read', { file_path: 'a.py' }],
  ['read', { file_path: 'gated/a.sql' }],
  ['write', { file_path: 'gated/b.sql', content: 'x' }],
  ['write', { file_path: 'a.txt', content: 'TODO' }],
  ['bash', { command: 'git commit -m x' }],
  ['bash', { command: 'echo x > web/a.js' }],
  ['mcp__other__tool', { token: 'private' }],
]

/** A turn may end after any call, as it does when the user stops it or dsh is killed. */
function randomScript(random) {
  const pick = (items) => items[Math.floor(random() * items.length)]
  const script = []
  for (let turn = 0; turn < 8; turn++) {
    const isRejected = random() < 0.15
    script.push({ prompt: pick(PROMPTS), isRejected })
    if (isRejected) continue
    while (random() < 0.7) {
      if (random() < 0.1) script.push({ folder: pick(['.', 'web']) })
      script.push({ call: pick(CALLS) })
      if (random() < 0.2) script.push({ compact: random() })
      if (random() < 0.6) script.push({ step: true })
    }
    if (random() < 0.3) script.push({ compact: random() })
  }
  return script
}

/** dsh can restart before any turn. The row can restart, and the sidecar can lose its memory, before any event. */
async function play(sidecar, cwd, script, disturbs) {
  const forgetful = Object.create(sidecar)
  let hasForgotten = false
  forgetful.takeUnreportedOutage = () => undefined
  forgetful.call = (method, params, options) => {
    const ticket = hasForgotten && params.ticket ? 'lost-1' : params.ticket
    return sidecar.call(method, { ...params, ticket }, { ...options, timeoutMs: 60_000 })
  }
  const start = (log) => mountInjector(forgetful, CONFIG, disturbs)('s1', cwd, log)
  let agent = start([])
  const seen = { texts: [], holds: [] }
  for (const action of script) {
    hasForgotten = disturbs()
    if (action.prompt && disturbs()) agent = start(agent.log)
    if (action.prompt) seen.texts.push(...(await agent.turn(action.prompt, action)))
    if (action.step) seen.texts.push(...(await agent.step()))
    if (action.call) seen.holds.push(await agent.call(...action.call))
    if (action.compact) agent.compact(action.compact)
    if (action.folder) agent.moveTo(path.join(cwd, action.folder))
    assert.equal(agent.failures, 0)
  }
  return { seen, log: agent.log }
}

function replay(folder, cwd, log) {
  const lines = [{ type: 'session', version: 4, id: 's1', cwd }, ...log].map((line) => `${JSON.stringify(line)}\n`)
  writeFiles(folder, { 'log.jsonl': lines.join(''), 'config.json': JSON.stringify(CONFIG) })
  const output = execFileSync(SIDECAR, ['replay', 'log.jsonl', '--config', 'config.json', '--json', '--text'], {
    cwd: folder,
  })
  return JSON.parse(output).sessions[0].timeline.flatMap(({ texts }) => texts)
}

test('a live session, the same with restarts, and its replay give the same deliveries', () =>
  withSidecar(SIDECAR, async (sidecar, folder) => {
    const cwd = path.join(folder, 'project')
    writeFiles(cwd, FILES)
    const everSent = new Set()
    for (let seed = 1; seed <= SEEDS; seed++) {
      const random = randomFrom(seed)
      const script = randomScript(random)
      const live = await play(sidecar, cwd, script, () => false)
      for (const disturbs of [() => true, () => random() < 0.4]) {
        assert.deepEqual((await play(sidecar, cwd, script, disturbs)).seen, live.seen, `seed ${seed}`)
      }
      const sent = framedFiles(live.seen.texts)
      assert.deepEqual(framedFiles(replay(folder, cwd, live.log)), ['System.', ...sent], `seed ${seed}`)
      for (const text of sent) everSent.add(text)
    }
    assert.equal(everSent.size, 8, 'every rule was fired in some session')
  }))

test('a restart within a turn keeps the count of holds, and repeats no every-turn file', () =>
  withSidecar(SIDECAR, async (sidecar, cwd) => {
    writeFiles(cwd, FILES)
    const losingTheRule = [{ call: ['write', { file_path: 'a.py', content: 'x' }] }, { step: true }, { compact: 1 }]
    const turn = [{ prompt: 'Go on.' }, ...losingTheRule, ...losingTheRule, ...losingTheRule]
    const { seen } = await play(sidecar, cwd, [...turn, ...turn], () => true)
    assert.deepEqual(seen.holds, [true, true, false, true, true, false])
    assert.equal(framedFiles(seen.texts).filter((text) => text === 'Round.').length, 2)
  }))

test('a step is one call, and its request grows with neither the config nor the session', () =>
  withSidecar(SIDECAR, async (sidecar, cwd) => {
    const names = Array.from({ length: 100 }, (_, number) => `${number}.md`)
    writeFiles(cwd, Object.fromEntries(names.map((name) => [name, name])))
    const requests = []
    const watched = {
      takeUnreportedOutage() {},
      call: (method, params) => (
        requests.push(JSON.stringify(params)),
        sidecar.call(method, params, { timeoutMs: 60_000 })
      ),
    }
    const agent = mountInjector(watched, { entries: names.map((name) => ({ path: name, mode: 'whenNeeded' })) })(
      's1',
      cwd,
    )
    assert.equal(framedFiles(await agent.turn()).length, 100)
    await agent.turn()
    requests.length = 0
    for (let turn = 0; turn < 20; turn++) {
      await agent.call('mcp__other__tool', { token: 'private' })
      await agent.call('write', { file_path: 'a.txt', content: 'private' })
      assert.deepEqual(await agent.turn(), [])
    }
    assert.equal(requests.length, 20)
    for (const request of requests) assert.ok(request.length < 700 && !request.includes('private'), request)
  }))

test('calls that dsh checks at the same time are all held', () =>
  withSidecar(SIDECAR, async (sidecar, cwd) => {
    writeFiles(cwd, FILES)
    const patient = {
      takeUnreportedOutage() {},
      call: (method, params) => sidecar.call(method, params, { timeoutMs: 60_000 }),
    }
    const agent = mountInjector(patient, CONFIG)('s1', cwd)
    await agent.turn()
    const write = (file) => agent.call('write', { file_path: file, content: 'x' })
    const first = write('a.py')
    await new Promise(setImmediate)
    assert.deepEqual(await Promise.all([first, write('b.py')]), [true, true])
  }))
