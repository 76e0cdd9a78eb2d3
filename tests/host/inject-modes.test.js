import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { CHECKOUT, PACKAGE_NAME, framedFiles, startHost, systemBlock, toolCall, waitFor } from '../support/index.js'

const ROW = 'prompt-file-injector'
const REMINDER = 'Follow the instructions in <pfi-system> as you work.'
const LONG_PROMPT = 'Some long work. '.repeat(200)
const FILES = { 'system.md': 'Use tabs.', 'turn.md': 'Status one.' }
const BOTH = [
  { path: 'system.md', mode: 'system' },
  { path: 'turn.md', mode: 'everyRound' },
]
const DEFAULTS = { reminder: 'turn', everyRoundInMinimal: false }
const readSomething = toolCall('read', { file_path: 'turn.md' })

let host
const configure = (entries, rest) => host.updateSettings(ROW, { ...DEFAULTS, entries, ...rest })
const notices = async (session) => (await session.events('command/done')).map((event) => event.data.text)

before(async () => {
  host = await startHost({ config: { [ROW]: { entries: BOTH, colour: 'blue' } } })
})
after(() => host?.stop())

test('the block is fixed at the first request, and every turn has the current text before the prompt', async () => {
  const template = '${{ secrets.X }} {{变量}} {{}} {{model}}'
  const session = await host.session({ files: FILES })
  session.write({ 'system.md': template })
  const [first, second] = await session.send('hello', [readSomething, 'Done.'])
  assert.deepEqual(framedFiles(first.system), [template])
  assert.ok(first.system.includes(`<pfi-file path="${path.join(session.cwd, 'system.md')}">`))
  const prompt = first.texts.indexOf('hello')
  assert.deepEqual(framedFiles(first.texts[prompt - 2]), ['Status one.'])
  assert.equal(first.texts[prompt - 1], REMINDER)
  assert.equal(second.count('<pfi-turn>'), 1)

  session.write({ 'system.md': 'Use spaces.', 'turn.md': 'Status two.' })
  const [third] = await session.send('again')
  assert.equal(third.system, first.system)
  assert.equal(third.count('Use spaces.'), 0)
  assert.deepEqual(framedFiles(third.newTexts), ['Status two.'])

  const { text } = await session.command('/injected')
  assert.match(text, /system\.md +system +injected .* as it was at the session's start/)
  assert.match(text, /newer than this session's system block/)
  assert.match(text, /unknown key colour/)
  assert.match(text, /Sidecar: running/)
})

test('the block is the same for 20 turns beside another section, a compaction and a fork', async () => {
  await host.run((ctx, _, { state }) => {
    state.dropSection = ctx.get('systemPrompt').section({ name: 'other', order: 9600, text: 'Another plugin.' })
  })
  const session = await host.session({ files: FILES, model: 'deepseek-v4-pro' })
  for (let turn = 0; turn < 20; turn++) {
    await session.send(turn ? 'go on' : LONG_PROMPT)
    session.write({ 'system.md': `Edit ${turn}.` })
  }
  await session.compact()
  await session.send('after')
  const fork = await session.fork()
  await fork.send('forked')
  await host.run((_ctx, _, { state }) => void state.dropSection())

  const requests = [...session.requests, ...fork.requests]
  assert.deepEqual(framedFiles(requests[0].system), ['Use tabs.'])
  assert.match(requests[0].system, /Another plugin/)
  for (const request of requests) {
    assert.equal(request.system, requests[0].system)
    assert.equal(request.count('</pfi-system>'), 1)
  }
})

test('a preset that owns the prompt gets nothing, also after a switch', async () => {
  const [owned, freed] = [await host.session({ files: FILES }), await host.session({ files: FILES, preset: 'minimal' })]
  assert.match((await owned.command('/injected')).text, /2 injected/)
  assert.match((await freed.command('/injected')).text, /system\.md .* the preset owns the prompt/)
  await owned.selectPreset('minimal')
  await freed.selectPreset('standard')
  assert.equal((await owned.send('hello'))[0].count('pfi-'), 0)
  assert.deepEqual(framedFiles((await freed.send('hello'))[0].text), ['Use tabs.', 'Status one.'])

  await configure(BOTH, { everyRoundInMinimal: true })
  const [request] = await owned.send('again')
  assert.deepEqual(framedFiles(request.text), ['Status one.'])
  assert.equal(request.count(REMINDER), 0)
})

test('the reminder follows its setting at the next step', async () => {
  const session = await host.session({ files: FILES })
  for (const [reminder, expected] of Object.entries({ off: [0, 0], step: [1, 1], turn: [1, 0] })) {
    await configure(BOTH, { reminder })
    const requests = await session.send('go', [readSomething, 'Done.'])
    const counts = requests.map((request) => request.newTexts.filter((text) => text === REMINDER).length)
    assert.deepEqual(counts, expected, reminder)
  }
})

test('a session that began without a block never gets one', async () => {
  const session = await host.session({ files: { 'turn.md': 'Status one.' } })
  await session.send('hello')
  session.write(FILES)
  const [request] = await session.send('again')
  assert.equal(request.count('pfi-system'), 0)
  assert.match((await session.command('/injected')).text, /system\.md +system +skipped .* fixed at the session's first/)
})

test('an entry can be for one workspace, the main session or its subagents', async () => {
  const files = { 'tdd.md': 'Test first.', 'delegate.md': 'Delegate.', 'child.md': 'Be brief.', 'own.md': 'Ours.' }
  const [ours, theirs] = [await host.workspace(host.project(files)), await host.workspace(host.project(files))]
  await configure([
    { path: 'tdd.md', mode: 'system' },
    { path: 'delegate.md', mode: 'system', audience: 'main' },
    { path: 'child.md', mode: 'everyRound', audience: 'subagents' },
    { path: 'own.md', mode: 'everyRound', workspaceId: ours.id },
  ])
  const [inOurs] = await (await host.session({ workspace: ours })).send('hello')
  assert.deepEqual(framedFiles(inOurs.text), ['Test first.', 'Delegate.', 'Ours.'])

  const session = await host.session({ workspace: theirs })
  const [parent] = await session.send('hello')
  assert.deepEqual(framedFiles(parent.text), ['Test first.', 'Delegate.'])
  const childOf = async (tool) => {
    await session.send('delegate', [toolCall(tool, { description: 'task', prompt: `Task of ${tool}.` })])
    const isChild = (request) => request.sessionId !== session.id && request.text.includes(`Task of ${tool}.`)
    return waitFor(() => host.model.steps().find(isChild))
  }
  assert.deepEqual(framedFiles((await childOf('subagent')).text), ['Test first.', 'Be brief.'])
  session.write({ 'tdd.md': 'Edited.' })
  assert.equal(systemBlock(await childOf('subagent_fork')), systemBlock(parent))
})

test("AGENTS names join dsh's list, and leave with their entry or the row", async () => {
  const files = { 'AGENTS.md': 'Agents text.', 'TEAM.md': 'Team text.', 'docs/X.md': 'Never.' }
  const loaded = async (preset) => {
    const [request] = await (await host.session({ files, preset })).send('hello')
    return Object.values(files).map((text) => request.count(text))
  }
  const names = ['TEAM.md', 'docs/X.md'].map((name) => ({ path: name, mode: 'agents' }))
  await configure([...names, { path: '*.md', mode: 'whenNeeded' }])
  assert.deepEqual(
    [await loaded('standard'), await loaded('ptc')],
    [
      [1, 1, 0],
      [1, 1, 0],
    ],
  )
  assert.doesNotMatch(host.storedSettings, /instructionFileCandidates/)
  await configure([])
  assert.deepEqual(await loaded(), [1, 0, 0])

  await configure([...names, ...BOTH])
  await host.setRowEnabled(ROW, false)
  assert.deepEqual(await loaded(), [1, 0, 0])
  assert.equal((await (await host.session({ files: FILES })).send('hello'))[0].count('pfi-'), 0)
  await host.setRowEnabled(ROW, true)
  assert.deepEqual(await loaded(), [1, 1, 0])
})

test('a bad value is refused at the write', async () => {
  const bad = [
    { maxFileBytes: 0 },
    { maxTotalBytes: 4_194_305 },
    { entries: [{ mode: 'often' }] },
    { allowedRoots: ['docs'] },
  ]
  for (const fields of bad) await assert.rejects(host.updateSettings(ROW, fields), new RegExp(Object.keys(fields)[0]))
})

test("dsh validates the settings by the sidecar's schema", async () => {
  const declared = await host.run(async (_ctx, name, { load }) => {
    const plain = (schema) =>
      schema.list?.[0].type === 'array'
        ? { anyOf: schema.list.map(plain), default: schema.meta.default }
        : single(schema)
    const single = ({ type, meta, dict, inner, list }) => ({
      type: type === 'union' ? 'string' : meta.step === 1 ? 'integer' : type,
      default: type === 'object' ? undefined : meta.default,
      enum: list?.map((choice) => choice.value),
      minimum: meta.min,
      [type === 'array' ? 'maxItems' : 'maximum']: meta.max,
      pattern: meta.pattern?.source,
      items: inner && plain(inner),
      properties: dict && Object.fromEntries(Object.entries(dict).map(([key, field]) => [key, plain(field)])),
    })
    return plain((await load(`${name}/inject`)).Config)
  }, PACKAGE_NAME)
  const schema = fs.readFileSync(path.join(CHECKOUT, 'schemas/config.schema.json'), 'utf8')
  const generated = JSON.parse(schema, (key, value) => {
    if (value === null || ['$schema', 'description', 'format'].includes(key)) return undefined
    if (value.anyOf?.[0].type === 'array')
      return { ...value, anyOf: [{ ...value.anyOf[0], default: [] }, value.anyOf[1]] }
    return key === 'type' ? [value].flat()[0] : (value.anyOf?.[0] ?? value)
  })
  assert.deepEqual(declared, generated)
})

test('a killed or stopped sidecar costs no turn, and the user is told once', async () => {
  await configure(BOTH)
  for (const [signal, told] of [
    ['SIGKILL', /ended by SIGKILL/],
    ['SIGSTOP', /did not answer within 2 s/],
  ]) {
    const session = await host.session({ files: FILES })
    const [first] = await session.send('hello')
    const { pid } = await host.call('sidecar/health')
    if (process.platform === 'linux')
      assert.doesNotMatch(fs.readFileSync(`/proc/${pid}/environ`, 'utf8'), /DEEPSEEK_API_KEY/)
    process.kill(pid, signal)
    const [hit] = await session.send('hit')
    assert.equal(hit.system, first.system)
    if (signal === 'SIGKILL') assert.deepEqual(framedFiles(hit.newTexts), ['Status one.'])
    const [next] = await session.send('next')
    assert.deepEqual(framedFiles(next.newTexts), ['Status one.'])

    const [notice, ...more] = await notices(session)
    assert.match(notice, told)
    assert.deepEqual(more, [])
    assert.equal(host.stderr.split(told).length, 2)
    assert.doesNotMatch(next.text, /sidecar/i)
  }
})

test('a block that the first request missed comes as soon as it can, even after a restart', async () => {
  const [fixed, owed] = [await host.session({ files: FILES }), await host.session({ files: FILES })]
  const [first] = await fixed.send('hello')
  fixed.write({ 'system.md': 'Edited.' })

  await host.restart({ env: { DSH_SIDECAR: path.join(host.home.root, 'lost') } })
  const [resumed] = await fixed.send('without a sidecar')
  assert.equal(resumed.system, first.system)
  assert.equal(resumed.count('</pfi-system>'), 1)
  await owed.send('hello')
  assert.equal((await owed.send('again'))[0].count('pfi-'), 0)
  const [notice, ...more] = await notices(owed)
  assert.match(notice, /^Your files and rules are left out .*could not be started .*add the tarball for /)
  assert.deepEqual(more, [])
  assert.equal(host.stderr.split('could not be started').length, 2)

  await host.restart()
  assert.deepEqual(framedFiles((await owed.send('mended'))[0].text).sort(), ['Status one.', 'Use tabs.'])
  assert.equal((await fixed.send('mended'))[0].count('Edited.'), 0)
})
