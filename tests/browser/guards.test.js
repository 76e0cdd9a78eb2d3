import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { bash, exists, write } from '../support/guards.js'
import { SIDECAR, toolCall, waitFor } from '../support/index.js'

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

test('the page lists the guards, and tries a line or a command from the keyboard', async () => {
  await app.openPluginPage()
  const section = app.page.locator('.pfi-section:has(.pfi-guards)')
  await section.getByText('<img src=x onerror=').waitFor()
  await section.getByText('Not run until you trust it').waitFor()
  await section.getByText('Cannot be evaluated').waitFor()

  const verdicts = section.getByRole('status')
  const sample = section.getByRole('textbox', { name: 'Try a line or a command' })
  await sample.fill('console .log(1)')
  await verdicts.getByText(/Refuses.*rule \.dsh\/rules\/log\.md/).waitFor()
  await sample.fill('drop table t')
  await verdicts.getByText(/Refuses.*rule \.claude\/rules\/sql\.md/).waitFor()
  await sample.press('Tab')
  await app.page.keyboard.type('notes.md')
  await verdicts.getByText('No guard matches this.').waitFor()
  await sample.fill('touch vendor/a; sudo git push --force')
  await verdicts.getByText(/Asks.*git push --force/).waitFor()
  await verdicts.getByText(/Warns.*vendor\/a/).waitFor()
  for (const [name, value] of [
    ['Changed only by', 'pnpm'],
    ['Except', '-g'],
    ['Forbidden code', 'console.log($$$)'],
    ['Must change too', 'migrations/** seeds/**'],
  ]) {
    await section.locator(`dt:text-is("${name}") + dd`).getByText(value).waitFor()
  }
  await sample.fill('npm i left-pad')
  await section.getByRole('textbox', { name: 'In this file (optional)' }).fill('schema.prisma')
  await verdicts.getByText(/Refuses.*npm install\|i/).waitFor()
  await verdicts.getByText(/Refuses.*requires a change/).waitFor()
  await section.scrollIntoViewIfNeeded()
  await app.audit('guards', section)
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
    bash("printf 'bad\\nbad\\n' > a.py"),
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
