import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { toolCall, waitFor, writeFiles } from '../support/index.js'
import { lines, repository } from '../support/repository.js'
import { draftFromCorrection } from './draft.js'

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

/** Starts a session in a new repository with three files to commit, one a commit. */
async function planThree(name, ...moreReplies) {
  const three = repository(host.home, { a: '0\n' }, { a: 'a\n', b: 'b\n', c: 'c\n' })
  await host.workspace(three.root, name)
  const commits = ['a', 'b', 'c'].map((file) => ({ message: `Write ${file}`, paths: [file] }))
  const known = new Set(host.model.requests.map((request) => request.sessionId))
  host.model.script(
    (request) => isCommitSession(request) && !known.has(request.sessionId),
    [tool('publish_plan', { commits }), tool('request_approval', { revision: 1 }), ...moreReplies],
  )
  await app.newSession(name)
  await button('Plan commits').click()
  await panel().waitFor()
  return three
}
const panel = () => page.locator('[data-plan-review-key]')

test('an edited body outlives Request changes, and a hook cannot commit an excluded .env', async () => {
  const three = await planThree('replan', 'What to change?')
  writeFiles(three.root, { '.env': 'K=hunter2\n' })
  three.hook('pre-commit', 'git add .env')
  await button('Edit the message of commit 2').press('Enter')
  await page.getByRole('textbox', { name: 'Commit message' }).fill('Add b\n\nMy own reason.')
  await button('Save and review').press('Enter')
  await panel()
    .getByText(/Revision 2/)
    .waitFor()
  await button('Request changes').click()
  await page.getByText('What to change?').last().waitFor()
  const { sessionId } = host.model.steps().at(-1)
  assert.match(host.model.steps().at(-1).toolResults.at(-1).text, /My own reason/)

  const commits = [
    { message: 'Write a and c', paths: ['a', 'c'] },
    { message: 'Add b', paths: ['b'] },
  ]
  const again = (await host.resume(sessionId)).send('Put a and c together.', [
    tool('publish_plan', { commits, excluded: [{ paths: ['.env'], reason: 'A secret.' }] }),
    tool('request_approval', { revision: 3 }),
    tool('execute_plan', { revision: 3 }),
  ])
  await panel()
    .getByText(/Revision 3/)
    .waitFor()
  await button('Approve').click()
  await again
  assert.equal(three.git('log', '-1', '--format=%B').trim(), 'Add b\n\nMy own reason.')
  assert.equal(three.git('ls-tree', '--name-only', 'HEAD'), 'a\nb\nc\n')
  assert.equal(three.git('status', '--porcelain'), '?? .env\n')
  await lastCard().getByText('A hook staged what the plan leaves uncommitted').waitFor()
  await app.screenshot('commit-kept-out')
  await button('Collapse right sidebar').click()
})

test('a message is edited during the review, and a formatter stops the run only once', async () => {
  const three = await planThree('format', tool('execute_plan', { revision: 2 }), 'A hook changed the first commit.')
  three.hook('pre-commit', 'for f in $(git diff --cached --name-only); do echo tidy >> $f; git add $f; done')
  three.hook('commit-msg', 'grep -q "Write c" "$1" || exit 0; echo "T-1 Write c" > "$1"')
  const requestsBefore = host.model.steps().length
  await button('Edit the message of commit 2').press('Enter')
  await page.getByRole('textbox', { name: 'Commit message' }).fill('Add b')
  await app.audit('commit-edit', page.getByRole('dialog'))
  await button('Save and review').press('Enter')
  await panel()
    .getByText(/Revision 2/)
    .waitFor()
  assert.equal(host.model.steps().length, requestsBefore)
  await app.screenshot('commit-review-edited')
  await button('Approve').click()

  const card = lastCard()
  await card.getByText('Stopped after a hook’s changes').waitFor()
  await card.getByText('+tidy').waitFor()
  await button('Collapse right sidebar').click()
  await app.audit('commit-formatter', page.locator('[data-turn-tail] .pfi-commit-card'))
  const requestsAtStop = host.model.steps().length
  await button('Go on with 2 commits', card).press('Enter')
  await panel()
    .getByText(/also accepts what hooks change/)
    .waitFor()
  await button('Approve').click()
  await card.getByText('Committed', { exact: true }).waitFor()
  assert.deepEqual(three.subjects(), ['Start', 'Write a', 'Add b', 'T-1 Write c'])
  assert.equal(three.git('status', '--porcelain'), '')
  assert.equal(host.model.steps().length, requestsAtStop)
  await card.getByText('2. T-1 Write c').waitFor()
  await button('Earlier revisions made 1 commit', card).click()
  await card.getByText('Write a').waitFor()
  assert.deepEqual(app.errors, [])
})

test('a plan that was approved but not run says so, is reviewed again, and is declined', async () => {
  const three = await planThree('decline', 'I forgot to run it.')
  await button('Approve').click()
  await lastCard().getByText('Approved, but not run').waitFor()
  // A run that is refused says so on the card, and only until the next try.
  writeFiles(three.root, { '.git/index.lock': '' })
  await button('Review and commit', lastCard()).click()
  await button('Approve').click()
  await lastCard()
    .getByRole('alert')
    .getByText(/^\.git.index\.lock exists/)
    .waitFor()
  fs.rmSync(path.join(three.root, '.git/index.lock'))
  await button('Review and commit', lastCard()).click()
  await button('Decline', panel()).press('Enter')
  await lastCard().getByText('Declined', { exact: true }).waitFor()
  await panel().waitFor({ state: 'detached' })
  assert.equal(await page.getByText('index.lock').count(), 0)
  assert.deepEqual(three.subjects(), ['Start'])
  assert.deepEqual(app.errors, [])
})

test('the command opens a session in the language of the page, and a failure shows on the card', async () => {
  writeFiles(repo.root, { 'src/a.txt': lines(2, 9, 25) })
  const lint = 'seq 60; echo error: no logs, please; seq 60; exit 1'
  repo.hook('pre-commit', `git diff --cached --name-only | grep -q log || exit 0; ${lint}`)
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
  const output = card.getByRole('region').filter({ hasText: 'no logs, please' })
  const middle = await output.evaluate((box) => (box.scrollTop + box.clientHeight / 2) / box.scrollHeight)
  assert.equal(middle.toFixed(1), '0.5')
  await card.getByText('未提交', { exact: true }).waitFor()
  await button(/^1 个文件/, card)
    .first()
    .click()
  await card.getByText('+edit 9').waitFor()
  await app.screenshot('commit-failed-zh-dark')
  assert.equal(repo.subjects().at(-1), '更新第九行')
  assert.equal(host.model.steps().at(-1).count('分成两个'), 1)

  // The card follows what is done in another window.
  await button('拒绝', card).waitFor()
  await host.call('commit/decline', { sessionId: await app.openSessionId() })
  await card.getByText('其余提交已拒绝').waitFor()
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
  await app.setLocale('en')
  await app.audit('commit-settings', page.locator('.pfi-commit-settings'))
  assert.deepEqual(app.errors, [])
})

test('a correction becomes a draft, which is narrowed, approved, and holds in the open chat', async () => {
  await draftFromCorrection(host, app)

  // The cards follow what is done in another window.
  const sessionId = await app.openSessionId()
  const { digest, text } = (await host.call('draft/list', { sessionId })).cards.find(
    ({ state }) => state === 'declined',
  )
  await host.call('draft/decide', { sessionId, digest, decision: { kind: 'revise', text } })
  await button('Reopen').waitFor({ state: 'detached' })
})
