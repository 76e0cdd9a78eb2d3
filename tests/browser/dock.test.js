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
