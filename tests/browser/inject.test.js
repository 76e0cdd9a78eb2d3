import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, afterEach, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { Home, SIDECAR, toolCall, writeFiles } from '../support/index.js'
import { ROW, SettingsPage } from './inject-page.js'

const MARKUP_NAME = '<img src=x onerror=alert(1)>.md'
const system = (...paths) => paths.map((file) => ({ path: file, mode: 'system' }))

let host, app, keyboard, settings, shop, blog, sidecarLink

before(async () => {
  // The sidecar is reached through a link, which one test takes away.
  const env = {}
  const home = new Home({ browser: true, env })
  sidecarLink = path.join(home.root, path.basename(SIDECAR))
  fs.symlinkSync(SIDECAR, sidecarLink)
  env.DSH_SIDECAR = sidecarLink
  host = await startBrowserHost({ home })
  blog = await host.workspace(host.project({ 'docs/style.md': 'Write short posts. '.repeat(100) }), 'blog')
  shop = await host.workspace(
    host.project({
      'docs/style.md': 'Keep money in cents.',
      'docs/release.md': 'Tag the commit.',
      [MARKUP_NAME]: '<b>Bold</b> & {{x}}',
      '.cursor/rules/sql.mdc': '---\nglobs: **/*.sql\n---\nPlural table names.',
      '.cursor/rules/all.mdc': '---\nalwaysApply: true\n---\nNo floats.',
    }),
    'shop',
  )
  app = await openApp(host)
  keyboard = app.page.keyboard
  settings = new SettingsPage(app)
  await settings.open()
  await settings.showStatusIn('shop')
})

afterEach(() => assert.deepEqual(app.errors.splice(0), []))

after(async () => {
  await app?.close()
  await host?.stop()
})

test('a path added on the empty page reaches the model, and the chat can say what it was given', async () => {
  await settings.root.getByText('No files yet').waitFor()
  await settings.button('Add path').click()
  await keyboard.type('do')
  await settings.root.getByRole('option', { name: 'docs/', exact: true }).click()
  await keyboard.type('st')
  await settings.root.getByRole('option', { name: 'docs/release.md' }).waitFor({ state: 'detached' })
  await settings.root.getByRole('option', { name: 'docs/style.md' }).waitFor()
  await keyboard.press('ArrowDown')
  await keyboard.press('Enter')
  await settings.row(1).mode.selectOption('Every turn')
  await settings.row(1).shows('20 B')

  await settings.button('Add path').click()
  await keyboard.type('docs/stlye.md\n')
  await settings.row(2).shows('Not found')
  assert.equal(await settings.row(2).path.getAttribute('aria-invalid'), 'true')
  assert.deepEqual((await settings.saved()).entries, [
    { path: 'docs/style.md', mode: 'everyRound' },
    { path: 'docs/stlye.md', mode: 'system' },
  ])
  await settings.button('Preview the exact text').click()
  const preview = await settings.root.getByRole('region', { name: 'Before your first message' }).textContent()
  assert.match(preview, /Keep money in cents/)

  await app.newSession('shop')
  const [request] = await app.send('hello')
  assert.ok(request.texts.includes(preview), 'the preview is exactly what the model received')

  await app.page.getByRole('button', { name: 'Injected files' }).click()
  const panel = app.page.getByRole('dialog', { name: 'Injected files' })
  assert.match(await panel.getByRole('region', { name: 'Given to the model' }).innerText(), /docs\/style\.md/)
  assert.match(await panel.getByRole('region', { name: 'Not given' }).innerText(), /docs\/stlye\.md[^]*Not found/)
  await app.audit('injected-files', panel)
  await keyboard.press('Escape')

  await app.command('/injected')
  const answer = app.page.getByRole('region', { name: 'Answer of /injected' })
  const row = answer.getByText(/^docs\/style\.md +everyRound +injected/)
  assert.ok((await row.boundingBox()).height < 20, 'a row of the table is one line')
  await app.audit('injected-command', answer.locator('..'))
  await app.openPluginPage()
})

test('typing 30 characters makes one write, and an unchanged value none', async () => {
  await settings.reset({ entries: [{ mode: 'system' }] })
  const text = 'docs/thirty-characters-long.md'
  const { path: field } = settings.row(1)
  await field.pressSequentially(text)
  assert.deepEqual(settings.writes, [])
  await field.blur()
  await field.fill(` ${text} `)
  await field.press('Enter')
  await field.fill('dropped by Escape')
  await field.press('Escape')
  await settings.root.getByLabel('Limit for one file', { exact: true }).fill('64.0')
  await keyboard.press('Enter')
  await settings.saved()
  assert.deepEqual(settings.writes, [{ entries: system(text) }])
})

test('a blur followed by clicks loses no edit, and nothing flicks back while the writes are on their way', async () => {
  await settings.reset({ entries: system('a.md', 'b.md') })
  const release = settings.holdWrites()
  await settings.row(1).path.fill('docs/style.md')
  await settings.row(2).enabled.click()
  await settings.root.getByRole('radio', { name: 'Every step' }).click()
  const watch = await settings.root.evaluateHandle((root) => {
    const read = () =>
      [
        root.querySelector('.pfi-path input').value,
        root.querySelectorAll('[role=switch]')[1].ariaChecked,
        root.querySelector('[type=radio]:checked').parentElement.textContent,
      ].join()
    const seen = new Set([read()])
    const observer = new MutationObserver(() => seen.add(read()))
    observer.observe(root, { subtree: true, childList: true, attributes: true })
    return { stop: () => (observer.disconnect(), [...seen.add(read())]) }
  })
  release()
  const saved = await settings.saved()
  assert.deepEqual(await watch.evaluate((it) => it.stop()), ['docs/style.md,false,Every step'])
  assert.deepEqual(saved.entries, [...system('docs/style.md'), { path: 'b.md', mode: 'system', enabled: false }])
  assert.equal(saved.reminder, 'step')
  assert.equal(settings.writes.length, 2, 'the clicks share one write')
})

test('removing or moving a row disturbs no other, and a removal can be undone', async () => {
  await settings.reset({ entries: system('docs/style.md', 'typo.md', 'docs/release.md') })
  await settings.row(3).shows('15 B')
  const lastField = await settings.row(3).path.elementHandle()
  await settings.row(2).button('Remove').click()
  assert.ok(await settings.row(2).path.evaluate((field, earlier) => field === earlier, lastField))
  assert.match(await settings.row(2).root.textContent(), /15 B/)

  await settings.row(2).button('Move up').press('Enter')
  await keyboard.press('Enter')
  assert.deepEqual(await settings.paths(), ['docs/release.md', 'docs/style.md'])
  await keyboard.press('Tab')
  await keyboard.press('Enter')
  assert.equal(await settings.row(2).root.locator(':focus').getAttribute('aria-label'), 'Move down')
  await settings.button('Undo').click()
  assert.deepEqual((await settings.saved()).entries, system('docs/style.md', 'typo.md', 'docs/release.md'))
})

test('the status and the duplicate warning follow the scope, which AGENTS mode suspends', async () => {
  await settings.reset({ entries: [shop, blog].map(({ id }) => ({ ...system('docs/style.md')[0], workspaceId: id })) })
  const [first, second] = [settings.row(1), settings.row(2)]
  await first.shows('20 B')
  await second.shows('another workspace')
  assert.ok(!(await settings.root.innerText()).includes(blog.id))
  await settings.showStatusIn('blog')
  await second.shows('1.9 KB')
  await first.shows('another workspace')
  await settings.showStatusIn('shop')
  assert.equal(await settings.root.getByText('Repeats entry').count(), 0)

  await first.workspace.selectOption('Any workspace')
  await second.shows('Repeats entry 1')
  await second.mode.selectOption('AGENTS')
  assert.ok(await second.workspace.isDisabled())
  assert.equal(await second.workspace.locator('option:checked').textContent(), 'Any workspace')
  await second.mode.selectOption('Every turn')
  assert.deepEqual((await settings.saved()).entries, [
    { path: 'docs/style.md', mode: 'system' },
    { path: 'docs/style.md', mode: 'everyRound', workspaceId: blog.id },
  ])
})

test('names and text are shown as text, and the status follows the disk', async () => {
  await settings.reset({ entries: system('*.md', 'docs/later.md') })
  await settings.row(1).button('1 file').click()
  await settings.row(1).shows(MARKUP_NAME)
  await settings.button('Preview the exact text').click()
  await settings.root.getByRole('region', { name: 'System prompt' }).getByText('<b>Bold</b> & {{x}}').waitFor()
  assert.equal(await settings.root.locator('img, b').count(), 0)
  await settings.button('Preview the exact text').click()

  await settings.row(2).shows('Not found')
  writeFiles(shop.path, { 'docs/later.md': 'Later.' })
  await app.page.evaluate(() => window.dispatchEvent(new Event('focus')))
  await settings.row(2).shows('6 B')
})

test('a refused write shows its reason and keeps the draft', async () => {
  await settings.reset({ entries: system('a.md') })
  const patch = path.join(host.home.profile('web'), 'cordis.patch.yml')
  const intact = fs.readFileSync(patch)
  fs.appendFileSync(patch, '- { half an edit')
  await settings.row(1).path.fill('b.md')
  await keyboard.press('Enter')
  await settings.root
    .getByRole('alert')
    .getByText(/cordis\.patch\.yml/)
    .waitFor()
  assert.deepEqual(await settings.paths(), ['b.md'])
  fs.writeFileSync(patch, intact)
  await settings.button('Try again').click()
  assert.deepEqual((await settings.saved()).entries, system('b.md'))
})

test('a change made elsewhere is not overwritten without asking', async () => {
  await settings.reset({ entries: system('a.md') })
  const release = settings.holdWrites()
  await settings.row(1).path.fill('mine.md')
  await keyboard.press('Enter')
  await host.updateSettings(ROW, { entries: system('theirs.md') })
  release()
  await settings.root.getByText('changed elsewhere').waitFor()
  assert.deepEqual((await settings.saved()).entries, system('theirs.md'))
  assert.deepEqual(await settings.paths(), ['mine.md'])
  await settings.button('Keep mine').click()
  assert.deepEqual((await settings.saved()).entries, system('mine.md'))
})

test('only a true clash is asked about, and either answer keeps the other changes of both sides', async () => {
  await settings.reset({ entries: system('a.md') })
  let release = settings.holdWrites()
  await settings.row(1).enabled.click()
  await host.updateSettings(ROW, { entries: system('a.md', 'b.md', 'c.md') })
  release()
  const off = { path: 'a.md', mode: 'system', enabled: false }
  assert.deepEqual((await settings.saved()).entries, [off, ...system('b.md', 'c.md')])

  await settings.row(3).path.waitFor()
  release = settings.holdWrites()
  await settings.row(2).mode.selectOption('Every turn')
  await settings.row(2).workspace.selectOption('shop')
  await settings.row(3).button('Remove').click()
  const theirs = { path: 'b.md', mode: 'whenNeeded', workspaceId: blog.id }
  await host.updateSettings(ROW, { entries: [off, theirs, ...system('c.md', 'd.md')] })
  release()
  await settings.root.getByText('b.md › Mode: yours is Every turn, theirs is When needed.').waitFor()
  await settings.root.getByText('b.md › Workspace: yours is shop, theirs is blog.').waitFor()
  await app.audit('settings-clash', settings.root)
  await settings.button('Keep theirs').click()
  assert.deepEqual((await settings.saved()).entries, [off, theirs, ...system('d.md')])
})

test('a double click removes one row, and Undo brings back every removed row', async () => {
  await settings.reset({ entries: system('a.md', 'b.md', 'c.md') })
  await settings.row(1).button('Remove').dblclick()
  assert.deepEqual(await settings.paths(), ['b.md', 'c.md'])
  await settings.row(1).button('Remove').click()
  await settings.saved()
  await settings.button('Undo').click()
  await settings.button('Undo').click()
  assert.deepEqual((await settings.saved()).entries, system('a.md', 'b.md', 'c.md'))
})

test('Tab takes the only suggestion, a draft warns before a reload, and a number past its limit is explained', async () => {
  await settings.reset({ entries: [{ mode: 'whenNeeded' }] })
  const row = settings.row(1)
  assert.equal(await app.warnsOnLeaving(), false)
  await row.path.fill('docs/rel')
  await settings.root.getByRole('option', { name: 'docs/release.md' }).waitFor()
  assert.equal(await app.warnsOnLeaving(), true)
  await keyboard.press('Tab')
  await row.button('Conditions and options').click()
  await row.root.getByLabel('Send again after (turns)', { exact: true }).fill('99999999999')
  await keyboard.press('Enter')
  await row.shows('Enter a whole number from 1 to')
  await keyboard.press('Escape')
  assert.deepEqual((await settings.saved()).entries, [{ path: 'docs/release.md', mode: 'whenNeeded' }])
  assert.equal(await app.warnsOnLeaving(), false)
})

test('a refused hand edit is shown with its line, and a save that fails after leaving is told', async () => {
  await settings.reset({ entries: system('a.md') })
  const patch = path.join(host.home.profile('web'), 'cordis.patch.yml')
  const intact = host.storedSettings
  const typo = `${intact}- id: ${ROW}\n  config:\n    entries:\n      - { path: b.md, mode: sytsem }\n`
  fs.writeFileSync(patch, typo)
  await app.page.evaluate(() => window.dispatchEvent(new Event('focus')))
  await settings.root.getByText(`cordis.patch.yml, line ${typo.trimEnd().split('\n').length}`).waitFor()

  const release = settings.holdWrites()
  await settings.row(1).enabled.click()
  await app.openPluginsTab('Hooks')
  release()
  const toast = app.page.getByRole('alert').filter({ hasText: 'was not saved. Open Plugins' })
  await toast.waitFor()
  assert.equal(host.storedSettings, typo)
  await app.openPluginPage()
  await toast.waitFor({ state: 'detached' })
  fs.writeFileSync(patch, intact)
  await settings.button('Try again').click()
  assert.equal((await settings.saved()).entries[0].enabled, false)
})

test('with 200 rows, typing changes nothing outside its row', async () => {
  const paths = Array.from({ length: 200 }, (_, index) => `docs/${index}.md`)
  await settings.reset({ entries: system(...paths) })
  const row = settings.row(100)
  await row.path.focus()
  await row.shows('Not found')
  const changedElsewhere = await row.root.evaluateHandle((own) => {
    const changes = []
    const note = (records) => changes.push(...records.filter(({ target }) => !own.contains(target)))
    new MutationObserver(note).observe(own.parentElement, { subtree: true, childList: true, attributes: true })
    return changes
  })
  await row.path.fill('')
  await keyboard.type('docs/style.md')
  assert.equal(await changedElsewhere.evaluate((changes) => changes.length), 0)
  await keyboard.press('Enter')
  await row.shows('20 B')
  assert.deepEqual((await settings.saved()).entries, system(...paths.with(99, 'docs/style.md')))
})

test('in the Rules tab, Load and a rule’s one switch hold in the project that is shown, and in no other', async () => {
  await settings.reset()
  const rule = '---\nalwaysApply: true\nforbidCommands: ^echo forbidden\n---\nNo floats.'
  const [here, there] = [1, 2].map(() =>
    host.project({ '.cursor/rules/all.mdc': rule, '.claude/rules/money.md': 'No floats.' }),
  )
  await host.workspace(here, 'here')
  /** Whether a new chat gets the rule, and whether its guard holds. */
  async function ruleIn(cwd) {
    const session = await host.session({ cwd })
    const [first, second] = await session.send('go', [
      toolCall('bash', { command: 'echo forbidden', description: 'x' }),
    ])
    return [first.text.includes('No floats.'), /Refused/.test(second.toolResults[0].text)]
  }
  const [on, off] = [true, false].map((holds) => [holds, holds])
  await settings.showStatusIn('here')
  await app.openPluginsTab('Rules')
  const tab = app.page.getByRole('tabpanel')
  const button = (name) => tab.getByRole('button', { name, exact: true })
  const use = (checked) => tab.getByRole('switch', { name: 'Use .claude/rules/money.md in this project', checked })
  await button('Load .cursor/rules').click()
  await use(true).waitFor()
  await app.audit('rules-loaded-folder', tab)
  assert.deepEqual([await ruleIn(here), await ruleIn(there)], [on, off])
  await button('Unload .cursor/rules').click()
  await button('Load .cursor/rules').waitFor()
  assert.deepEqual(await ruleIn(here), off)

  await host.updateSettings(ROW, { entries: [{ path: '.cursor/rules', mode: 'whenNeeded' }] })
  await button('Use this project').click()
  await button('Use this project').waitFor({ state: 'detached' })
  await use(true).click()
  await use(false).waitFor()
  assert.deepEqual([await ruleIn(here), await ruleIn(there)], [off, on])
  await use(false).click()
  await use(true).waitFor()
  assert.deepEqual(await ruleIn(here), on)
  assert.deepEqual(settings.writes, [])
  await app.openPluginPage()
  await settings.reset()
  await settings.showStatusIn('shop')
})

test('a folder’s row shows its rules, conditions are editable, and a reload keeps everything', async () => {
  await settings.reset({
    entries: ['docs/release.md', '.cursor/rules'].map((file) => ({ path: file, mode: 'whenNeeded' })),
  })
  await settings.row(2).button('2 files').click()
  assert.match(
    await settings.row(2).root.getByRole('listitem').last().textContent(),
    /sql\.mdc[^]*Cursor.*\*\*\/\*\.sql/,
  )

  const release = settings.row(1)
  await release.button('Conditions and options').click()
  await release.root.getByLabel('Files', { exact: true }).fill('*.{ts,tsx}, db/**')
  await release.root.getByLabel('Keywords', { exact: true }).fill('release，发布')
  await release.root.getByRole('radio', { name: 'Main agent' }).click()
  await release.shows('Waiting')
  const limit = settings.root.getByLabel('Limit for one file', { exact: true })
  await limit.fill('lots')
  await settings.root.getByRole('switch', { name: 'Also inject in minimal mode' }).click()
  await settings.root.getByText('Enter a number above 0').waitFor()
  await limit.fill('１２８ KB')
  await settings.button('More settings').click()
  await settings.root.getByRole('switch', { name: 'Hold a write' }).click()

  const { entries, maxFileBytes, everyRoundInMinimal, holdWrites } = await settings.saved()
  const when = { files: ['*.{ts,tsx}', 'db/**'], keywords: ['release', '发布'] }
  assert.deepEqual(entries, [
    { path: 'docs/release.md', mode: 'whenNeeded', when, audience: 'main' },
    { path: '.cursor/rules', mode: 'whenNeeded' },
  ])
  assert.deepEqual([maxFileBytes, everyRoundInMinimal, holdWrites], [128 * 1024, true, false])

  await app.reload()
  await app.openPluginPage()
  for (const text of ['Files: *.{ts,tsx}, db/**', 'Keywords: release, 发布', 'Main agent']) await release.shows(text)
  assert.deepEqual(await settings.paths(), ['docs/release.md', '.cursor/rules'])
  assert.equal(await limit.inputValue(), '128')
  assert.ok(await settings.root.getByRole('switch', { name: 'Also inject in minimal mode' }).isChecked())
})

test('an excluded file says so, the new conditions are editable, and the size is warned of', async () => {
  await settings.reset({ entries: [{ path: '.cursor/rules', mode: 'whenNeeded' }, ...system('docs/style.md')] })
  await settings.showStatusIn('shop')
  const [folder, single] = [settings.row(1), settings.row(2)]
  await folder.button('2 files').click()
  await host.updateSettings(ROW, { exclude: ['./.cursor/rules/all.mdc'] })
  await folder.shows('Excluded by')
  await host.updateSettings(ROW, { exclude: [] })
  await folder.shows('1 injected')

  await settings.button('More settings').click()
  await settings.root.getByLabel('Warn above (tokens)', { exact: true }).fill('10')
  await single.button('Conditions and options').click()
  await single.root.getByLabel('File contains', { exact: true }).fill('a{1,2}, b')
  await single.root.getByLabel('Shell commands', { exact: true }).fill('^git commit')
  await single.root.getByLabel('Git branches', { exact: true }).fill('main, release/*')
  await keyboard.press('Enter')
  await settings.root.getByText(/over the 10 of warnTokens/).waitFor()
  const { entries } = await settings.saved()
  assert.deepEqual(entries[1].when, {
    contains: ['a{1,2}, b'],
    commands: ['^git commit'],
    branches: ['main', 'release/*'],
  })
  await app.audit('settings', settings.root)
  await settings.reset({ entries: system('docs/release.md'), warnTokens: 20_000 })
})

test('the route needs the cookie and refuses a method off its list', async () => {
  assert.equal((await host.post({ method: 'inject/explain' }, { cookie: false })).status, 401)
  await assert.rejects(host.call('inject/step'), { status: 404, code: 'unknown-method' })
})

test('a missing sidecar shows its remedy, and a row that is off says so', async () => {
  const { pid } = await host.call('sidecar/health')
  fs.rmSync(sidecarLink)
  process.kill(pid, 'SIGKILL')
  await settings.row(1).enabled.click()
  const banner = settings.root.getByRole('alert')
  await banner.getByText('The sidecar is not working').waitFor()
  await banner.getByText(/DSH_SIDECAR/).waitFor()
  assert.equal((await settings.saved()).entries[0].enabled, false)

  await host.setRowEnabled(ROW, false)
  await settings.root.getByText('File injection is switched off').waitFor()
})

test('the page follows the language, reasons included', async () => {
  fs.symlinkSync(SIDECAR, sidecarLink)
  await host.setRowEnabled(ROW, true)
  await settings.reset({ entries: system('typo.md') })
  await app.setLocale('zh')
  await settings.root.getByText('未找到').waitFor()
  await settings.root.getByRole('button', { name: '说明：提醒' }).focus()
  assert.match(await settings.root.getByRole('tooltip').innerText(), /每轮消耗/)
})
