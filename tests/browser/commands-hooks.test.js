// The Commands and Hooks tabs share one boot.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { toolCall, waitFor, writeFiles } from '../support/index.js'

const HOOKS = `{
  // mine
  "hooks": {
    "UserPromptSubmit": [
      { "hooks": [{ "type": "command", "command": "python3 \${CLAUDE_PLUGIN_ROOT}/check.py", "enabled": false }] },
      { "hooks": [{ "type": "command", "command": "! grep -q sk- || { echo 'No keys, please.' >&2; exit 2; }", "once": true }] }
    ],
    "TeammateIdle": [{ "hooks": [{ "type": "command", "command": "notify-send <b>dsh</b>" }] }]
  }
}
`

let host, app, page, project
before(async () => {
  host = await startBrowserHost({
    homeFiles: {
      '.dsh/hooks.json': HOOKS,
      '.dsh/commands/compact.md': 'Mine',
      '.dsh/commands/review.md': '---\ndescription: Review changes\nargument-hint: [path] [focus]\n---\nReview $1',
      '.dsh/commands/ship.md': '---\nallowed-tools: Bash\n---\nShip it. Status: !`git status`',
    },
  })
  project = host.project({ '.dsh/commands/review.md': 'Review our way', '.dsh/commands/broken.md': '---\na: b\nText' })
  await host.workspace(project, 'demo')
  app = await openApp(host)
  page = app.page
})
after(async () => {
  await app?.close()
  await host?.stop()
})

const button = (name, within = page) => within.getByRole('button', { name, exact: true })
const field = (name) => page.getByRole('dialog').getByRole('textbox', { name, exact: true })
const row = (section, text) =>
  page.getByRole('region', { name: section, exact: true }).getByRole('listitem').filter({ hasText: text })
const closed = () => page.getByRole('dialog').waitFor({ state: 'detached' })
const save = async (label = 'Save') => (await button(label).click(), closed())
const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined)
const command = (name) => path.join(project, '.dsh/commands', `${name}.md`)
const hooksFile = () => path.join(host.home.dshHome, 'hooks.json')

test('commands are listed with their marks', async () => {
  await app.openPluginsTab('Commands')
  await row('Personal', '/compact').getByText('Name taken').waitFor()
  await row('Personal', '/ship').getByText('allowed-tools is not applied').waitFor()
  assert.equal(await row('From dsh and plugins', '/compact').count(), 1)
  assert.equal(await row('From dsh and plugins', '/compact').getByRole('button').count(), 0)
  await page.getByRole('combobox', { name: 'Scope' }).selectOption({ label: 'demo' })
  await row('Personal', '/review').getByText('Overridden by the project').waitFor()
  await row('Project', '/broken')
    .getByText(/^\.dsh.commands.broken\.md: .*no --- closes it/)
    .waitFor()
  await app.screenshot('commands-light')
})

test('a command is created, renamed, switched and deleted, and a refused save keeps the draft', async () => {
  await button('New command').click()
  await field('Name').fill('review')
  await field('Description').fill('Say hello')
  await field('Template').fill('Greet $1.')
  await button('Save').click()
  await page.getByText('already exists').waitFor()
  await field('Name').fill('hello')
  await save()
  assert.equal(read(command('hello')), '---\ndescription: "Say hello"\n---\nGreet $1.\n')

  await button('Edit /hello').click()
  await field('Name').fill('greet')
  await field('Template').fill('Greet $1 warmly.')
  fs.writeFileSync(command('hello'), 'Written by hand')
  await button('Save').click()
  await page.getByRole('region', { name: 'The file as it is now' }).getByText('Written by hand').waitFor()
  assert.deepEqual(
    [read(command('hello')), await field('Template').inputValue()],
    ['Written by hand', 'Greet $1 warmly.'],
  )
  await app.screenshot('commands-editor')
  await save('Save over it')
  assert.equal(read(command('hello')), undefined)

  await row('Project', '/review').getByRole('switch').click()
  await page.getByText('Overridden by the project').waitFor({ state: 'detached' })
  assert.match(read(command('review')), /^---\nenabled: false\n---\n/)
  await button('Delete /broken').click()
  assert.ok(read(command('broken')))
  await save('Delete')
  assert.equal(read(command('broken')), undefined)
})

test("a bad header is mended, Claude's syntax is one click, and another tool's commands show their origin", async () => {
  writeFiles(project, {
    '.dsh/commands/mend.md': '---\ndescription: Open\nText\n',
    '.dsh/commands/git/log.md': 'Log: !`git log`',
    '.cursor/commands/tidy.md': 'Tidy up',
  })
  await button('Refresh').click()
  await button('Edit /mend').click()
  await page.getByRole('dialog').getByText('no --- closes it').waitFor()
  await app.audit('commands-mend', page.getByRole('dialog'))
  await field('File').fill('---\ndescription: Closed\n---\nText\n')
  await save()
  await row('Project', '/mend').getByText('Closed').waitFor()

  const cursor = page.getByRole('region', { name: /\.cursor.commands$/ })
  await cursor.getByText('Project · Cursor').waitFor()
  await cursor.getByText('Not in use').waitFor()
  assert.equal(await cursor.getByRole('button').count(), 0)
  await app.audit('commands', page.getByRole('tabpanel'))
  await button('Use Claude Code’s syntax: git/log.md').click()
  await row('Project', '/git-log').getByText('Waits for trust').waitFor()
  await button('Use Claude Code’s syntax: /ship').click()
  await page.getByText('!`command` is not run').waitFor({ state: 'detached' })

  await button('Edit /mend').click()
  await field('Template').fill('---\ntitle: Post\n---\nWrite it.')
  await app.audit('commands-editor', page.getByRole('dialog'))
  fs.rmSync(command('mend'))
  await button('Save').click()
  await page.getByText('was deleted or renamed').waitFor()
  await save()
  assert.equal(read(command('mend')), '---\ndescription: "Closed"\n---\n---\ntitle: Post\n---\nWrite it.\n')
})

test('a hook is tested, cancelled and saved beside what is not supported', async () => {
  await app.openPluginsTab('Hooks')
  await row('UserPromptSubmit', 'check.py').getByText('CLAUDE_PLUGIN_ROOT is not set').waitFor()
  await row('TeammateIdle', '<b>dsh</b>').getByText('Not run').waitFor()

  await button('New hook').click()
  await field('Matcher').fill('Write')
  await page.getByRole('combobox', { name: 'Folder of the test' }).selectOption({ label: 'demo' })
  await field('Command').fill('echo $$ > new; mv new pid; exec sleep 300')
  await button('Test run').click()
  await waitFor(() => read(path.join(project, 'pid')))
  await button('Cancel the test').click()
  await waitFor(async () => (await host.call('hooks/recent')).runs[0]?.status === 'cancelled')
  assert.throws(() => process.kill(Number(read(path.join(project, 'pid'))), 0), { code: 'ESRCH' })

  await field('Command').fill('echo "Not today" >&2; exit 2')
  await button('Test run').click()
  await page
    .getByRole('region', { name: 'What the model would read' })
    .getByText('Denied by a hook: Not today')
    .waitFor()
  await app.screenshot('hooks-editor')
  await page.keyboard.press('Escape')
  await button('Cancel', page.getByRole('dialog', { name: 'Discard your changes?' })).click()
  await save()
  assert.ok(['// mine', '"once": true', 'notify-send', 'Not today'].every((text) => read(hooksFile()).includes(text)))
})

test('both work from the composer', async () => {
  await app.newSession('demo')
  host.model.script(() => true, [toolCall('write', { file_path: 'a.txt', content: 'x' })])
  await app.composer.pressSequentially('/gre')
  await page.getByText('Say hello').click()
  await page.keyboard.type('"Ada L"')
  await page.keyboard.press('Enter')
  const second = await waitFor(() => host.model.steps()[1])
  assert.equal(second.count('Greet Ada L warmly.'), 1)
  assert.equal(second.toolResults[0].text, 'Error: Denied by a hook: Not today')
  await (await host.resume(second.sessionId)).idle()

  await app.composer.fill('my key is sk-123')
  await button('Send message').click()
  await page.getByText('No keys, please.').first().waitFor()
  await app.screenshot('hooks-blocked')
  assert.equal(host.model.steps().length, 2)
})

test('hooks are switched, edited and deleted, and their runs are listed', async () => {
  await app.openPluginsTab('Hooks')
  await row('Recent runs', 'PreToolUse · write').getByText('Blocked').first().waitFor()
  await app.screenshot('hooks-light')
  await page.getByRole('switch', { name: 'Run hooks' }).click()
  await page.getByText('All hooks are switched off.').waitFor()
  assert.match(read(hooksFile()), /"disableAllHooks": true/)
  await row('PreToolUse', 'Not today').getByRole('switch').click()
  await row('PreToolUse', 'Not today').getByRole('switch', { checked: false }).waitFor()

  await page.getByRole('button', { name: /^Edit echo/ }).click()
  await field('Command').fill('echo mine')
  fs.writeFileSync(hooksFile(), read(hooksFile()).replace('Not today', 'By hand'))
  await button('Save').click()
  await save('Save as a new hook')
  await row('PreToolUse', 'By hand').waitFor()
  await button('Delete echo mine').click()
  await save('Delete')
  assert.ok(read(hooksFile()).includes('By hand') && !read(hooksFile()).includes('echo mine'))
})

test('both tabs speak Chinese', async () => {
  await app.setTheme('dark')
  await app.setLocale('zh')
  await page.getByText('所有钩子都已关闭。').waitFor()
  await app.screenshot('hooks-dark-zh')
  await app.openPluginsTab('命令')
  await page.getByText('名称已被占用').waitFor()
  await app.screenshot('commands-dark-zh')
  assert.deepEqual(app.errors, [])
})
