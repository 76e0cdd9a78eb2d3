import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { bash, exists, write } from '../support/guards.js'
import { SIDECAR, toolCall, waitFor } from '../support/index.js'
import { repository } from '../support/repository.js'

const FILES = {
  '.claude/rules/sql.md': String.raw`---
paths: ["db/**/*.sql"]
forbid: ['(?i)\bdrop\s+table\b', '<img src=x onerror=']
verify: sqlfluff lint {files}
---
Never drop a table.`,
  '.cursor/rules/git.mdc':
    "---\nalwaysApply: false\nforbidCommands: ['^git push.*--force', '(']\naction: ask\n---\nNo force.",
  '.dsh/rules/lock.md':
    "---\nfiles: [pnpm-lock.yaml]\nreadOnly: true\nchangedBy: pnpm\nforbidRun: npm install|i\nexcept: ' -g'\n---\nUse pnpm.",
  '.dsh/rules/log.md': "---\nfiles: ['*.ts']\nforbidCode: 'console.log($$$)'\n---\nUse the logger.",
  '.dsh/rules/migrate.md': '---\nfiles: [schema.prisma]\nrequires: [migrations/**, seeds/**]\n---\nMigrate.',
  '.dsh/rules/vendor.md': '---\nfiles: [vendor/**]\nreadOnly: true\naction: warn\n---\nLeave it.',
}

let host, app
before(async () => {
  host = await startBrowserHost({ config: { 'prompt-file-injector': { projectRules: true, holdWrites: false } } })
  await host.workspace(host.project(FILES), 'shop')
  app = await openApp(host)
})
after(async () => {
  await app?.close()
  await host?.stop()
})

const tab = () => app.page.getByRole('tabpanel')
const dialog = () => app.page.getByRole('dialog').last()
const button = (name, within = tab()) => within.getByRole('button', { name, exact: true })
const field = (name, within = dialog()) => within.getByRole('textbox', { name, exact: true })
const verdict = (within, tone, text) =>
  within.locator(`.pfi-try [aria-busy=false] .pfi-status[data-tone=${tone}]`).getByText(text).waitFor()
const closed = () => app.page.getByRole('dialog').waitFor({ state: 'detached' })

test('the Rules tab opens on the chat’s workspace, lists each guard, and tries a call as the gate would', async () => {
  await app.openPluginsTab('Rules')
  await button('git').click()
  await tab().getByText('Part of the guard cannot be evaluated').waitFor()
  await button('sql').click()
  await tab().getByText('<img src=x onerror=').waitFor()
  await tab().getByText('not run until you trust it').waitFor()
  assert.match(
    await tab()
      .getByRole('row', { name: /sql\.md/ })
      .first()
      .innerText(),
    /db\/\*\*\/\*\.sql.*Refuses/s,
  )

  await button('Try a call').click()
  await field('Command to try', tab()).fill('npm i left-pad')
  await verdict(tab(), 'danger', 'It would be refused.')
  await tab().getByRole('radio', { name: 'Write' }).click()
  await field('File to try', tab()).fill('vendor/a')
  await verdict(tab(), 'info', 'It would run, with a warning.')
  await app.audit('rules-tab', tab())
  assert.deepEqual(app.errors, [])
})

const drop = (name) => write(`db/${name}.sql`, `SELECT 1;\nDROP TABLE ${name}; -- <b>old</b>\n`)
const rows = (kind, page = app.page) => page.locator(`.pfi-notice[data-kind=${kind}]`)
const press = (row, name) => row.getByRole('button', { name, exact: true }).click()
let session

test('a refusal has a row that leads to its rule, and does not count as a write', async () => {
  await app.newSession('shop')
  session = await app.submit('Drop it.', [drop('a'), 'I may not.'])
  await session.idle()
  await app.page.getByRole('button', { name: /^Completed/ }).waitFor()
  const text = await rows('refused').innerText()
  assert.match(
    text,
    /sql refused a call of write\s+sql: Never drop a table\.\s+db\/a\.sql:2 DROP TABLE a; -- <b>old<\/b>/,
  )
  assert.ok(!text.includes('(?i)'))
  await app.audit('guard-refusal', rows('refused'))

  await app.page.getByRole('button', { name: /^Completed/ }).click()
  await app.page.locator('[data-chat-flow-kind=tool-call]').waitFor()
  assert.equal(await app.page.getByText('Wrote files').count(), 0)
  await press(rows('refused'), 'Open the rule')
  await app.page.getByText('sqlfluff lint').first().waitFor()
  await app.screenshot('guard-rule-opened')
})

test('the buttons let the chat go on, and show their state in a second tab and after a restart', async () => {
  const tab = await app.page
    .context()
    .browser()
    .newPage({ locale: 'en-US', storageState: await app.page.context().storageState() })
  await tab.goto(host.url)
  await rows('refused', tab).waitFor()

  host.model.script(session.id, [drop('a'), drop('b'), 'Only one.', drop('b'), drop('c'), 'All done.'])
  await press(rows('refused'), 'Allow once')
  await app.page.getByText('Only one.').waitFor()
  assert.deepEqual([exists(session, 'db/a.sql'), exists(session, 'db/b.sql')], [true, false])
  await rows('refused', tab).first().getByText('Allowed once').waitFor()
  await rows('allowed', tab).getByText('db/a.sql:2').waitFor()
  await tab.close()

  await host.restart()
  await app.page.goto(host.url)
  await app.page.getByRole('treeitem', { name: 'shop' }).first().waitFor()
  await app.page.evaluate(
    (sessionId) => localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId })),
    session.id,
  )
  await app.reload()
  await rows('refused').first().getByText('Allowed once').waitFor()
  await press(rows('refused').last(), 'Allow in this chat')
  await app.page.getByText('All done.').waitFor()
  await rows('refused').last().getByText('Allowed in this chat').waitFor()
  assert.ok(exists(session, 'db/b.sql') && exists(session, 'db/c.sql'))
  assert.equal(await app.page.getByRole('button', { name: /^Allow / }).count(), 0)
  await app.screenshot('guard-allowed')
})

test("a rejected write, a mended turn, a check and a subagent's refusal each have a row, in both languages", async () => {
  const cwd = host.project({
    '.dsh/rules/todo.md': "---\nalwaysApply: false\nforbid: ['TODO']\naction: ask\n---\nLeave no `TODO` behind.",
    '.dsh/rules/lint.md':
      "---\nfiles: ['*.py']\nverify: '! grep -n bad {files}'\nsend: whenBroken\n---\nKeep the code clean.",
    '.dsh/rules/push.md': "---\nalwaysApply: false\nforbidCommands: ['^git push']\n---\nDo not push.",
  })
  execFileSync(SIDECAR, ['project', 'trust', '--cwd', cwd], { env: host.home.environment('') })
  await host.workspace(cwd, 'lab')
  await app.newSession('lab')
  const replies = [
    write('a.txt', 'TODO'),
    bash('yes bad | head -20 > a.py'),
    'Done.',
    bash('echo good > a.py'),
    'Mended.',
  ]
  const lab = await app.submit('Work.', replies)
  await press(app.page, 'Reject')
  await rows('mended').getByText('The agent has mended what lint sent it back for.').waitFor()
  await lab.idle()
  assert.match(await rows('rejected').innerText(), /This was not allowed\s+todo: Leave no TODO behind\.\s+a\.txt:1/)
  assert.match(await rows('continued').innerText(), /Keep the code clean\..*failed with exit code 1.*2:bad/s)
  const output = rows('continued').getByRole('region')
  assert.ok(await output.evaluate((box) => box.scrollTop > 0), 'the output opens at its end')
  assert.match(await rows('verified').innerText(), /passed/)
  assert.equal(await app.page.getByText(/wrote files/i).count(), 0)
  await app.audit('guard-turn', rows('continued'))

  host.model.script((request) => request.sessionId !== lab.id && request.text.includes('Publish.'), [bash('git push')])
  await lab.send('Hand it over.', [toolCall('subagent', { description: 'task', prompt: 'Publish.' })])
  await rows('refused').getByText('Subagent').waitFor()
  await app.screenshot('guard-subagent')
  await app.setLocale('zh')
  await rows('mended').getByText('代理已修正 lint 要求它处理的问题。').waitFor()
  await rows('refused').getByRole('button', { name: '允许一次' }).waitFor()
  await app.setLocale('en')
})

test('stored rows open whole', async () => {
  const lines = fs
    .readFileSync(new URL('../formats/guard-rows-v1.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n')
  await app.newSession('shop')
  const chat = await app.submit('Hello.')
  await chat.idle()
  await chat.run(
    async (_, agent, records, { load }) => {
      const { appendPluginRecord } = await load('@deepseek-ai/dsh-session')
      for (const { type, data } of records) appendPluginRecord(agent.session, type, data)
    },
    lines.map((line) => JSON.parse(line)),
  )
  await rows('allowed').waitFor()
  assert.match(
    await rows('refused').first().innerText(),
    /Never drop a table\. Allowed once\s+db\/a\.sql:2 DROP TABLE a;/,
  )
  await press(rows('refused').last(), 'Allow once')
  await waitFor(() => chat.requests.at(-1).text.includes('- sql, at db/b.sql:2'))
  assert.deepEqual(app.errors, [])
})

test('a new rule is tried and backtested as it is typed, holds in the open chat, and loses no other edit', async () => {
  const { root: cwd, git } = repository(host.home, { 'src/a.js': 'start()\n' }, {})
  for (const line of ['alert(1)', 'two()', 'three()']) {
    fs.appendFileSync(`${cwd}/src/a.js`, `${line}\n`)
    git('add', '-A')
    git('commit', '-qm', `Add ${line}`)
  }
  await host.workspace(cwd, 'blog')
  await app.newSession('blog')
  const chat = await app.submit('Hello.')
  await app.openPluginsTab('Rules')
  await tab().getByText('No rules yet').waitFor()
  await button('New rule').click()
  await field('Name').fill('alerts')
  await field('Text for the model').fill('Use the toast.')
  await field('Files').fill('src/**')
  await dialog().getByRole('radio', { name: 'Write' }).click()
  await field('File to try').fill('src/b.js')
  await field('The file’s whole new text').fill('alert(2)')
  await verdict(dialog(), 'success', 'It would run.')
  await field('Forbidden lines').fill('alert(')
  await verdict(dialog(), 'warning', 'You would be asked first.')
  await field('Forbidden lines').fill(String.raw`alert\(`)
  await verdict(dialog(), 'danger', 'It would be refused.')
  await button('Run the backtest', dialog()).click()
  await dialog().getByRole('img', { name: '1 of the last 4 commits would have been refused' }).waitFor()
  await dialog().getByText('Add alert(1)').waitFor()
  await app.audit('rules-editor', dialog())
  await button('Save', dialog()).click()
  await closed()
  const file = `${cwd}/.dsh/rules/alerts.md`
  const saved = "---\nfiles: ['src/**']\nforbid: ['alert\\(']\n---\nUse the toast.\n"
  assert.equal(fs.readFileSync(file, 'utf8'), saved)
  const [, refused] = await chat.send('Go.', [write('src/b.js', 'alert(2)')])
  assert.match(refused.toolResults.at(-1).text, /Refused.*alerts/s)

  await button('alerts').click()
  await button('Edit .dsh/rules/alerts.md').click()
  await dialog().getByRole('combobox', { name: 'When it is broken' }).selectOption('Warn')
  assert.equal(await app.warnsOnLeaving(), true)
  fs.writeFileSync(file, saved.replace('toast', 'banner'))
  await button('Save', dialog()).click()
  await button('Load the new text', dialog()).click()
  await dialog().getByText('Use the banner.').waitFor()
  await dialog().getByRole('combobox', { name: 'When it is broken' }).selectOption('Ask me')
  await dialog().getByRole('radio', { name: 'Whole file' }).click()
  const changed = saved.replace('---\nUse the toast', 'action: ask\n---\nUse the banner')
  assert.equal(await field('Whole file').inputValue(), changed)
  fs.rmSync(file)
  await button('Save', dialog()).click()
  await button('Save mine anyway', dialog()).click()
  await closed()
  assert.equal(fs.readFileSync(file, 'utf8'), changed)

  await button('Recipes').click()
  await button('Add git-safety', dialog()).click()
  await dialog().getByText('Added', { exact: true }).waitFor()
  await app.page.keyboard.press('Escape')
  await button('git-safety').waitFor()
  await button('Delete alerts').click()
  await button('Delete', dialog()).click()
  await button('alerts').waitFor({ state: 'detached' })
  assert.deepEqual([fs.readdirSync(`${cwd}/.dsh/rules`), app.errors], [['git-safety.md'], []])
})

test('with 1,000 rules the tab searches, sorts and switches, and its rows add up to the total', async () => {
  const header = (index) => (index % 10 ? `---\nfiles: [src/${index}/**]\nforbid: word${index}x\n---\n` : '')
  const rule = (index) => [
    `.dsh/rules/r${index}.md`,
    `${header(index)}Rule ${index}.${index === 500 ? ' Long.'.repeat(99) : ''}`,
  ]
  await host.workspace(host.project(Object.fromEntries(Array.from({ length: 1000 }, (_, index) => rule(index)))), 'big')
  await tab().getByRole('combobox', { name: 'Scope' }).selectOption({ label: 'big' })
  await tab().getByText('1,000 of 1,000').waitFor()
  const names = () => tab().locator('tbody th [aria-expanded]').allInnerTexts()
  async function assertSum() {
    const cells = await tab().locator('td[data-column=tokens]').allTextContents()
    const figures = cells.map((text) => Number(text.replace(/\D/g, '')))
    const total = figures.pop()
    assert.ok(total > 0 && figures.reduce((sum, figure) => sum + figure) === total, cells.join(' '))
  }
  await button('Tokens', tab().locator('thead')).click()
  assert.equal((await names())[0], 'r500')
  await assertSum()
  await tab().locator('tfoot').getByText('Show all 1,000').click()
  assert.equal((await names()).length, 1000)
  await assertSum()

  await tab().locator('[type=search]').fill('word777x')
  assert.deepEqual(await names(), ['r777'])
  await tab().getByRole('switch').click()
  await tab().getByText('999 of 1,000').waitFor()
  await assertSum()
  assert.deepEqual(app.errors, [])
})
