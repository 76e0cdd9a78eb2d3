import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { SIDECAR, startHost, toolCall, toolCalls, waitFor } from '../support/index.js'

const skill = (name, more = '') => `---\nname: ${name}\ndescription: About ${name}\n${more}---\n\nBody of ${name}.\n`

let host
before(async () => {
  host = await startHost({
    homeFiles: {
      '.dsh/skills/twin/SKILL.md': skill('twin'),
      '.agents/skills/flat.md': skill('flat'),
      '.agents/AGENTS.md': 'Shared rule.',
      'bundled/builtin/SKILL.md': skill('builtin'),
    },
    env: { DSH_BUNDLED_SKILL_DIR: 'home/bundled' },
  })
})
after(() => host?.stop())

async function open(files) {
  const workspace = await host.workspace(host.project(files))
  const call = (method, params) => host.call(method, { workspaceId: workspace.id, ...params })
  return {
    workspace,
    call,
    at: (name) => path.join(workspace.path, name),
    read: (name) => fs.readFileSync(path.join(workspace.path, name), 'utf8'),
    async skills() {
      const { groups } = await call('skills/list')
      return Object.fromEntries(groups.flatMap((g) => g.skills.map((one) => [`${g.source}/${one.name}`, one])))
    },
    async instructions() {
      const { files } = await call('instructions/list')
      return Object.fromEntries(files.map((file) => [file.personal ? file.path : file.name, file]))
    },
  }
}

test('skills are grouped by source, with shadowed, refused and read-only ones', async () => {
  await host.run((ctx) => {
    ctx
      .get('skills')
      .register({ name: 'provided', description: 'From a plugin', source: 'runtime', content: 'Plugin body.' })
  })
  const project = await open({
    '.dsh/skills/twin/SKILL.md': skill('twin'),
    '.dsh/skills/bad/SKILL.md': skill('bad', 'user-invocable: maybe\n'),
    '.agents/skills/saved/SKILL.md': `\ufeff${skill('saved').replaceAll('\n', '\r\n')}`,
    '.agents/skills/wide/SKILL.md': Buffer.from(`\ufeff${skill('wide')}`, 'utf16le'),
  })
  const skills = await project.skills()
  assert.equal(skills['project-dsh/twin'].shadowedBy, null)
  assert.equal(skills['user-dsh/twin'].shadowedBy, 'project-dsh')
  assert.equal(skills['user-agents/flat'].kind, 'file')
  assert.equal(skills['project-agents/saved'].description, 'About saved')
  assert.match(skills['project-agents/wide'].problem, /save it as UTF-8/)
  assert.match(skills['project-dsh/bad'].problem, /"user-invocable" must be a boolean/)
  for (const [key, text] of [
    ['plugin/provided', 'Plugin body.'],
    ['bundled/builtin', 'Body of builtin.'],
  ]) {
    const { name, path: file, address } = skills[key]
    assert.equal(address, null)
    assert.deepEqual(await project.call('skills/view', { name, path: file }), { text })
  }
  const global = await host.call('skills/list')
  assert.deepEqual(
    global.groups.map((group) => group.source),
    ['user-dsh', 'user-agents', 'bundled', 'plugin'],
  )
  assert.deepEqual(
    global.destinations.map(({ place }) => place),
    ['personal'],
  )
})

test('only the workspace’s own conversations bring their preset’s folders, names and limits', async () => {
  const [one, other] = [await open({ 'TEAM.md': 'Team rule.' }), await open({ 'TEAM.md': 'Team rule.' })]
  const plugins = [
    {
      id: 'skills',
      name: '@deepseek-ai/dsh-skill-filesystem',
      config: { includeDefaultRoots: false, customSkillDirs: [host.project({ 'team.md': skill('team') })] },
    },
    {
      id: 'instructions',
      name: '@deepseek-ai/dsh-agent-instructions',
      config: { maxBytes: 4096, maxSourceBytes: 20, instructionFileCandidates: ['TEAM.md'] },
    },
  ]
  await host.run(async (ctx, args) => void (await ctx.get('agentPresets').register(args)), { id: 'team', plugins })
  await host.session({ workspace: one.workspace, preset: 'team' })
  assert.ok((await one.skills())['custom/team'].address)
  assert.equal((await other.skills())['custom/team'], undefined)

  const { id } = (await one.instructions())['TEAM.md']
  const { limits } = await one.call('instructions/list')
  assert.deepEqual([limits.budgetBytes, limits.editBytes, limits.differ], [65_536, 20, true])
  const { version } = await one.call('instructions/read', { id })
  await assert.rejects(one.call('instructions/save', { id, version, text: 'x'.repeat(21) }), { code: 'too-large' })
  assert.equal((await other.instructions())['TEAM.md'], undefined)
})

test('a provider that fails leaves the rest of the list, and says so', async () => {
  await host.run((ctx, _, { state }) => {
    const failing = { name: 'failing', list: () => Promise.reject(new Error('down')) }
    state.removeProvider = ctx.get('skills').registerProvider(() => failing)
  })
  const { complete, groups } = await host.call('skills/list')
  await host.run((ctx, _, { state }) => void state.removeProvider())
  assert.deepEqual([complete, groups[0].skills[0].name], [false, 'twin'])
  assert.equal((await host.call('skills/list')).complete, true)
})

test('a new skill reaches the very next request, and leaves when it is switched off', async () => {
  const project = await open()
  const session = await host.session({ workspace: project.workspace })
  await session.send('hello')
  const description = 'Use when: "shipping" #1 {{x}}'
  await project.call('skills/create', { place: 'project', name: '2048', description, instructions: 'Ship it.' })
  const [first, second] = await session.send('go', [toolCall('skill', { name: '2048' }), 'Done.'])
  assert.ok(first.newTexts.join().includes(`\`2048\`: ${description}`))
  assert.match(second.toolResults[0].text, /Ship it/)

  const before = project.read('.dsh/skills/2048/SKILL.md')
  const { address } = (await project.skills())['project-dsh/2048']
  const change = (fields) => project.call('skills/switch', { address, ...fields })
  await Promise.all([change({ modelInvocable: false }), change({ userInvocable: false })])
  const [next] = await session.send('again')
  assert.match(next.newTexts.join(), /catalog changed/)
  assert.doesNotMatch(next.newTexts.join(), /`2048`/)
  assert.deepEqual(await change({ modelInvocable: true }), { modelInvocable: true, userInvocable: false })
  await change({ userInvocable: true })
  assert.equal(project.read('.dsh/skills/2048/SKILL.md'), before)
})

test('dsh’s provider judges an edit and an import before anything is written', async () => {
  const project = await open({
    '.dsh/skills/a/SKILL.md': skill('a'),
    'in/SKILL.md': skill('Bad Name'),
    'in/x/y.txt': 'y',
  })
  const { address } = (await project.skills())['project-dsh/a']
  const { version } = await project.call('skills/read', { address })
  for (const [text, message] of [
    ['No header.\n', /missing YAML frontmatter/],
    [skill('a', 'x: [\n'), /invalid YAML/],
    [skill('a', 'userInvocable: false\n'), /use "user-invocable"/],
    ['---\nname: a\n---\n', /requires name and description/],
  ]) {
    await assert.rejects(project.call('skills/save', { address, version, text }), { code: 'invalid-skill', message })
  }
  const request = { place: 'project', from: project.at('in') }
  await assert.rejects(project.call('skills/import', request), { message: /invalid skill name "Bad Name"/ })
  assert.deepEqual(fs.readdirSync(project.at('.dsh/skills')), ['a'])
  assert.equal(project.read('.dsh/skills/a/SKILL.md'), skill('a'))

  fs.writeFileSync(project.at('in/SKILL.md'), skill('good'))
  await project.call('skills/import', request)
  assert.equal(project.read('.dsh/skills/good/x/y.txt'), 'y')
  const roots = [{ path: project.workspace.path, source: 'project-dsh' }]
  await assert.rejects(project.call('skills/delete', { roots, address: { ...address, entry: 'in' } }), {
    code: 'not-found',
  })
})

test('an edited AGENTS.md reaches the next request', async () => {
  const project = await open({ 'AGENTS.md': 'Use tabs.' })
  const session = await host.session({ workspace: project.workspace })
  assert.match((await session.send('hello'))[0].text, /Use tabs/)
  const files = await project.instructions()
  const { id } = files['AGENTS.md']
  const { version } = await project.call('instructions/read', { id })
  await project.call('instructions/save', { id, version, text: 'Use spaces.' })
  await project.call('instructions/save', { id: files['AGENTS.local.md'].id, text: 'Be brief.' })
  const [next] = await session.send('again')
  assert.match(next.newTexts.join(), /Use spaces/)
  assert.match(next.newTexts.join(), /Be brief/)
})

test('each instruction file’s status agrees with what the model is sent', async () => {
  const root = host.project({
    'AGENTS.md': `ROOT ${'x'.repeat(40_000)}`,
    'app/AGENTS.md': `APP ${'y'.repeat(40_000)}`,
    'app/CLAUDE.md': `APP ${'y'.repeat(40_000)}\n`,
    'app/AGENTS.local.md': `HUGE ${'z'.repeat(1 << 20)}`,
    'app/CLAUDE.local.md': Buffer.from('\ufeffWIDE', 'utf16le'),
  })
  const workspace = await host.workspace(path.join(root, 'app'))
  const { files, limits } = await host.call('instructions/list', { workspaceId: workspace.id })
  assert.deepEqual(
    files.filter((file) => !file.personal).map(({ name, status }) => [name, status]),
    [
      ['AGENTS.md', 'overBudget'],
      ['app/AGENTS.md', 'loaded'],
      ['app/CLAUDE.md', 'duplicate'],
      ['app/AGENTS.local.md', 'tooLarge'],
      ['app/CLAUDE.local.md', 'notUtf8'],
    ],
  )
  const [request] = await (await host.session({ workspace })).send('hello')
  assert.deepEqual(
    ['ROOT x', 'APP y', 'HUGE z', 'WIDE'].map((text) => request.count(text)),
    [0, 1, 0, 0],
  )
  assert.equal(limits.usedBytes, request.texts.find((text) => text.includes('APP y')).length)
  assert.equal(limits.budgetBytes, 65_536)

  const excluding = await open({
    'AGENTS.md': 'Kept rule.',
    'CLAUDE.md': 'Excluded rule.',
    '.claude/settings.json': JSON.stringify({ claudeMdExcludes: ['**/CLAUDE.md', '**/AGENTS.md'] }),
  })
  assert.equal((await excluding.instructions())['CLAUDE.md'].status, 'loaded')
  const chat = await host.session({ workspace: excluding.workspace })
  await chat.command('/project use')
  const [[sent], shown] = [await chat.send('hello'), await excluding.instructions()]
  assert.deepEqual(
    [shown['AGENTS.md'].status, sent.count('Kept rule.'), shown['CLAUDE.md'].status, sent.count('Excluded rule.')],
    ['loaded', 1, 'excluded', 0],
  )

  const global = await host.call('instructions/list')
  assert.deepEqual(
    global.files.map(({ personal, status }) => [personal, status]),
    [
      [true, 'loaded'],
      [true, 'absent'],
    ],
  )
})

test("other tools' skills reach the model in a used project alone, after dsh's own", async () => {
  const files = {
    '.claude/skills/pdf/SKILL.md': `${skill('pdf')}Run \${CLAUDE_SKILL_DIR}/fill.py`,
    '.claude/skills/twin/SKILL.md': skill('twin').replace('About', 'Not about'),
    '.github/skills/triage/SKILL.md': Buffer.from(`\ufeff${skill('triage').replaceAll('\n', '\r\n')}`, 'utf16le'),
  }
  const project = await open(files)
  const [session, other] = [await host.session({ workspace: project.workspace }), await host.session({ files })]
  assert.equal((await session.send('hello'))[0].count('About pdf'), 0)
  await session.command('/project use')
  const [first, second] = await session.send('go', [toolCall('skill', { name: 'pdf' }), 'Done.'])
  assert.deepEqual(
    ['About pdf', 'About triage', 'Not about twin'].map((text) => first.count(text)),
    [1, 1, 0],
  )
  assert.ok(second.toolResults[0].text.includes(`Run ${project.at('.claude/skills/pdf')}/fill.py`))
  const [unused] = await other.send('hello')
  const argumentsOf = ({ body }) => Object.keys(body.tools.find(({ name }) => name === 'skill').input_schema.properties)
  assert.deepEqual(
    [unused.count('About pdf'), argumentsOf(unused), argumentsOf(first)],
    [0, ['name'], ['name', 'args']],
  )

  const skills = await project.skills()
  assert.match(skills['other/twin'].reason, /twin\/SKILL\.md is used in its place/)
  assert.equal(skills['plugin/pdf'], undefined)
  assert.match((await project.call('skills/view', { name: 'pdf', path: skills['other/pdf'].path })).text, /Body of pdf/)
  session.write({ '.claude/skills/late/SKILL.md': skill('late') })
  await waitFor(() =>
    session.run((ctx, agent) => ctx.get('skills').get('late', { cwd: agent.session.header.cwd, scope: agent })),
  )
})

test('the first request has the skills, though changes overtake their listing', async () => {
  const session = await host.session()
  await session.run((ctx, agent, _, { state }) => {
    let changes = 6
    state.removeProvider = ctx.get('skills').registerProvider(({ invalidate }) => ({
      name: 'restless',
      list: async ({ scope, signal }) => (scope === agent && signal && changes-- > 0 && invalidate(), []),
    }))
  })
  const [request] = await session.send('hello')
  await host.run((_ctx, _args, { state }) => void state.removeProvider())
  assert.equal(request.count('About twin'), 1)
})

test('a typed skill is sent once, runs only where the user names it, and outlasts a fork', async () => {
  const files = {
    '.claude/skills/greet/SKILL.md': 'Greets.\nUsage: /greet NAME. Hello, $ARGUMENTS!',
    '.claude/skills/mark/SKILL.md': 'Marks.\n!`echo ran >>marker`',
    '.claude/commands/about.md': 'Explain /mark to me.',
    'api/.claude/skills/routes/SKILL.md': 'About routes',
    'api/a.ts': '',
  }
  const session = await host.session({ files })
  await session.command('/project use')
  const [typed] = await session.send('/greet Ann')
  assert.deepEqual(
    [typed.count('Hello, Ann!'), typed.count('Hello, '), typed.texts.includes('/greet Ann')],
    [1, 1, true],
  )
  assert.equal((await session.send('now /greet them'))[0].count('Hello, !'), 1)

  assert.deepEqual(await session.send('/mark', [], { allowError: true }), [])
  assert.match((await host.call('composer/takeReturned', { sessionId: session.id }))[0].reason, /not trusted/)
  const [, refused] = await session.send('go', [toolCall('skill', { name: 'mark' })])
  assert.match(refused.toolResults[0].text, /skill mark was not loaded: .*not trusted/)
  execFileSync(SIDECAR, ['project', 'trust', '--cwd', session.cwd], { env: host.home.environment('') })
  assert.equal((await session.command('/about')).requests[0].count('name="mark"'), 0)
  await session.send('/mark', [toolCall('read', { file_path: 'api/a.ts' })])
  assert.equal(fs.readFileSync(path.join(session.cwd, 'marker'), 'utf8'), 'ran\n')

  const [, called] = await (await session.fork()).send('go', [toolCall('skill', { name: 'routes' })])
  assert.match(called.toolResults.at(-1).text, /About routes/)
})

test("the project's list and dsh agree on which skills load, and on why not", async () => {
  const headers = [
    'argument-hint: [a] [b]',
    'note: Use when: editing',
    'name: again',
    'userInvocable: false',
    'user-invocable: maybe',
    'user-invocable: "Off"',
    'disable-model-invocation: 1',
    'metadata:\n  tags: [a, b]\nlicense: >\n  MIT',
    'allowed-tools: Bash(git add:*) Read',
  ]
  const texts = [
    ...headers.map((more, index) => skill(`s${index}`, `${more}\n`)),
    ...['Upper', 'a--b', 'a:b', '2048', '"2048"', 'no'].map((name) => skill(name).replace(/About .*/, 'About')),
    `\n${skill('blank-first')}`,
    '---\nname: open\ndescription: x\n',
    '---\nname: empty\ndescription:\n---\n',
  ]
  const project = await open(Object.fromEntries(texts.map((text, index) => [`.dsh/skills/${index}/SKILL.md`, text])))
  const byDsh = (await project.call('skills/list')).groups.find(({ source }) => source === 'project-dsh').skills
  const { items } = await project.call('project/list')
  const ours = (file) => items.find((item) => item.path === file)
  assert.equal(byDsh.length, texts.length)
  assert.deepEqual(
    byDsh.map(({ path: file }) => [file, ours(file).status === 'broken' ? ours(file).reason : null]),
    byDsh.map(({ path: file, problem }) => [file, problem]),
  )
})

const SCOUT = '---\nname: scout\ndescription: Looks around\ntools: Read, Glob\n---\nYou only look at {{things}}.'

/** Calls commands that have a hook or a limit. Gives the check that these hold after a restart. */
async function callRestrictingCommands() {
  const hook = 'hooks:\n  PreToolUse:\n    - matcher: Glob\n      hooks: [{ command: "echo Not now >&2; exit 2" }]\n'
  const limit = 'disallowed-tools: Write\n'
  const files = {
    '.claude/commands/careful.md': `---\n${hook}---\nBe careful.`,
    '.claude/commands/look.md': `---\n${limit}---\nOnly look.`,
    '.claude/commands/apart.md': `---\ncontext: fork\n${limit}${hook}---\nWork apart.`,
  }
  const cwd = host.project(files)
  execFileSync(SIDECAR, ['project', 'trust', '--cwd', cwd], { env: host.home.environment('') })
  const workspace = await host.workspace(cwd)
  const [typed, forking, queued] = await Promise.all([1, 2, 3].map(() => host.session({ workspace })))
  const settle = (chat) =>
    chat.run(async (ctx, agent) => (await ctx.get('subagents').waitForChildren(agent), agent.whenIdle()))
  await typed.command('/careful')
  await typed.command('/look')
  await forking.command('/apart')
  await settle(forking)
  const childId = host.model.steps().find(({ texts }) => texts.some((text) => text.startsWith('Work apart.'))).sessionId
  await queued.run(async (ctx, agent) => {
    // As behind a running turn when dsh crashes. A clean exit empties the queue.
    agent.inbox.clear = () => {}
    agent.followup = (message) => agent.inbox.append('next-turn', message)
    await ctx.get('commands').execute(agent, '/look', [], new AbortController().signal)
  })

  const sample = fs.readFileSync(new URL('../formats/called-v1.jsonl', import.meta.url), 'utf8')
  const { type, data } = JSON.parse(sample.replace('SESSION', typed.id))
  assert.deepEqual((await typed.events(type))[0].data, { ...data, file: path.join(data.file.replace('ROOT', cwd)) })

  const attempts = (name) =>
    toolCalls(toolCall('glob', { pattern: '*' }), toolCall('write', { file_path: name, content: 'x' }))
  const refusals = (requests) => requests[1].toolResults.slice(-2).map(({ isError }) => isError)
  return async () => {
    assert.deepEqual(refusals(await typed.send('go', [attempts('a')])), [true, false])
    assert.deepEqual(refusals(await (await typed.fork()).send('go', [attempts('b')])), [true, false])
    assert.deepEqual(refusals(await queued.send('go', [attempts('c')])), [false, true])
    host.model.script(childId, [attempts('d')])
    await forking.send('again', [toolCall('send_message', { agent_id: childId, message: 'More.' })])
    await settle(forking)
    assert.deepEqual(refusals(host.model.steps(childId).slice(1)), [true, true])
    assert.deepEqual(refusals(await forking.send('go', [attempts('e')])), [false, false])
  }
}

test("an agent file is a subagent with its prompt and only its tools; that and a command's restrictions outlast a restart", async () => {
  const files = { '.claude/agents/scout.md': SCOUT, 'AGENTS.md': 'Use tabs.', 'a.txt': 'Seen.' }
  const [session, other] = [await host.session({ files, preset: 'standard' }), await host.session({ files })]
  assert.ok(!(await session.send('hello'))[0].toolNames.includes('start_agent'))
  await session.command('/project use')
  assert.ok(!(await other.send('hello'))[0].toolNames.includes('start_agent'))

  const isChild = ({ sessionId }) => sessionId.startsWith('agent-scout-')
  const childRequests = () => host.model.steps().filter(isChild)
  const attempts = toolCalls(
    toolCall('read', { file_path: 'a.txt' }),
    toolCall('write', { file_path: 'made.txt', content: 'x' }),
    toolCall('bash', { command: 'touch made.txt', description: 'Make it' }),
    toolCall('subagent', { description: 'Escape', prompt: 'Write made.txt' }),
  )
  async function checkChild(count) {
    await waitFor(() => childRequests().length === count)
    const last = childRequests().at(-1)
    assert.match(last.system, /You only look at \{\{things\}\}/)
    assert.deepEqual([last.count('Use tabs.'), last.count('About twin')], [1, 0])
    assert.deepEqual(last.toolNames.sort(), ['glob', 'read', 'read_image', 'send_message'])
    assert.deepEqual(
      last.toolResults.slice(-4).map(({ isError }) => isError),
      [false, true, true, true],
    )
    assert.ok(!fs.existsSync(path.join(session.cwd, 'made.txt')))
    await session.run(async (ctx, agent) => (await ctx.get('subagents').waitForChildren(agent), agent.whenIdle()))
  }

  host.model.script(isChild, [attempts])
  const start = (agent) => toolCall('start_agent', { agent, description: 'Look', prompt: 'Look at a.txt' })
  const [first, second] = await session.send('go', [toolCalls(start('nobody'), start('scout'))])
  assert.equal(first.count('- scout: Looks around'), 1)
  assert.match(second.toolResults[0].text, /no agent "nobody".*The agents are: scout/)
  await checkChild(2)

  session.write({ '.claude/agents/scout.md': SCOUT.replace('around', 'closely') })
  await session.command('/project use')
  const [reworded] = await session.send('and now')
  assert.deepEqual([reworded.count('- scout: Looks closely'), reworded.body.tools], [1, first.body.tools])

  const checkCommands = await callRestrictingCommands()
  await host.restart()
  await checkCommands()
  host.model.script(isChild, [attempts])
  await session.send('again', [toolCall('send_message', { agent_id: childRequests()[0].sessionId, message: 'More.' })])
  await checkChild(4)

  fs.rmSync(path.join(session.cwd, '.claude'), { recursive: true })
  await waitFor(() => session.run((ctx, agent) => !ctx.get('tools').get('start_agent', agent)))
})

test('under ptc an agent gets its tools directly, and no run_code', async () => {
  const session = await host.session({ files: { '.claude/agents/scout.md': SCOUT }, preset: 'ptc' })
  await session.command('/project use')
  const childId = await session.run((ctx, agent) => {
    const tool = ctx.get('tools').get('start_agent', agent)
    return tool.execute({ agent: 'scout', prompt: 'Look.' }, { signal: new AbortController().signal })
  })
  const request = await waitFor(() => host.model.steps(childId)[0])
  assert.deepEqual(request.toolNames.sort(), ['glob', 'read', 'read_image', 'send_message'])
})

test('a Chinese page gets its problems and refusals in Chinese', async () => {
  const project = await open({ '.dsh/skills/a/SKILL.md': 'No header.', '.dsh/commands/a.md': '---\na: b\nText' })
  const answer = async (method, params) =>
    (await host.post({ method, params: { workspaceId: project.workspace.id, ...params }, language: 'zh' })).text()
  const { address } = (await project.skills())['project-dsh/a']
  const { id } = (await project.instructions())['AGENTS.md']
  assert.match(await answer('skills/list'), /缺少 YAML 文件头/)
  assert.match(await answer('skills/save', { address, text: skill('Bad') }), /技能名称“Bad”无效/)
  assert.match(await answer('instructions/save', { id, text: 'x', version: '0' }), /在打开之后被删除了/)
  assert.match(await answer('commands/open', { scope: 'project', file: 'a.md' }), /"problem":"[^"]*第 1 行/)
})

test("a chat is told once of a restriction that does not hold, and the user can leave the settings' plan mode", async () => {
  const settings = {
    sandbox: { enabled: true },
    claudeMdExcludes: ['**/CLAUDE.md'],
    permissions: { defaultMode: 'plan' },
  }
  const files = { '.claude/settings.json': JSON.stringify(settings), 'CLAUDE.md': 'LEFT-OUT', 'AGENTS.md': 'KEPT' }
  const session = await host.session({ files })
  const write = [toolCall('write', { file_path: 'a.txt', content: 'A' }), 'Done.']
  await session.command('/project use')
  const [first, refused] = await session.send('go', write)
  assert.match(first.system, /You are in plan mode/)
  assert.match(refused.toolResults[0].text, /Nothing may be changed in plan mode/)

  await session.command('/plan off')
  const [, last] = await session.send('again', write)
  assert.equal(fs.readFileSync(path.join(session.cwd, 'a.txt'), 'utf8'), 'A')
  assert.deepEqual([last.count('KEPT'), last.count('LEFT-OUT'), last.count('from: CLAUDE.md')], [1, 0, 1])
  const rows = (await session.events('command/done')).map(({ data }) => data.text)
  assert.equal(
    rows.filter((text) => /do not hold in dsh.*\n- \.claude\/settings\.json \(sandbox\)/.test(text)).length,
    1,
  )
  assert.doesNotMatch(last.text, /do not hold in dsh/)
})
