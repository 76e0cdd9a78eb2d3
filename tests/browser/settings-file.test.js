// The settings page and a text editor share cordis.patch.yml.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { waitFor } from '../support/index.js'
import { seededRandom } from '../support/random.js'
import { ROW, SettingsPage } from './inject-page.js'

let host, patch, otherRows
const apps = []

before(async () => {
  host = await startBrowserHost()
  await host.workspace(host.project(), 'shop')
  patch = path.join(host.home.profile('web'), 'cordis.patch.yml')
  otherRows = host.storedSettings
})

after(async () => {
  for (const app of apps) await app.close()
  await host?.stop()
})

const ourRow = () => host.storedSettings.slice(host.storedSettings.indexOf(`- id: ${ROW}`))
const writeRow = (config) => fs.writeFileSync(patch, `${otherRows}- id: ${ROW}\n  config:\n${config}`)
const save = (base, mine, origins = mine.entries?.map((_, index) => index) ?? []) =>
  host.call('inject/saveSettings', { base, mine, origins })
const [a, b, c] = ['a.md', 'b.md', 'c.md'].map((file) => ({ path: file, mode: 'system' }))

test('a save changes only the edited values, and keeps every comment', async () => {
  writeRow(`    # Ask the team before changing this.
    reminder: turn # cheap
    maxFileBytes: !!js 64 * 1024
    entries:
      # Style
      - path: a.md
        mode: system # always
        note: unknown to us
      # - path: old.md
      - path: b.md # going
        mode: system
      - { path: c.md, mode: system, when: { files: [x, y] } }
      # The end
`)
  const when = (...files) => ({ ...c, when: { files } })
  const mine = {
    reminder: 'off',
    entries: [{ ...a, mode: 'everyRound' }, when('y', 'z'), { path: '#1: no', mode: 'system' }],
  }
  await save({ entries: [a, b, when('x', 'y')] }, mine, [0, 2, null])
  assert.equal(
    ourRow(),
    `- id: ${ROW}
  config:
    # Ask the team before changing this.
    reminder: off # cheap
    maxFileBytes: !!js 64 * 1024
    entries:
      # Style
      - path: a.md
        mode: everyRound # always
        note: unknown to us
      # - path: old.md
      # going
      - { path: c.md, mode: system, when: { files: [ y, z ] } }
      - path: "#1: no"
        mode: system
      # The end
`,
  )
  const { problem } = await save({}, { maxFileBytes: 10 })
  assert.deepEqual([problem.kind, problem.line], ['computed', otherRows.split('\n').length + 4])
})

test('a file with a BOM and CRLF, or with empty keys, is edited like any other', async () => {
  writeRow('    entries: # none yet\n')
  fs.writeFileSync(patch, `\uFEFF${host.storedSettings.replaceAll('\n', '\r\n')}`)
  await save({}, { entries: [a] }, [null])
  assert.ok(host.storedSettings.startsWith('\uFEFF'))
  assert.match(ourRow(), /# none yet\r\n +- path: a\.md\r\n +mode: system\r\n$/)
  await save({ entries: [a] }, { entries: [] })
  assert.match(ourRow(), /# none yet/)
  assert.deepEqual(await host.call('inject/checkSettings'), {})
})

test('settings that a later patch replaces are not written', async (t) => {
  const homePatch = path.join(host.home.dshHome, 'cordis.patch.yml')
  fs.writeFileSync(homePatch, `- { id: ${ROW}, config: { reminder: step } }\n`)
  t.after(() => fs.rmSync(homePatch))
  const stored = host.storedSettings
  assert.equal((await save({}, { reminder: 'off' })).problem.kind, 'overridden')
  assert.equal(host.storedSettings, stored)
})

test('a hand edit that dsh refuses is told on stderr and in the chat, and is never overwritten', async () => {
  writeRow('    entries:\n      - { path: a.md, mode: system }\n      - { path: b.md, mode: sytsem }\n')
  const told = new RegExp(`refused an edit.*line ${otherRows.split('\n').length + 4}: entries\\[1\\]\\.mode.*sytsem`)
  await waitFor(() => told.test(host.stderr))
  const stored = host.storedSettings
  assert.equal((await save({}, { reminder: 'off' })).problem.kind, 'value')
  assert.equal(host.storedSettings, stored)

  const session = await host.session()
  const [request] = await session.send('hello')
  await waitFor(async () => (await session.events()).some(({ data }) => told.test(data.text ?? '')))
  assert.doesNotMatch(JSON.stringify(request.body), /sytsem/)
})

test('two pages and a text editor change the settings at random, and no change is lost', async () => {
  const random = seededRandom(16)
  /** What the file must hold in the end: each path, and whether it is switched on. */
  const expected = new Map(['a.md', 'b.md', 'c.md', 'd.md'].map((file) => [file, true]))
  const comments = []
  writeRow(`    entries:\n${[...expected.keys()].map((file) => `      - { path: ${file}, mode: system }\n`).join('')}`)
  const pages = []
  for (let count = 0; count < 2; count++) {
    apps.push(await openApp(host))
    pages.push(new SettingsPage(apps.at(-1)))
    await pages.at(-1).open()
  }

  let made = 0
  const newPath = () => {
    expected.set(`new-${++made}.md`, true)
    return `new-${made}.md`
  }
  const rowOf = async (page, file) => page.row((await page.paths()).indexOf(file) + 1)
  const pageEdits = {
    async add(page) {
      await page.button('Add path').click()
      await page.app.page.keyboard.type(`${newPath()}\n`)
    },
    async toggle(page, file) {
      await (await rowOf(page, file)).enabled.click()
      expected.set(file, !expected.get(file))
    },
    async remove(page, file) {
      await (await rowOf(page, file)).button('Remove').click()
      expected.delete(file)
    },
  }
  function editByHand() {
    comments.push(`# comment ${comments.length}`)
    fs.appendFileSync(patch, `      ${comments.at(-1)}\n      - { path: ${newPath()}, mode: system }\n`)
  }

  for (let round = 0; round < 5; round++) {
    const showsAll = async (page) => (await page.paths()).toSorted().join() === [...expected.keys()].toSorted().join()
    for (const page of pages) await waitFor(() => showsAll(page), { what: `round ${round} of seed ${random.seed}` })
    // Held writes make all three start from the same settings. No two of them change the same entry.
    const releases = pages.map((page) => page.holdWrites())
    const untouched = [...expected.keys()]
    for (const page of [...pages, ...pages]) {
      const [file] = untouched.splice(random.below(untouched.length), 1)
      await pageEdits[file ? random.pick(Object.keys(pageEdits)) : 'add'](page, file)
    }
    editByHand()
    for (const release of random.below(2) ? releases : releases.toReversed()) release()
    for (const page of pages) await page.saved()
    for (const page of pages) assert.deepEqual(await page.root.getByRole('alert').allInnerTexts(), [])
    const { entries } = await pages[0].saved()
    assert.deepEqual(entries.map((entry) => [entry.path, entry.enabled ?? true]).toSorted(), [...expected].toSorted())
  }
  for (const comment of comments) assert.ok(host.storedSettings.includes(comment), comment)
})

test('text that is being typed outlives the other tab’s rename or removal of its row', async () => {
  while (apps.length < 2) apps.push(await openApp(host))
  const [mine, theirs] = apps.map((app) => new SettingsPage(app))
  for (const page of [mine, theirs]) await page.open()
  const typed = { ...a, path: 'typed.md' }
  const twin = { ...a, mode: 'everyRound' }
  const remove = () => theirs.row(1).button('Remove').click()
  const rename = async () => {
    await theirs.row(1).path.fill('renamed.md')
    await theirs.row(1).path.press('Enter')
  }
  for (const [second, change, clash] of [
    [b, rename, 'there is now renamed.md'],
    [b, remove, 'it was removed elsewhere'],
    [twin, remove, 'it was removed elsewhere'],
  ]) {
    await mine.reset({ entries: [a, second] })
    await waitFor(async () => (await theirs.paths()).join() === `a.md,${second.path}`)
    await mine.row(1).path.fill('typed')
    await change()
    await theirs.saved()
    // The language is a setting too, so once it shows, this tab has also heard of the change.
    await apps[0].setLocale('zh')
    await mine.button('添加路径').waitFor()
    await apps[0].setLocale('en')
    await mine.button('Add path').waitFor()
    await apps[0].page.keyboard.type('.md\n')
    await mine.root.getByText(clash).waitFor()
    assert.deepEqual((await mine.saved()).entries.at(-1), second)
    await mine.button('Keep mine').click()
    assert.deepEqual((await mine.saved()).entries, [typed, second])
    await waitFor(async () => (await theirs.paths())[0] === typed.path)
  }

  await mine.row(2).path.fill('dropped')
  await remove()
  await theirs.saved()
  await apps[0].page.keyboard.press('Escape')
  await waitFor(async () => (await mine.paths()).join() === 'a.md')
})
