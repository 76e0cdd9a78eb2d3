import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { toolCall } from '../support/index.js'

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
  '.dsh/rules/migrate.md': '---\nfiles: [schema.prisma]\nrequires: [migrations/**, seeds/**]\n---\nMigrate.',
  '.dsh/rules/vendor.md': '---\nfiles: [vendor/**]\nreadOnly: true\naction: warn\n---\nLeave it.',
}

let host, app
before(async () => {
  host = await startBrowserHost({ config: { 'prompt-file-injector': { projectRules: true } } })
  await host.workspace(host.project(FILES), 'shop')
  app = await openApp(host)
})
after(async () => {
  await app?.close()
  await host?.stop()
})

test('the conversation shows a refusal with its rule', async () => {
  await app.newSession('shop')
  await app.send('Drop it.', [toolCall('write', { file_path: 'db/a.sql', content: 'DROP TABLE t;' }), 'I may not.'])
  await app.page.getByText('The guard in .claude/rules/sql.md refused a call of write').first().waitFor()
  await app.screenshot('guard-refusal')
})

test('the page lists the guards, and tries a line or a command from the keyboard', async () => {
  await app.openPluginPage()
  const section = app.page.locator('.pfi-section:has(.pfi-guards)')
  await section.getByText('<img src=x onerror=').waitFor()
  await section.getByText('Not run until you trust it').waitFor()
  await section.getByText('Cannot be evaluated').waitFor()

  const verdicts = section.getByRole('status')
  const sample = section.getByRole('textbox', { name: 'Try a line or a command' })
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
