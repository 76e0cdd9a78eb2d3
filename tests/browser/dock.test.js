import assert from 'node:assert/strict'
import path from 'node:path'
import { after, afterEach, before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { userMessage } from '../../shim/messages.js'
import { openApp, startBrowserHost } from '../support/browser.js'
import { waitFor } from '../support/index.js'
import { PACKAGE_NAME } from '../support/profile.js'

let host, app

before(async () => {
  const entries = [{ path: 'docs/style.md', mode: 'system' }]
  host = await startBrowserHost({ config: { 'prompt-file-injector': { entries } } })
  await host.workspace(host.project({ 'docs/style.md': 'Keep money in cents.' }, { git: false }), 'shop')
  app = await openApp(host)
  await app.newSession('shop')
})

afterEach(() => assert.deepEqual(app.errors.splice(0), []))

after(async () => {
  await app?.close()
  await host?.stop()
})

const composerHolds = (text) => waitFor(async () => (await app.composer.innerText()).trim() === text, { what: text })

/** The editor learns of a selection a moment after it is made, so one try may delete nothing. */
function emptyComposer() {
  return waitFor(async () => {
    await app.composer.press('ControlOrMeta+A')
    await app.composer.press('Backspace')
    return !(await app.composer.innerText()).trim()
  })
}

/** Calls a function of shim/composer.js for the open chat, as a row would. */
function callInHost(name, ...args) {
  const file = path.join(host.home.profile('web'), 'node_modules', PACKAGE_NAME, 'shim/composer.js')
  return host.run(
    async (ctx, call, { load, state }) => {
      const composer = await load(call.url)
      state.results = ctx
        .get('agents')
        .list()
        .map((agent) => composer[call.name](agent, ...call.args))
    },
    { url: pathToFileURL(file).href, name, args },
  )
}

test('a blank chat lists its files, and shows the answer of each command', async () => {
  await app.page.getByRole('button', { name: 'Injected files' }).click()
  await app.page.getByRole('dialog', { name: 'Injected files' }).getByText('docs/style.md').first().waitFor()
  await app.page.keyboard.press('Escape')

  for (const line of ['/env list', '/mcp', '/commands', '/hooks', '/injected']) {
    await app.command(line)
    await app.dock.getByText(line.split(' ')[0], { exact: true }).waitFor()
    await composerHolds('')
  }
  assert.match(await app.dock.getByRole('region', { name: 'Answer of /injected' }).innerText(), /docs\/style\.md/)
  await app.audit('dock-answer', app.dock)
  assert.deepEqual(host.model.steps(), [])
})

test('a command that fails shows its error and gives its arguments back', async () => {
  await app.command('/env python=nope')
  await app.dock.getByRole('alert').getByText(/nope/).waitFor()
  await composerHolds('/env python=nope')
  await app.command('/plan-commits in two parts')
  await app.dock
    .getByRole('alert')
    .getByText(/repository/)
    .waitFor()
  await composerHolds('/plan-commits in two parts')
  await app.dock.getByRole('button', { name: 'Dismiss' }).click()
  await app.dock.waitFor({ state: 'detached' })
})

test('a prompt that the host gives back fills an empty composer, and never overwrites new typing', async () => {
  await emptyComposer()
  await callInHost('returnPrompt', userMessage('first try', { kind: 'user' }), '\u001b[31mNo secrets.\u001b[0m')
  await composerHolds('first try')
  await app.dock.getByText('No secrets.').waitFor()
  assert.doesNotMatch(await app.dock.innerText(), /\[31m/)

  await app.composer.fill('something new')
  await callInHost('returnPrompt', userMessage('second try', { kind: 'user' }))
  await app.dock.getByText('second try').waitFor()
  await composerHolds('something new')
  assert.ok(await app.warnsOnLeaving())
  await app.audit('dock-returned', app.dock)
  await app.dock.getByRole('button', { name: 'Add it to what I am typing' }).click()
  await waitFor(async () => /second try\s+something new/.test(await app.composer.innerText()))
  await emptyComposer()
  await app.dock.waitFor({ state: 'detached' })
})

test('live text shows for as long as the host keeps it', async () => {
  await callInHost('showActivity', { en: 'Running lint', zh: '正在运行 lint' })
  await app.dock.getByRole('status').getByText('Running lint').waitFor()
  await host.run((_ctx, _args, { state }) => state.results.forEach((hide) => hide()))
  await app.dock.waitFor({ state: 'detached' })
})

test('in a conversation, answers and notices are shown whole, with paths from the project’s root', async () => {
  const command = `sleep 9 # ${'a very long comment '.repeat(8)}`
  const root = host.project({
    'web/.keep': '',
    '.dsh/commands/broken.md': '---\nname: [',
    '.claude/commands/a-command-with-quite-a-long-name.md': '!`git log`',
    '.claude/settings.json': JSON.stringify({
      hooks: { Stop: [{ hooks: [{ type: 'command', command, timeout: 1 }] }] },
    }),
  })
  await host.workspace(path.join(root, 'web'), 'below')
  await app.newSession('below')
  await app.command('/project trust --only .claude/settings.json')
  await app.dock.getByText('These are trusted').waitFor()
  await composerHolds('')
  await app.send('hello')
  const row = (title) => app.page.locator('.pfi-banner', { has: app.page.getByText(title, { exact: true }) }).last()
  await row('/hooks').getByText('after its timeout of 1 s').waitFor()
  for (const name of ['/env', '/project', '/mcp', '/hooks', '/commands']) {
    await app.command(name)
    await composerHolds('')
    await row(name).waitFor()
  }
  await row('/commands')
    .getByText(/\s\.dsh\/commands\/broken\.md/)
    .waitFor()
  for (const name of ['/commands', '/project'])
    assert.ok(!(await row(name).innerText()).includes(root + path.sep), name)

  // Skills have no command, so their notices ride on that of another.
  await (await host.resume(await app.openSessionId())).command('/commands --notice skills')
  await row('Skills').waitFor()

  // A file's command has dsh's own row, which must open.
  await app.command('/a-command-with-quite-a-long-name')
  await app.page.getByRole('button', { name: /was not sent/, expanded: false }).click()
  await app.page.locator('pre', { hasText: / \.claude\/commands\/a-command.*not trusted/ }).waitFor()
  await app.audit('chat-answers', row('/commands'))
})

test('the settings page judges a row in the open chat’s workspace', async () => {
  for (const [workspace, verdict] of Object.entries({ shop: 'Injected', below: 'To fix' })) {
    await app.newSession(workspace)
    await app.openPluginsTab('Project')
    await app.page.getByRole('combobox', { name: 'Scope' }).selectOption({ label: 'Global' })
    await app.openPluginPage()
    await app.page.locator('.pfi-entry').getByText(verdict, { exact: true }).waitFor()
  }
})
