// A day's work in one session, with every row on. The tests follow one another.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { PRINT_PREFIX, makeVenv } from '../support/envs.js'
import { Home, framedFiles, isRunning, toolCall, waitFor } from '../support/index.js'
import { STDIO_SERVER } from '../support/mcp-server.js'
import { repository } from '../support/repository.js'

const [STYLE, RULE] = ['Subjects are short.', 'Type every function.']
/** Its second sentence, since a refusal repeats the first. */
const SCHEMA_RULE = 'Rename it instead.'
const GUARD = `input=$(cat); echo "$input" >>~/calls; case "$input" in *'rm -rf'*) echo 'Not that.' >&2; exit 2;; esac`
const bash = (command) => toolCall('bash', { command, description: 'Run it' })
const write = toolCall('write', { file_path: 'orders.py', content: 'def total() -> int: ...\n' })

let host, app, repo, venv, session
before(async () => {
  const home = new Home({
    browser: true,
    env: { DSH_PERMISSION_MODE: 'danger-full-access' },
    config: { 'prompt-file-injector': { projectRules: true, entries: [{ path: 'style.md', mode: 'system' }] } },
    homeFiles: {
      '.dsh/hooks.json': JSON.stringify({
        hooks: { PreToolUse: [{ matcher: 'Bash|Write', hooks: [{ type: 'command', command: GUARD }] }] },
      }),
      '.dsh/mcp.json': JSON.stringify({ mcpServers: { tools: STDIO_SERVER } }),
    },
  })
  const files = {
    '.gitignore': '.venv\n',
    'style.md': STYLE,
    '.cursor/rules/python.mdc': `---\nglobs: **/*.py\n---\n${RULE}`,
    '.dsh/commands/build.md': `Build $ARGUMENTS. ${'Take your time. '.repeat(200)}`,
    '.claude/rules/schema.md': `---\npaths: ["db/**"]\nforbid: ['(?i)drop table']\n---\nNever drop a table. ${SCHEMA_RULE}`,
    '.claude/commands/migrate.md': 'Migrate on !`git branch --show-current`.',
    '.claude/settings.json': JSON.stringify({
      hooks: { PostToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'echo ran >>.git/hooked' }] }] },
    }),
  }
  repo = repository(home, files, {})
  venv = makeVenv(path.join(repo.root, '.venv'))
  host = await startBrowserHost({ home })
  await host.workspace(repo.root, 'shop')
  app = await openApp(host)
})
after(async () => {
  await app?.close()
  await host?.stop()
})

const button = (name) => app.page.getByRole('button', { name, exact: true })
const hooked = () =>
  fs.readFileSync(path.join(host.home.path, 'calls'), 'utf8').split('\n').filter(Boolean).map(JSON.parse)

/** Which features a new session has. */
async function working() {
  const probe = await host.session({ cwd: repo.root })
  const has = (line) => probe.command(line).then(Boolean, () => false)
  await has('/env python=.venv')
  const [first, , last] = await probe.send('check', [bash(PRINT_PREFIX), bash('rm -rf nothing'), 'Done.'])
  const [prefix, guarded] = last.toolResults
  return {
    'prompt-file-injector': first.count(STYLE) === 1,
    'prompt-file-injector-ui': (await host.post({ method: 'sidecar/health' })).ok,
    'session-env': prefix.text.trim() === venv,
    'extension-manager': guarded.text.includes('Not that.'),
    'commit-agent': await probe.run((ctx, agent) =>
      ctx
        .get('commands')
        .list(agent)
        .some(({ name }) => name === 'plan-commits'),
    ),
  }
}

test('an environment, a command, a held write, a guarding hook and an MCP server', async () => {
  await app.newSession('shop')
  await button('Env').click()
  const picker = app.page.getByRole('dialog', { name: 'Session environments' })
  await picker.getByRole('combobox', { name: 'Python' }).selectOption(venv)
  await button('Env: .venv').waitFor()
  await picker.press('Escape')

  const replies = [write, write, bash(PRINT_PREFIX), bash('rm -rf orders.py'), toolCall('mcp__tools__greet'), 'Built.']
  const requests = await app.send('/build the orders', replies)
  session = await host.resume(requests[0].sessionId)
  const last = requests.at(-1)
  assert.equal(last.count('Build the orders.'), 1)
  assert.deepEqual(framedFiles(last.text), [STYLE, RULE])
  const [held, written, prefix, refused, greeting] = last.toolResults
  assert.match(held.text, /was not written/)
  assert.deepEqual([written.isError, prefix.text.trim(), greeting.text], [false, venv, 'greeting of 0'])
  assert.match(refused.text, /Not that\./)
  assert.ok(fs.existsSync(path.join(repo.root, 'orders.py')))
  // The held write ran no hook, and the hook saw each command as the model wrote it.
  assert.deepEqual(
    hooked().map((call) => call.tool_input.command ?? call.tool_name),
    ['Write', PRINT_PREFIX, 'rm -rf orders.py'],
  )
})

test('a subagent has the environment, the hook and the rules', async () => {
  const isChild = (request) => request.sessionId !== session.id && request.text.includes('Review orders.py')
  host.model.script(isChild, [bash(PRINT_PREFIX), 'Looks right.'])
  await app.send('Delegate a review', [toolCall('subagent', { description: 'review', prompt: 'Review orders.py' })])
  const child = await waitFor(() => host.model.steps().filter(isChild)[1])
  assert.deepEqual([framedFiles(child.text), child.toolResults[0].text.trim()], [[STYLE, RULE], venv])
  assert.deepEqual([hooked().at(-1).session_id, hooked().at(-1).agent_id], [session.id, child.sessionId])
  await waitFor(() => session.requests.at(-1).text.includes('Looks right.'))
  await session.idle()
})

const dropTable = toolCall('write', { file_path: 'db/drop.sql', content: 'DROP TABLE orders;\n' })
const projectHookRuns = () => fs.readFileSync(path.join(repo.root, '.git/hooked'), 'utf8').split('\n').length - 1

test("a trusted project's command with a shell insert, its guard, a shell write and its hook", async () => {
  assert.equal((await session.command('/project trust')).kind, 'success')
  const create = bash("mkdir -p db && echo 'CREATE TABLE orders();' >db/orders.sql")
  const { requests } = await session.command('/migrate', [
    create,
    create,
    dropTable,
    bash('rm db/orders.sql'),
    'Migrated.',
  ])
  const last = requests.at(-1)
  assert.deepEqual([last.count('Migrate on main.'), last.count(SCHEMA_RULE)], [1, 1])
  const results = last.toolResults.slice(-4)
  assert.deepEqual(
    results.map((result) => result.isError),
    [true, false, true, false],
  )
  assert.match(results[2].text, /DROP TABLE orders/)
  assert.deepEqual([fs.readdirSync(path.join(repo.root, 'db')), projectHookRuns()], [[], 2])
})

test('all of it holds through a compaction and a restart', async () => {
  await session.compact()
  await app.screenshot('day-chat')
  assert.deepEqual(app.errors, [])
  await app.close()
  await host.restart()
  app = await openApp(host)
  await app.page.getByRole('treeitem', { name: /Scripted session/ }).click()
  await app.page.getByText('Built.').waitFor()

  const replies = [toolCall('read', { file_path: 'orders.py' }), bash(PRINT_PREFIX), toolCall('mcp__tools__greet')]
  const requests = await app.send('Go on', replies)
  assert.equal(requests[0].sessionId, session.id)
  assert.deepEqual([framedFiles(requests[0].text), framedFiles(requests.at(-1).text)], [[STYLE], [STYLE, RULE]])
  const results = requests.at(-1).toolResults.slice(-2)
  assert.deepEqual(
    results.map((result) => result.text.trim()),
    [venv, 'greeting of 0'],
  )
  const [, , refused] = await app.send('Clean up', [dropTable, dropTable])
  assert.match(refused.toolResults.at(-1).text, /DROP TABLE orders/)
  assert.deepEqual([fs.readdirSync(path.join(repo.root, 'db')), projectHookRuns()], [[], 3])
})

test('the commit session has the standing files and its five tools alone', async () => {
  const isCommitting = (request) => request.sessionId.startsWith('session-git-commit-')
  const tool = (name, input) => toolCall(`commit_agent_${name}`, input)
  const commits = [{ message: 'Add orders', paths: ['orders.py'] }]
  const revision = { revision: 1 }
  host.model.script(isCommitting, [
    tool('publish_plan', { commits }),
    tool('request_approval', revision),
    tool('execute_plan', revision),
  ])
  await button('Plan commits').click()
  await button('Approve').click()
  await app.page.locator('[data-turn-tail]').getByText('Committed', { exact: true }).waitFor()
  assert.deepEqual([repo.subjects(), repo.git('status', '--porcelain')], [['Start', 'Add orders'], ''])
  const request = host.model.steps().findLast(isCommitting)
  assert.deepEqual(framedFiles(request.text), [STYLE])
  assert.deepEqual(
    request.toolNames.map((name) => name.startsWith('commit_agent_')),
    Array(5).fill(true),
  )
  assert.deepEqual(app.errors, [])
})

test('each row switches off and on, live, while the others go on', async () => {
  const allOn = await working()
  assert.deepEqual(Object.values(allOn), Array(5).fill(true))
  for (const row of Object.keys(allOn)) {
    await host.setRowEnabled(row, false)
    assert.deepEqual(await working(), { ...allOn, [row]: false })
    await host.setRowEnabled(row, true)
  }
  assert.deepEqual(await working(), allOn)
})

test('after the plugin is removed, no process is left and every session goes on', async () => {
  const [, asked] = await session.send('pid', [toolCall('mcp__tools__pid')])
  const pids = [Number(asked.toolResults.at(-1).text), (await host.call('sidecar/health')).pid]
  await app.close()
  await host.run((ctx) => ctx.get('pluginManager').setBundleEnabled('dsh-prompt-file-injector', false))
  await waitFor(() => !pids.some(isRunning))

  await host.restart({ installed: false })
  const isSubagents = (request) => request.texts.includes('Review orders.py')
  const ids = new Set(
    host.model
      .steps()
      .filter((request) => !isSubagents(request))
      .map((request) => request.sessionId),
  )
  for (const id of ids) assert.equal((await (await host.resume(id)).send('Still there?'))[0].count('Still there?'), 1)
})
