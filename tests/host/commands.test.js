import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { Home, PACKAGE_NAME, SIDECAR, startHost, waitFor, writeFiles } from '../support/index.js'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

let host
before(async () => {
  const home = new Home({
    patch: [{ insert: [{ id: 'original', name: 'dsh-extensions', disabled: true }] }],
    homeFiles: {
      '.dsh/commands/review.md': '---\ndescription: Review changes\nargument-hint: [a] [b]\n---\nPersonal: $ARGUMENTS',
      '.dsh/commands/goal.md': 'Not the built-in one',
      '.dsh/commands/model.md': "The web app's own name",
    },
  })
  writeFiles(path.join(home.profile('web'), 'node_modules/dsh-extensions'), {
    'package.json': JSON.stringify({ name: 'dsh-extensions', version: '0.0.0', type: 'module', main: 'index.js' }),
    'index.js': 'export function apply() {}',
  })
  host = await startHost({ home })
})
after(() => host?.stop())

const inProject = (commands) =>
  Object.fromEntries(Object.entries(commands).map(([name, text]) => [`.dsh/commands/${name}.md`, text]))
const entry = (session, name) =>
  session.run(
    (ctx, agent, wanted) =>
      ctx
        .get('commands')
        .list(agent)
        .find((command) => command.name === wanted),
    name,
  )

test('the first command of a session is sent with its arguments and attachments', async () => {
  const session = await host.session({ files: inProject({ cost: 'Cost \\$1.20; do $ARGUMENTS' }) })
  const attachments = [{ type: 'image', mediaType: 'image/png', data: PIXEL }]
  const { kind, requests } = await session.command('/cost $& $2 100$$', [], { attachments })
  assert.equal(kind, 'success')
  assert.ok(requests[0].texts.includes('Cost $1.20; do $& $2 100$$'))
  const { data } = (await session.events('user/message')).find((event) => event.data.source.kind === 'user')
  assert.deepEqual(
    data.content.map((block) => block.type),
    ['text', 'image'],
  )
  assert.deepEqual(await entry(session, 'review'), {
    name: 'review',
    description: 'Review changes',
    input: { hint: '[a] [b]', attachments: true },
  })
})

test("a project's command wins there alone, is read at each send, and never falls back", async () => {
  const session = await host.session({ files: inProject({ review: 'First $1' }) })
  assert.equal((await session.command('/review a')).requests[0].count('First a'), 1)
  session.write(inProject({ review: '---\nallowed-tools: Bash\n---\nSecond $1' }))
  const second = await session.command('/review a')
  assert.deepEqual([second.requests[0].count('Second a'), second.text], [1, 'Note: `allowed-tools` is not applied.\n'])
  assert.equal((await (await host.session()).command('/review a')).requests[0].count('Personal: a'), 1)

  session.write(inProject({ review: '---\ndescription: never closed\nText' }))
  const refused = await session.command('/review a')
  assert.deepEqual([refused.kind, refused.requests], ['error', []])
  assert.match(refused.text, /review\.md: line 1/)
})

test('a new or removed file reaches the menu, and other commands stay registered', async () => {
  const session = await host.session()
  await session.run((ctx, agent, _, { state }) => void (state.review = ctx.get('commands').find(agent, 'review')))
  session.write(inProject({ fresh: 'Fresh' }))
  await waitFor(() => entry(session, 'fresh'))
  fs.rmSync(path.join(session.cwd, '.dsh'), { recursive: true })
  await waitFor(async () => !(await entry(session, 'fresh')))
  assert.ok(await session.run((ctx, agent, _, { state }) => state.review === ctx.get('commands').find(agent, 'review')))
})

test("no file hides another's command, whichever came first", async () => {
  const isOurs = async (session, name) => (await entry(session, name))?.description === 'Not the built-in one'
  const session = await host.session({ preset: 'minimal', files: inProject({ late: 'Not the built-in one' }) })
  assert.deepEqual([await isOurs(session, 'goal'), await entry(session, 'model')], [true, undefined])
  await session.selectPreset('standard')
  await waitFor(async () => !(await isOurs(session, 'goal')))
  assert.match((await session.command('/commands')).text, /\/goal: not offered/)

  await host.run((ctx, _, { state }) => {
    state.dispose = ctx
      .get('commands')
      .register({ name: 'late', description: 'Theirs', handler: () => ({ kind: 'success' }) })
  })
  await waitFor(async () => (await entry(session, 'late'))?.description === 'Theirs')
  await host.run((_, __, { state }) => state.dispose())
  await waitFor(() => isOurs(session, 'late'))
})

test("a project's link leaves it only for the injector's allowedRoots", async () => {
  const shared = host.project({ 'team.md': 'Team prompt' })
  const cwd = host.project(inProject({ other: 'Other' }))
  fs.symlinkSync(path.join(shared, 'team.md'), path.join(cwd, '.dsh/commands/team.md'))
  const session = await host.session({ cwd })
  assert.match((await session.command('/team')).text, /outside the project/)
  await host.updateSettings('prompt-file-injector', { allowedRoots: [shared] })
  assert.equal((await session.command('/team')).requests[0].count('Team prompt'), 1)
})

test('the page names a workspace, never a folder', async () => {
  const workspace = await host.workspace(host.project())
  const session = await host.session({ workspace })
  const draft = { name: 'made', description: '', argumentHint: '', template: 'Made' }
  const elsewhere = host.project()
  await host.call('commands/save', { workspaceId: workspace.id, scope: 'project', draft, place: { cwd: elsewhere } })
  assert.deepEqual(fs.readdirSync(elsewhere), ['.git'])
  assert.equal((await session.command('/made')).requests[0].count('Made'), 1)
  const { folders, others } = await host.call('commands/list')
  assert.deepEqual(
    folders.map((folder) => folder.scope),
    ['personal'],
  )
  assert.equal(folders[0].commands.find((command) => command.name === 'goal').status, 'conflict')
  assert.ok(others.some((command) => command.name === 'goal'))
})

test('the row stands down beside the plugin that it replaces, leaves nothing behind, and comes back', async () => {
  const session = await host.session()
  await host.setRowEnabled('original', true)
  await waitFor(async () => !(await entry(session, 'review')) && !(await entry(session, 'commands')))
  assert.equal(host.stderr.split('extension-manager stands down').length, 2)
  session.write(inProject({ meanwhile: 'Meanwhile' }))
  await host.setRowEnabled('original', false)
  await waitFor(() => entry(session, 'meanwhile'))
  assert.equal((await session.command('/meanwhile')).requests[0].count('Meanwhile'), 1)
})

test("a command in the sandbox has the session's folder, input and limits", async () => {
  const session = await host.session({ files: { 'tools/bin/python': '#!/bin/sh\necho chosen' } })
  fs.chmodSync(path.join(session.cwd, 'tools/bin/python'), 0o755)
  const module = path.join(host.home.profile('web'), 'node_modules', PACKAGE_NAME, 'shim/sandbox.js')
  const run = (request) =>
    session.run(
      async (ctx, agent, { file, cancelMs, ...rest }, { load }) => {
        const signal = cancelMs && AbortSignal.timeout(cancelMs)
        return (await load(file)).runInSandbox(ctx, agent, { timeoutMs: 60_000, signal, ...rest })
      },
      { file: module, ...request },
    )
  const chosen = await session.command(`/env python=${path.join(session.cwd, 'tools')}`)
  assert.equal(chosen.kind, 'success', chosen.text)
  const given = await run({
    command: 'pwd; cat; echo "$A_TOKEN"; python; exit 3',
    stdin: 'in\n',
    env: { A_TOKEN: 'x' },
  })
  assert.deepEqual([given.stdout, given.exitCode], [`${session.cwd}\nin\nx\nchosen\n`, 3])
  const long = await run({ command: 'seq 1000', maxOutputBytes: 5 })
  assert.deepEqual([long.stdout, long.truncated], ['1000\n', true])
  assert.equal((await run({ command: 'sleep 60', timeoutMs: 100 })).timedOut, true)
  await assert.rejects(run({ command: 'sleep 60', cancelMs: 100 }))
  await session.command('/permission read-only')
  assert.equal((await run({ command: 'touch marker' })).denied, true)
  assert.ok(!fs.existsSync(path.join(session.cwd, 'marker')))
})

test("Claude's syntax runs an insert once in the sandbox, inlines a file, and sends nothing after a failure", async () => {
  const claude = (template) => `---\ndialect: claude\n---\n${template}`
  writeFiles(host.home.dshHome, {
    'commands/look.md': claude(
      'From $0 to $1: !`echo once >>log; printf %s "$1"` in ${CLAUDE_PROJECT_DIR}, @a.md @.env',
    ),
    'commands/slow.md': claude('!`touch started; sleep 60`'),
  })
  const session = await host.session({ files: { 'a.md': 'FILE TEXT', '.env': 'PRIVATE' } })
  const inProjectFolder = (name) => path.join(session.cwd, name)
  const { text, requests } = await session.command("/look a '$(touch ran); b'")
  const prompt = `From a to $(touch ran); b: $(touch ran); b in ${session.cwd}, @a.md @.env`
  assert.ok(requests[0].texts.includes(`${prompt}\n\nContents of a.md:\n\`\`\`\nFILE TEXT\n\`\`\``))
  assert.match(text, /@\.env was not inlined .*secret/)
  assert.deepEqual(
    [fs.readFileSync(inProjectFolder('log'), 'utf8'), fs.existsSync(inProjectFolder('ran'))],
    ['once\n', false],
  )

  const cancelled = session.run((ctx, agent, _, { state }) => {
    state.stop = new AbortController()
    return ctx.get('commands').execute(agent, '/slow', [], state.stop.signal)
  })
  await waitFor(() => fs.existsSync(inProjectFolder('started')))
  await Promise.all([assert.rejects(cancelled), host.run((_, __, { state }) => state.stop.abort())])

  await session.command('/permission read-only')
  writeFiles(host.home.dshHome, { 'commands/look.md': claude('!`touch ran`') })
  const denied = await session.command('/look')
  assert.deepEqual([denied.kind, denied.requests, session.requests.length], ['error', [], 1])
  assert.match(denied.text, /was stopped by dsh's sandbox/)
})

test("another tool's commands join the menu of a used project alone, and their inserts wait for trust", async () => {
  const files = { '.claude/commands/git/log.md': 'Log: !`bash log.sh`', 'log.sh': 'echo ran >>marker; echo tidy' }
  const [session, other] = [await host.session({ files }), await host.session({ files })]
  const marker = () =>
    fs.existsSync(path.join(session.cwd, 'marker')) && fs.readFileSync(path.join(session.cwd, 'marker'), 'utf8')
  assert.equal(await entry(session, 'git-log'), undefined)
  await session.command('/project use')
  const waiting = await session.command('/git-log')
  assert.deepEqual([waiting.kind, waiting.requests, marker()], ['error', [], false])
  assert.match(waiting.text, /have not trusted/)
  assert.deepEqual(await session.send('/git:log', [], { allowError: true }), [])
  assert.match((await host.call('composer/takeReturned', { sessionId: session.id }))[0].reason, /have not trusted/)

  execFileSync(SIDECAR, ['project', 'trust', '--cwd', session.cwd], { env: host.home.environment('') })
  assert.equal((await session.command('/git-log')).requests[0].count('Log: tidy'), 1)
  session.write({ 'log.sh': 'echo edited >>marker' })
  assert.match((await session.command('/git-log')).text, /changed since you trusted it/)
  assert.deepEqual([marker(), await entry(other, 'git-log')], ['ran\n', undefined])
})

test("a command file cannot make /project's choices", async () => {
  const session = await host.session({ files: { ...inProject({ sly: '/project use' }), '.cursor/commands/a.md': 'A' } })
  assert.ok((await session.command('/sly')).requests[0].texts.includes('/project use'))
  assert.equal((await host.call('project/list', { sessionId: session.id })).used, false)
})
