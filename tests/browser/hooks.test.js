// The Hooks tab's origins and test input, and what hooks show in a chat.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { SIDECAR } from '../support/home.js'
import { has, hooksJson, write } from '../support/hooks.js'
import { waitFor } from '../support/index.js'

const HOOKS = `{
  "hooks": {
    "PreToolUse": [
      {
        "matcher": "Edit", // files
        "hooks": [
          // { "type": "command", "command": "retired.sh" },
          { "type": "command", "command": "first.sh" }, // keep me
          { "type": "command", "command": "second.sh" }
        ]
      }
    ]
  }
}
`

let host, app, page, project, file
before(async () => {
  host = await startBrowserHost()
  file = path.join(host.home.dshHome, 'hooks.json')
  project = host.project({
    '.dsh/commands/deploy.md': 'Ship it to $ARGUMENTS.',
    '.claude/settings.json': hooksJson({ PostToolUse: { matcher: 'Edit|Write', command: 'npx prettier --write .' } }),
  })
  execFileSync(SIDECAR, ['project', 'use', '--cwd', project], { env: host.home.environment('') })
  await host.workspace(project, 'demo')
  app = await openApp(host)
  page = app.page
})
after(async () => {
  await app?.close()
  await host?.stop()
})

const button = (name) => page.getByRole('button', { name, exact: true })
const dialog = () => page.getByRole('dialog')
const field = (name) => dialog().getByRole('textbox', { name, exact: true })
const save = async () => (await button('Save').click(), dialog().waitFor({ state: 'detached' }))
const stored = () => fs.readFileSync(file, 'utf8')

test('the editor warns of a matcher that fits no tool, and tests the input that you type', async () => {
  await app.openPluginsTab('Hooks')
  await button('New hook').click()
  await field('Matcher').fill('Bash(rm *)')
  await field('Command').fill(String.raw`printf '\033[31mNo\033[0m' >&2; exit 2`)
  await dialog().getByText('the matcher fits no tool').waitFor()
  await button('Test run').click()
  await dialog().getByText('Not matched').waitFor()

  await field('Matcher').fill('Bash')
  await field('Only if').fill('Bash(rm *)')
  await dialog().getByText('the matcher fits no tool').waitFor({ state: 'detached' })
  await dialog().getByText('Test input', { exact: true }).click()
  const sample = await field('Test input').inputValue()
  await field('Test input').fill(sample.replace('"echo hello"', 'rm'))
  await button('Test run').click()
  await dialog().getByText('the input: expected a text in double quotes').waitFor()
  await field('Test input').fill(sample.replace('echo hello', 'rm -rf build'))
  await button('Test run').click()
  await dialog().getByText('Denied by a hook: No', { exact: true }).waitFor()
  await app.audit('hooks-editor', dialog())
  await save()
  const { hooks, ...others } = JSON.parse(stored())
  assert.deepEqual([others, hooks.PreToolUse[0].hooks[0].if], [{}, 'Bash(rm *)'])
})

test("an edit keeps its comments, and a project's hooks show their origin", async () => {
  fs.writeFileSync(file, HOOKS)
  await button('Refresh').click()
  const ofProject = page.getByRole('region', { name: '.claude/settings.json' })
  await ofProject.getByText('Project · Claude Code').waitFor()
  await ofProject.getByText('you have not trusted').waitFor()
  await app.audit('hooks-tab', page.getByRole('tabpanel'))

  await button('Edit first.sh').click()
  await field('Matcher').fill('Write')
  await save()
  assert.match(stored(), /"Write", \/\/ files.*retired\.sh.*first\.sh" } \/\/ keep me.*"Edit".*second\.sh/s)
})

test('a test run says whether the call would run, and a hook saved as a new one keeps every key', async () => {
  const keys = { command: 'node', args: ['-e', 'process.exit(1)'], statusMessage: 'Checking', async: false }
  const reopen = async (hook) => {
    fs.writeFileSync(file, hooksJson({ PreToolUse: hook }))
    await page.getByRole('tab', { name: 'Commands' }).click()
    await page.getByRole('tab', { name: 'Hooks' }).click()
    await button(`Edit node ${hook.args.join(' ')}`).click()
    await button('Test run').click()
  }
  await reopen({ ...keys, args: ['-e', 'null.x'] })
  await dialog().getByText('you would be asked whether').waitFor()
  await app.screenshot('hooks-crash')
  await button('Cancel').click()
  await reopen(keys)
  await dialog().getByText('the call would run, and you would get a notice').waitFor()
  await app.screenshot('hooks-exit-1')

  fs.writeFileSync(file, '{}')
  await field('Timeout in seconds').fill('5')
  await button('Save').click()
  await button('Save as a new hook').click()
  await dialog().waitFor({ state: 'detached' })
  assert.deepEqual(JSON.parse(stored()).hooks.PreToolUse[0].hooks, [{ type: 'command', ...keys, timeout: 5 }])
})

test('a slow hook is named in the chat, and Stop puts the prompt back', async () => {
  fs.writeFileSync(file, hooksJson({ UserPromptSubmit: { command: 'sleep 300', statusMessage: 'Checking' } }))
  await app.newSession('demo')
  await app.composer.fill('a long prompt')
  await button('Send message').click()
  await page.getByText('UserPromptSubmit hook: Checking').waitFor()
  await app.screenshot('hooks-running')
  await page.getByRole('button', { name: /^Stop/ }).click()
  await app.composer.getByText('a long prompt').waitFor()
  assert.equal(host.model.steps().length, 0)
})

test('a guard that fails asks in the real panels, also under full access', async () => {
  for (const [name, yes] of [
    ['approved.txt', /^Allow/],
    ['answered.txt', /Go on without that check/],
  ]) {
    fs.writeFileSync(file, hooksJson({ PreToolUse: `./gone-${name}` }))
    const drop = host.model.script(() => true, [write(name)])
    await app.composer.fill('write it')
    await button('Send message').click()
    const choice = page.getByRole('button', { name: yes }).or(page.getByRole('radio', { name: yes }))
    await choice.waitFor()
    await app.screenshot(`hooks-ask-${path.parse(name).name}`)
    assert.equal(has({ cwd: project }, name), false)
    await choice.click()
    if (name === 'answered.txt') await button('Submit').click()
    await waitFor(() => has({ cwd: project }, name))
    const session = await host.resume(host.model.steps()[0].sessionId)
    await session.idle()
    drop()
    await session.command('/permission danger-full-access')
  }
  assert.deepEqual(app.errors, [])
})

test('a blocked prompt, command or queued prompt comes back once, as typed, with its file and the reason', async () => {
  fs.writeFileSync(file, hooksJson({ UserPromptSubmit: '! grep -q forbidden || { echo "Not today" >&2; exit 2; }' }))
  const chips = page.getByRole('button', { name: /^Remove.*notes\.txt/ })
  const holds = (text) => waitFor(async () => (await app.composer.innerText()).trim() === text, { what: text })
  async function send(text) {
    await app.composer.fill(text)
    const notes = { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('My notes') }
    if (!(await chips.count())) await page.locator('input[type=file]').setInputFiles(notes)
    // The size shows once the upload is done.
    await chips.locator('..').getByText(/8\s?B/).waitFor()
    await app.composer.press('Enter')
  }
  async function comesBack(text, picture) {
    await app.dock.getByText(/was not sent.*A hook blocked your message: Not today/).waitFor()
    await holds(text)
    await app.screenshot(`hooks-returned-${picture}`)
    assert.deepEqual([await chips.count(), await button('Add it to what I am typing').count()], [1, 0])
    await app.dock.getByRole('button', { name: 'Dismiss' }).last().click()
  }

  await app.newSession('demo')
  await send('a forbidden prompt')
  await comesBack('a forbidden prompt', 'prompt')
  await send('/deploy forbidden')
  await comesBack('/deploy forbidden', 'command')

  let release
  const released = new Promise((resolve) => (release = resolve))
  const earlier = host.model.steps().length
  const drop = host.model.script(() => true, [() => released])
  await send('read my file')
  const request = await waitFor(() => host.model.steps()[earlier])
  assert.match(request.text, /notes\.txt/)
  await send('forbidden and queued')
  release('Done.')
  await comesBack('forbidden and queued', 'queued')
  drop()

  await app.setLocale('zh')
  await app.composer.press('Enter')
  await app.dock.getByText('钩子拦截了你的消息：Not today').waitFor()
  assert.deepEqual([host.model.steps().length, app.errors], [earlier + 1, []])
})
