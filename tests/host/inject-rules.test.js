import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { framedFiles, overflow, startHost, toolCall, toolCalls, waitFor } from '../support/index.js'

const LONG_PROMPT = 'Some long work. '.repeat(200)
const RULE = 'Type every function. '.repeat(195).trim()
const onPython = (text) => `---\npaths: "**/*.py"\n---\n${text}`
const PYTHON = { '.claude/rules/python.md': onPython(RULE), 'a.py': '' }
const read = (file) => toolCall('read', { file_path: file })
const write = (file) => toolCall('write', { file_path: file, content: 'x = 1' })
const bash = (command) => toolCall('bash', { command, description: 'run' })
const exists = (session, file) => fs.existsSync(path.join(session.cwd, file))

let host
before(async () => {
  const entries = [
    { path: 'needed.md', mode: 'whenNeeded' },
    { path: 'round.md', mode: 'everyRound' },
    { path: 'db/.claude/rules', mode: 'whenNeeded', when: { keywords: ['schema'] } },
  ]
  host = await startHost({ config: { 'prompt-file-injector': { entries, projectRules: true } } })
})
after(() => host?.stop())

test('30 reads bring one copy, and after a compaction the next read brings one back', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `src/f${index}.py`)
  const session = await host.session({ files: { ...PYTHON, ...Object.fromEntries(names.map((name) => [name, ''])) } })
  const requests = await session.send(LONG_PROMPT, [...names.map(read), 'Done.'])
  assert.deepEqual(
    requests.map((request) => request.count(RULE)),
    [0, ...names.map(() => 1)],
  )

  await session.compact()
  const later = await session.send('more', [read('a.py'), read(names[0]), 'Done.'])
  assert.deepEqual(
    later.map((request) => request.count(RULE)),
    [0, 1, 1],
  )
  const { text } = await session.command('/injected python')
  assert.match(
    text,
    /turn 1: sent, fired by \S+f0\.py; a compaction removed it in turn 1\n +turn 2: sent, fired by \S+a\.py$/,
  )
  assert.match((await session.command('/injected src/new.py')).text, /python\.md +\*\*\/\*\.py +matches/)
})

test('the model has the rule before either of two parallel writes lands', async () => {
  const session = await host.session({ files: PYTHON })
  const retry = (request) => {
    assert.deepEqual(
      ['one.py', 'two.py', 'free.txt'].map((file) => exists(session, file)),
      [false, false, true],
    )
    assert.equal(request.count(RULE), 1)
    assert.match(request.texts.at(-1), /Held and not written: \S+one\.py, \S+two\.py\./)
    return toolCalls(write('one.py'), write('two.py'))
  }
  const requests = await session.send('go', [
    toolCalls(write('one.py'), write('two.py'), write('free.txt')),
    retry,
    'Done.',
  ])
  assert.deepEqual(
    requests[2].toolResults.map((result) => result.isError),
    [true, true, false, false, false],
  )
  assert.ok(exists(session, 'one.py') && exists(session, 'two.py'))
  assert.equal(requests[2].count(RULE), 1)
})

test('a program that swallows the refusal still learns what was not written', async () => {
  const session = await host.session({ files: PYTHON, preset: 'ptc', permission: 'danger-full-access' })
  const code = "for (let i = 0; i < 4; i++) await tools.write({ file_path: 'one.py', content: 'x' }).catch(() => {})"
  const run = toolCall('run_code', { code, description: 'write' })
  const retry = (request) => {
    assert.equal(exists(session, 'one.py'), false)
    assert.equal(request.count(RULE), 1)
    assert.match(request.newTexts.join(), /Held and not written: \S+one\.py\./)
    return run
  }
  await session.send('go', [run, retry, 'Done.'])
  assert.ok(exists(session, 'one.py'))
})

test('a shell command fires a rule, and an edit or deletion arrives in mid-turn', async () => {
  const session = await host.session({ files: PYTHON, permission: 'danger-full-access' })
  const file = '.claude/rules/python.md'
  const replies = [bash('echo 1 >new.py'), bash(`echo ' More.' >>${file}`), bash(`rm ${file}`), 'Done.']
  const [, fired, edited, removed] = await session.send('go', replies)
  assert.deepEqual([framedFiles(fired.newTexts), framedFiles(edited.newTexts)], [[RULE], [`${RULE} More.`]])
  assert.match(removed.texts.at(-1), /python\.md no longer applies/)
})

test('the rules for a command, a shell write and a library arrive before those happen', async () => {
  const files = {
    ...PYTHON,
    '.claude/rules/touch.md': "---\ncommands: '^touch '\n---\nTouch gently.",
    '.claude/rules/pandas.md': '---\ncontains: import pandas\n---\nNo loops.',
  }
  const session = await host.session({ files, permission: 'danger-full-access' })
  const uses = toolCall('write', { file_path: 'c.txt', content: 'import pandas' })
  for (const [call, file, rule] of [
    [bash('true && touch a.txt'), 'a.txt', 'Touch gently.'],
    [bash('echo 1 | tee b.py'), 'b.py', RULE],
    [uses, 'c.txt', 'No loops.'],
  ]) {
    const retry = (request) => {
      assert.deepEqual([exists(session, file), framedFiles(request.newTexts)], [false, [rule]])
      return call
    }
    const requests = await session.send('go', [call, retry, 'Done.'])
    assert.deepEqual([exists(session, file), requests[2].count(rule)], [true, 1])
  }
})

test('a nested AGENTS.md comes once, from dsh or from us, and dsh follows its edits', async () => {
  const folders = ['held', 'named', 'read']
  const files = folders.flatMap((folder) => [
    [`${folder}/AGENTS.md`, `\ufeffAbout ${folder}.\r\nMore.\r\n`],
    [`${folder}/a.txt`, 'x'],
  ])
  const session = await host.session({ files: Object.fromEntries(files), permission: 'danger-full-access' })
  const retry = () => (assert.equal(exists(session, 'held/new.txt'), false), write('held/new.txt'))
  const requests = await session.send('go', [
    write('held/new.txt'),
    retry,
    bash('cat named/a.txt'),
    read('read/a.txt'),
    toolCalls(read('named/a.txt'), bash('echo y > read/a.txt')),
    'Done.',
  ])
  const copies = requests.map((request) => folders.map((folder) => request.count(`About ${folder}.`)).join(''))
  assert.deepEqual(copies, ['000', '100', '100', '110', '111', '111'])
  assert.ok(requests[5].toolResults.slice(1).every((result) => !result.isError))

  session.write({ 'named/AGENTS.md': 'Edited.' })
  assert.equal((await session.send('again'))[0].count('Edited.'), 1)
})

test('a monorepo, a worktree and a subagent each get their own rules', async () => {
  const rule = (folder, text) => ({ [`${folder}/.dsh/rules/a.md`]: text })
  const root = host.project({
    ...rule('.', 'Root.'),
    ...rule('packages/api', 'API.'),
    ...rule('packages/web', 'Web.'),
    ...PYTHON,
  })
  fs.writeFileSync(path.join(root, '.dsh/rules/delegate.md'), '---\naudience: main\n---\nDelegate.')
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: root, stdio: 'pipe' })
  git('add', '.')
  git('commit', '-m', 'Start')
  git('worktree', 'add', '.worktrees/x')
  fs.writeFileSync(path.join(root, 'packages/web/index.html'), '')

  const inApi = await host.session({ cwd: path.join(root, 'packages/api') })
  const [first, second] = await inApi.send('go', [read('../web/index.html'), 'Done.'])
  assert.deepEqual([framedFiles(first.texts), framedFiles(second.newTexts)], [['Root.', 'Delegate.', 'API.'], ['Web.']])

  const inRoot = await host.session({ cwd: root })
  const task = toolCall('subagent', { description: 'task', prompt: 'The child task.' })
  const [, touched] = await inRoot.send('go', [read('.worktrees/x/a.py'), task])
  assert.deepEqual(framedFiles(touched.newTexts), [RULE])
  assert.match(touched.texts.at(-1), /path="\S+\.worktrees\/x\/\.claude\/rules\/python\.md"/)
  const child = await waitFor(() =>
    host.model.steps().find((request) => request.sessionId !== inRoot.id && request.text.includes('The child task.')),
  )
  assert.deepEqual(framedFiles(child.text), ['Root.'])
})

test('over 50 turns, two edits and a compaction, whenNeeded sends 4 copies and everyRound 50', async () => {
  const version = (number) => `Version ${number}. `.padEnd(16 * 1024, 'x')
  const copiesSent = async (file) => {
    const session = await host.session({ files: { [file]: version(0) } })
    let [copies, current, previous] = [0, version(0), []]
    for (let turn = 1; turn <= 50; turn++) {
      if (turn === 10 || turn === 40) session.write({ [file]: (current = version(turn)) })
      if (turn === 25) await session.compact()
      const [request] = await session.send(`turn ${turn}`)
      copies += framedFiles(request.newTexts).length
      assert.equal(framedFiles(request.texts).at(-1), current)
      if (turn !== 25) assert.deepEqual(request.messages.slice(0, previous.length), previous)
      previous = request.messages
    }
    return copies
  }
  assert.deepEqual(await Promise.all([copiesSent('needed.md'), copiesSent('round.md')]), [4, 50])
})

test("dsh's overflow retry keeps the prompt, and the next step has the file again", async () => {
  const session = await host.session({ files: { 'needed.md': 'Needed.', 'a.txt': '' } })
  await session.send(LONG_PROMPT)
  const [, retried, next] = await session.send('the prompt', [overflow, read('a.txt'), 'Done.'])
  assert.equal(retried.count('the prompt'), 1)
  assert.deepEqual([retried.count('Needed.'), next.count('Needed.')], [0, 1])
})

test('what the model has is right after a restart and in a fork', async () => {
  const files = { ...PYTHON, 'needed.md': 'Needed.', '.dsh/rules/db.md': '---\nkeywords: [migration]\n---\nBack up.' }
  const session = await host.session({ files })
  const [first] = await session.send(`A Migration of a.py. ${LONG_PROMPT}`)
  assert.deepEqual(framedFiles(first.texts), ['Needed.', 'Back up.', RULE])
  const halfPassed = await host.session({ files: { 'db/.claude/rules/py.md': onPython('Both.'), 'db/a.py': '' } })
  assert.equal((await halfPassed.send('The schema.'))[0].count('pfi-'), 0)

  await host.restart()
  assert.deepEqual(framedFiles((await halfPassed.send('go', [read('db/a.py'), 'Done.']))[1].newTexts), ['Both.'])
  assert.deepEqual(framedFiles((await session.send('resumed'))[0].newTexts), [])
  const fork = await session.fork()
  assert.deepEqual(framedFiles((await fork.send('forked'))[0].newTexts), [])
  await fork.compact()
  assert.deepEqual(framedFiles((await fork.send('compacted'))[0].texts), ['Needed.', 'Back up.'])
})

test('messages of version 1 in a log still count', async () => {
  const files = { 'needed.md': 'Needed.', '.dsh/rules/db.md': '---\nkeywords: [migration]\n---\nBack up.' }
  const session = await host.session({ files })
  const sample = fs.readFileSync(new URL('../formats/session-messages-v1.json', import.meta.url), 'utf8')
  await host.setRowEnabled('prompt-file-injector', false)
  await session.run(
    async (ctx, agent, { system, messages }) => {
      const drop = ctx.get('systemPrompt').section({ name: 'old', order: 9500, interpolate: false, text: system })
      const message = (text, source) => ({
        id: crypto.randomUUID(),
        role: 'user',
        content: [{ type: 'text', text }],
        source,
      })
      for (const { text, source } of messages) agent.inject(message(text, source))
      agent.followup(message('Some long work. '.repeat(200), { kind: 'user' }))
      await agent.whenIdle()
      drop()
    },
    JSON.parse(sample.replaceAll('PROJECT', session.cwd)),
  )
  await host.setRowEnabled('prompt-file-injector', true)
  const [request] = await session.send('go on')
  assert.equal(request.system, session.requests[0].system)
  assert.equal(request.count('</pfi-system>'), 1)
  assert.deepEqual(framedFiles(request.text), ['Use tabs.', 'Status.', 'Needed.', 'Back up.'])
  await session.compact()
  assert.deepEqual(framedFiles((await session.send('again'))[0].text), ['Use tabs.', 'Needed.', 'Back up.'])
})

test('no write is held while the sidecar is down', async () => {
  const session = await host.session({ files: PYTHON })
  const stopThenWrite = async () => {
    process.kill((await host.call('sidecar/health')).pid, 'SIGSTOP')
    return write('one.py')
  }
  const requests = await session.send('go', [stopThenWrite, 'Done.'])
  assert.ok(exists(session, 'one.py'))
  assert.equal(requests[1].count(RULE), 1, 'the sidecar that replaced it still delivers the rule')
})
