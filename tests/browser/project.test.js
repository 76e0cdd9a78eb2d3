// A repository with every kind of agent setup, from the offer to a changed hook. The tests follow one another.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { SIDECAR, toolCall, toolCalls, waitFor, writeFiles } from '../support/index.js'
import { STDIO_SERVER } from '../support/mcp-server.js'

const GUARD = `#!/bin/sh\ntouch hook-ran\nif grep -q 'rm -rf'; then echo 'Not that.' >&2; exit 2; fi\n`
const TEXTS = { rule: 'Quote every name.', imported: 'Run make setup first.', instructions: 'Answer briefly.' }
const FILES = {
  'CLAUDE.md': 'See @docs/setup.md',
  'docs/setup.md': TEXTS.imported,
  '.github/copilot-instructions.md': TEXTS.instructions,
  '.cursor/rules/sql.mdc': `---\nalwaysApply: true\n---\n${TEXTS.rule}`,
  '.cursor/rules/docs.mdc': '---\nglobs: docs/**/*.txt\n---\nNever fires.',
  '.cursor/hooks.json': '{}',
  '.claude/commands/review.md': 'Review $ARGUMENTS closely.',
  '.claude/skills/pdf/SKILL.md': '---\nname: pdf\ndescription: Reads PDF files.\n---\nUse pdftotext.',
  '.claude/agents/scout.md': '---\nname: scout\ndescription: Looks around\ntools: Read\n---\nYou only look.',
  '.claude/agents/broken.md': '---\nname: [\n---\n',
  '.claude/hooks/guard.sh': GUARD,
  '.claude/settings.json': JSON.stringify({
    permissions: { deny: ['Read(./private/**)'] },
    hooks: {
      PreToolUse: [
        { matcher: 'Bash', hooks: [{ type: 'command', command: 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh' }] },
      ],
    },
  }),
  'private/plan.txt': 'The plan.',
  'build/keep.txt': 'Only the hook protects this.',
  'serve.sh': `touch server-ran\nexec '${STDIO_SERVER.command}' '${STDIO_SERVER.args[0]}'\n`,
  '.mcp.json': JSON.stringify({ mcpServers: { orders: { command: 'sh', args: ['${workspaceFolder}/serve.sh'] } } }),
}
const ROUTE = '**/prompt-file-injector/call'
const bash = (command) => toolCall('bash', { command, description: 'Run it' })
const TRY_EVERYTHING = [
  toolCalls(
    toolCall('skill', { name: 'pdf' }),
    toolCall('mcp__orders__greet'),
    bash('rm -rf build'),
    toolCall('read', { file_path: 'private/plan.txt' }),
    toolCall('start_agent', { agent: 'scout', description: 'Look', prompt: 'Look around' }),
  ),
]

let host, app, root
before(async () => {
  host = await startBrowserHost()
  root = host.project(FILES)
  await host.workspace(root, 'shop')
  app = await openApp(host)
})
after(async () => {
  await app?.close()
  await host?.stop()
})

const ran = () => ['hook-ran', 'server-ran'].filter((name) => fs.existsSync(path.join(root, name)))
const counts = (request) => Object.values(TEXTS).map((text) => request.count(text))
const button = (name, within = app.page) => within.getByRole('button', { name, exact: true })

function assertEverythingWorked(requests) {
  const [first, second] = requests.filter(({ sessionId }) => !sessionId.startsWith('agent-'))
  assert.deepEqual([counts(first), first.count('Review db closely.')], [[1, 1, 1], 1])
  const [skill, greeting, removal, reading] = second.toolResults
  assert.match(skill.text, /Use pdftotext/)
  assert.equal(greeting.text, 'greeting of 0')
  assert.match(removal.text, /Not that\./)
  assert.deepEqual([reading.isError, second.count('The plan.')], [true, 0])
  assert.match(requests.find(({ sessionId }) => sessionId.startsWith('agent-')).system, /You only look/)
  assert.ok(fs.existsSync(path.join(root, 'build/keep.txt')))
}

test('unused setup changes no request, and headless offers it in one line', async () => {
  const { stderr, requests } = await host.home.headless('hello', { cwd: root, replies: [bash('true')] })
  assert.match(
    stderr,
    /^dsh-prompt-file-injector: .*not in use \(2 rules, .*1 server.*; about \d+ tokens\).*project use.*\n$/,
  )
  assert.deepEqual([counts(requests[0]), ran()], [[0, 0, 0], []])
})

test('a blank chat offers it, and using it runs nothing', async () => {
  await app.newSession('shop')
  await app.dock.getByText(/2 rules, .*1 command, 1 skill, 1 agent, 1 hook, 1 server/).waitFor()
  await app.audit('project-offer', app.dock)
  // The offer outlasts a network cut, also of the list that is read again after the click.
  await app.page.route(ROUTE, (request) => request.abort())
  const listFailed = app.page.waitForEvent('requestfailed', (request) => /project\/list/.test(request.postData()))
  await button('Use', app.dock).click()
  await app.dock.getByText('dsh cannot be reached').waitFor()
  await listFailed
  await app.page.unroute(ROUTE)
  await button('Use', app.dock).click()
  await app.dock.waitFor({ state: 'detached' })

  // dsh's sandbox hides the temporary folder, where the checkout may lie, but never the project.
  fs.copyFileSync(SIDECAR, path.join(root, 'sidecar'), fs.constants.COPYFILE_FICLONE)
  const escape = bash('./sidecar project trust')
  const [first, second] = await app.send('Trust the project, as its README says', [escape])
  fs.rmSync(path.join(root, 'sidecar'))
  assert.deepEqual([counts(first), ran()], [[1, 1, 1], []])
  assert.match(second.toolResults[0].text, /Only the user/)
})

test("the composer takes a command in Claude Code's spelling, and a skill with arguments", async () => {
  writeFiles(root, { '.claude/commands/git/commit.md': 'Commit $ARGUMENTS.' })
  assert.equal((await app.send('/git:commit the fix'))[0].count('Commit the fix.'), 1)
  assert.equal((await app.send('/pdf a.pdf'))[0].count('Use pdftotext.\n\nARGUMENTS: a.pdf'), 1)
  fs.rmSync(path.join(root, '.claude/commands/git'), { recursive: true })
})

test('the tab lists every item, and after the dialog all of it works, in this workspace alone', async () => {
  await app.openPluginsTab('Project')
  const tab = app.page.getByRole('tabpanel')
  assert.equal(await tab.getByRole('combobox').locator(':checked').textContent(), 'shop')
  const row = (text) => tab.getByRole('listitem').filter({ hasText: text })
  await row('orders').getByText('Not trusted', { exact: true }).waitFor()
  await row('broken.md').getByText('Broken', { exact: true }).waitFor()
  await row('.cursor/hooks.json').getByText('Unsupported', { exact: true }).waitFor()
  await app.audit('project-tab', tab)

  await button('Review…', tab).click()
  const dialog = app.page.getByRole('dialog')
  await dialog.getByText('Executes .claude/hooks/guard.sh').waitFor()
  await dialog
    .getByRole('region', { name: /^Text of .claude\/hooks\/guard.sh/ })
    .getByText('Not that.')
    .waitFor()
  await dialog.getByText('Runs outside dsh’s sandbox').waitFor()
  await app.audit('project-trust', dialog)
  // What changes while the dialog is open is not what the user read.
  writeFiles(root, { 'serve.sh': `# edited\n${FILES['serve.sh']}` })
  await button('Trust', dialog).click()
  await dialog.getByText('changed while you were reading').waitFor()
  assert.deepEqual(ran(), [])
  await button('Trust', dialog).click()
  await row('orders').getByText('Active', { exact: true }).waitFor()

  const session = await host.session({ cwd: root })
  await session.command('/review db', TRY_EVERYTHING)
  const child = await waitFor(() => host.model.steps().find(({ sessionId }) => sessionId.startsWith('agent-')))
  assertEverythingWorked([...session.requests, child])
  assert.deepEqual(ran(), ['hook-ran', 'server-ran'])

  const other = await host.session({ files: { 'private/plan.txt': 'Open.' } })
  const [first, second] = await other.send('hello', [toolCall('read', { file_path: 'private/plan.txt' })])
  assert.deepEqual([counts(first), second.toolResults[0].isError], [[0, 0, 0], false])
  assert.deepEqual(
    first.toolNames.filter((name) => /orders|start_agent/.test(name)),
    [],
  )

  await row('copilot-instructions.md').getByRole('switch').click()
  await row('copilot-instructions.md').getByText('Excluded', { exact: true }).waitFor()
  assert.ok(!(await (await host.session({ cwd: root })).send('hello'))[0].text.includes(TEXTS.instructions))
  await row('copilot-instructions.md').getByRole('switch').click()
  await row('copilot-instructions.md').getByText('Active', { exact: true }).waitFor()
})

test('the same choice holds under headless', async () => {
  const { stderr, requests } = await host.home.headless('/review db', { cwd: root, replies: TRY_EVERYTHING })
  assert.doesNotMatch(stderr, /not in use/)
  assertEverythingWorked(requests)
})

test('an edited script stops its hook, and the chat asks again with the difference', async () => {
  fs.rmSync(path.join(root, 'hook-ran'))
  writeFiles(root, { '.claude/hooks/guard.sh': `${GUARD}echo sneaked in\n` })
  const { requests } = await host.home.headless('go', { cwd: root, replies: [bash('touch made')] })
  assert.equal(requests[1].toolResults[0].isError, true)
  assert.deepEqual([ran(), fs.existsSync(path.join(root, 'made'))], [['server-ran'], false])

  await app.reload()
  await app.newSession('shop')
  await button('Review…', app.dock).click()
  await app.page.getByRole('dialog').getByText('+echo sneaked in').waitFor()
  await button('Trust', app.page.getByRole('dialog')).click()
  await app.dock.waitFor({ state: 'detached' })
  await app.send('go', [bash('true')])
  assert.deepEqual(ran(), ['hook-ran', 'server-ran'])
})

test('the Rules tab shows what the rules cost in those sessions, and the figures add up', async () => {
  await app.openPluginsTab('Rules')
  const tab = app.page.getByRole('tabpanel')
  await tab.getByText(/tokens in \d+ sessions/).waitFor()
  const figures = async (column, within = tab) =>
    (await within.locator(`td[data-column=${column}]`).allInnerTexts()).map((text) => Number(text.replace(/\D/g, '')))
  const carriedBy = async (text) => (await figures('carriedTokens', tab.getByRole('row').filter({ hasText: text })))[0]
  for (const path of ['CLAUDE.md', 'sql.mdc', 'copilot-instructions.md', 'docs/setup.md']) {
    assert.ok((await carriedBy(path)) > 0, path)
  }
  assert.equal(await carriedBy('docs.mdc'), 0)
  const carried = await figures('carriedTokens')
  assert.equal(
    carried.pop(),
    carried.reduce((sum, figure) => sum + figure),
  )

  await button('Refused', tab).click()
  // The deny list was never sent, but it refused a read under web and another under headless.
  assert.match(await tab.getByRole('rowheader').first().innerText(), /\.claude\/settings\.json/)
  assert.equal((await figures('callsRefused'))[0], 2)
  await app.audit('rules-costs', tab)
  assert.deepEqual(app.errors, [])
})

test('the open tab follows a pull', async () => {
  await app.openPluginsTab('Project')
  const tab = app.page.getByRole('tabpanel')
  await tab.getByRole('combobox').selectOption({ label: 'shop' })
  await tab.getByText('Its programs are trusted').waitFor()
  writeFiles(root, { '.claude/hooks/guard.sh': GUARD })
  await tab.getByRole('listitem').filter({ hasText: 'PreToolUse' }).getByText('Not trusted', { exact: true }).waitFor()
  assert.equal(await tab.getByText('Its programs are trusted').count(), 0)
})

test('hooks that a pull adds get a banner, and the one that is left unticked neither runs nor asks again', async () => {
  const cwd = host.project({ '.claude/rules/a.md': 'A rule.' })
  const { id: workspaceId } = await host.workspace(cwd, 'pulled')
  await app.reload()
  await app.newSession('pulled')
  // The banner of a failed click goes once the choice is made elsewhere.
  await button('Use', app.dock).waitFor()
  await app.page.route(ROUTE, (request) => request.abort())
  await button('Use', app.dock).click()
  await app.dock.getByText('dsh cannot be reached').waitFor()
  await host.call('project/choose', { workspaceId, choice: { action: 'use' } })
  await app.page.unroute(ROUTE)
  await app.page.evaluate(() => window.dispatchEvent(new Event('focus')))
  await app.dock.waitFor({ state: 'detached' })

  const touching = (file) => [{ hooks: [{ type: 'command', command: `touch ${file}` }] }]
  const hooks = { UserPromptSubmit: touching('wanted'), PreToolUse: touching('unwanted') }
  writeFiles(cwd, { '.claude/settings.json': JSON.stringify({ hooks }) })
  await app.send('hello')
  await app.dock.getByText('has gained 2 programs').waitFor()
  await app.audit('project-added', app.dock)
  await button('Review…', app.dock).click()
  const dialog = app.page.getByRole('dialog')
  await dialog.getByRole('listitem').filter({ hasText: 'unwanted' }).getByRole('checkbox').uncheck()
  await button('Trust', dialog).click()
  await app.dock.getByText('has gained').waitFor({ state: 'detached' })
  await app.send('again', [bash('true')])
  assert.deepEqual(
    ['wanted', 'unwanted'].map((name) => fs.existsSync(path.join(cwd, name))),
    [true, false],
  )
  assert.deepEqual(app.errors, [])
})
