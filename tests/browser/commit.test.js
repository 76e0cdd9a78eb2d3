import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { toolCall, waitFor, writeFiles } from '../support/index.js'
import { lines, repository } from '../support/repository.js'

const tool = (name, input) => toolCall(`commit_agent_${name}`, input)
const isCommitSession = (request) => request.sessionId.startsWith('session-git-commit-')

let host, app, page, repo
before(async () => {
  host = await startBrowserHost()
  const pending = { 'src/a.txt': lines(2, 25), 'b.html': '<img src=x onerror=alert(1)>\n', '.env': 'K=hunter2\n' }
  repo = repository(host.home, { 'src/a.txt': lines() }, { ...pending, 'scratch.log': 'x' })
  await host.workspace(repo.root, 'demo')
  app = await openApp(host)
  page = app.page
})
after(async () => {
  await app?.close()
  await host?.stop()
})

const button = (name, within = page) => within.getByRole('button', { name, exact: typeof name === 'string' })
const lastCard = (name = 'Commit plan') => page.locator('[data-turn-tail]').getByRole('group', { name })

test('from the button through a refusal and an approval to the outcome', async () => {
  const plan = (subject) =>
    tool('publish_plan', {
      commits: [
        { message: `${subject}\n\nBoth lines were out of date.`, paths: ['src'], rationale: 'One [small] fix (a_b).' },
        { message: 'Add the <b>page</b>', paths: ['b.html', '.env'] },
      ],
      excluded: [{ paths: ['scratch.log'], reason: 'A scratch file.' }],
    })
  host.model.script(isCommitSession, [plan('Fix lines'), tool('request_approval', { revision: 1 }), 'What to change?'])
  await app.newSession('demo')
  await button('Plan commits').waitFor()
  await app.screenshot('commit-button')
  await button('Plan commits').click()
  await page.getByText('Warning: this commits files that look like secrets: .env.').first().waitFor()
  await page.getByText('One [small] fix (a_b).').first().waitFor()
  await page.getByText('+edit 25').waitFor()
  await app.screenshot('commit-review')
  await button('Request changes').click()
  await lastCard().getByText('Changes requested').waitFor()
  assert.deepEqual(repo.subjects(), ['Start'])

  const revision = { revision: 2 }
  await app.submit('Reword it', [
    plan('Update two lines'),
    tool('request_approval', revision),
    tool('execute_plan', revision),
    'Both commits are made.',
  ])
  await button('Approve').click()
  const card = lastCard()
  await card.getByText('Committed', { exact: true }).waitFor()
  assert.deepEqual(repo.subjects(), ['Start', 'Update two lines', 'Add the <b>page</b>'])
  await card.getByText(repo.git('rev-parse', 'HEAD').slice(0, 10)).waitFor()
  await button(/^2 files/, card).click()
  await card.getByText('+<img src=x onerror=alert(1)>').waitFor()
  await card.getByText('its content is not shown').waitFor()
  await button(/^Left uncommitted/, card).click()
  await card.getByText('A scratch file.').waitFor()
  assert.doesNotMatch(await page.content(), /hunter2/)
  await app.screenshot('commit-done')
  assert.deepEqual(app.errors, [])
})

test('the command opens a session in the language of the page, and a failure shows on the card', async () => {
  writeFiles(repo.root, { 'src/a.txt': lines(2, 9, 25) })
  repo.hook('pre-commit', 'git diff --cached --name-only | grep -q log || exit 0; echo no logs, please; exit 1')
  const commits = [
    { message: '更新第九行', paths: ['src'] },
    { message: 'Add the log', paths: ['.'] },
  ]
  const revision = { revision: 1 }
  const replies = [
    tool('publish_plan', { commits }),
    tool('request_approval', revision),
    tool('execute_plan', revision),
  ]
  await app.newSession('demo')
  await app.setLocale('zh')
  await app.setTheme('dark')
  host.model.script(isCommitSession, replies)
  await app.composer.fill('/plan-commits 分成两个')
  await button('发送消息').click()
  await page.getByText('在 main 上创建 2 个提交').first().waitFor()
  await page.locator('[data-plan-review-key]').getByRole('button').last().click()
  const card = lastCard('提交计划')
  await card.getByText(/no logs, please/).waitFor()
  await card.getByText('未提交', { exact: true }).waitFor()
  await button(/^1 个文件/, card)
    .first()
    .click()
  await card.getByText('+edit 9').waitFor()
  await app.screenshot('commit-failed-zh-dark')
  assert.equal(repo.subjects().at(-1), '更新第九行')
  assert.equal(host.model.steps().at(-1).count('分成两个'), 1)
})

test('the row has a settings page', async () => {
  await app.openPluginPage()
  await button(/提交助手/)
    .first()
    .click()
  await page.getByRole('combobox', { name: '语言' }).selectOption('en')
  await waitFor(() => /promptLanguage"?: "?en/.test(host.storedSettings))
  await page.getByRole('textbox', { name: '模型' }).fill('deepseek-v4-pro')
  await page.keyboard.press('Enter')
  await waitFor(() => host.storedSettings.includes('deepseek-v4-pro'))
  await app.screenshot('commit-settings-zh-dark')
  assert.deepEqual(app.errors, [])
})
