// With dsh in Chinese, the user reads no English sentence of ours, and the model reads the same as in English.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { bash, hooksJson, write } from '../support/hooks.js'
import { toolCall, waitFor } from '../support/index.js'

const FILES = {
  '风格.md': '缩进用制表符。',
  '.claude/rules/sql.md': "---\npaths: ['db/**']\nforbid: ['DROP']\naction: ask\n---\nNever.",
  '.claude/rules/git.md': "---\npaths: ['git/**']\nforbidCommands: ['(']\n---\nNever.",
}
const HOME_FILES = {
  '.dsh/commands/broken.md': '---\ndescription: 未闭合\n',
  '.dsh/skills/broken/SKILL.md': '---\nname: broken\n---\n',
  '.dsh/mcp.json': JSON.stringify({ mcpServers: { gone: { command: 'no-such-server' } } }),
  '.dsh/hooks.json': hooksJson({
    PreToolUse: { matcher: 'Read', command: 'kill -9 $$' },
    PostToolUse: { matcher: '(', command: 'true' },
    Stop: { command: 'false' },
  }),
}
const ENTRIES = [
  { path: '风格.md', mode: 'system' },
  { path: 'typo.md', mode: 'everyRound' },
]
/** The first try is held, so that the rule arrives. The second one asks. */
const GUARDED_WRITE = [write('db/a.sql', 'DROP'), write('db/a.sql', 'DROP')]
const CHINESE = /\p{Script=Han}/u
/** Code, a command to type, a library's own words where we quote them, and a product's name. */
const NEVER_TRANSLATED = /`[^`]*`|\/(env|project)[ a-z=|[\]-]*|\[[^\]]*\|[^\]]*\]|原文：“[^”]*”|Claude Code/g
const ENGLISH = /(?<![\w./-])[A-Za-z][a-z']*(,? [A-Za-z][a-z']*)+(?![\w./-]\w)/g

function assertChinese(text) {
  assert.match(text, CHINESE)
  assert.deepEqual(text.replaceAll(NEVER_TRANSLATED, '。').match(ENGLISH) ?? [], [], text)
}

let host, app, page, project
before(async () => {
  host = await startBrowserHost({
    config: { 'prompt-file-injector': { entries: ENTRIES, projectRules: true } },
    homeFiles: HOME_FILES,
  })
  project = host.project(FILES)
  await host.workspace(project, '商店')
  // No language is chosen in dsh's settings, so only the browser knows it.
  app = await openApp(host, { locale: 'zh' })
  page = app.page
  await app.newSession('商店')
})
after(async () => {
  await app?.close()
  await host?.stop()
})

test('the menu and the answers of the commands are Chinese', async () => {
  await app.composer.fill('/inj')
  await page.getByText('查看哪些文件已发给此会话').waitFor()
  await app.command('/injected')
  await app.dock.getByText('预计下一条消息').waitFor()
  assertChinese(await app.dock.innerText())
  await app.dock.getByText(project).first().waitFor({ state: 'detached' })
  await app.audit('chinese-injected', app.dock)

  const session = await host.session({ cwd: project })
  const lines = ['/injected sql', '/injected db/a.sql', '/commands', '/broken', '/hooks', '/mcp', '/project']
  for (const line of [...lines, '/project x', '/env', '/env help', '/env python=none', '/env x']) {
    assertChinese((await session.command(line)).text)
  }
  const outsideGit = await host.session({ cwd: host.project({}, { git: false }) })
  assertChinese((await outsideGit.command('/plan-commits')).text)
  const menu = await session.run((ctx, agent) => ctx.get('commands').list(agent))
  const ours = menu.filter(({ name }) => /^(injected|commands|broken|hooks|mcp|project|env|plan-commits)$/.test(name))
  assert.equal(ours.length, 8)
  for (const { description, input } of ours) assertChinese(`${description}。${input?.hint ?? ''}`)
})

test('an approval, a question and the notices are Chinese', async () => {
  const session = await app.submit('写入。', [...GUARDED_WRITE, '好。'])
  const approval = page.getByText(/有规则要求这次调用须经你批准/)
  assertChinese(await approval.innerText())
  await app.screenshot('chinese-approval')
  await page.getByRole('button', { name: '拒绝' }).click()
  await session.idle()

  await session.command('/permission danger-full-access')
  const asking = session.send('运行。', [bash('ls'), '好。'])
  assertChinese(
    await page
      .getByText(/无法执行 .* 中的守卫/)
      .first()
      .innerText(),
  )
  await page.getByText('在本对话中跳过这项检查并继续').waitFor()
  await app.screenshot('chinese-question')
  await page.getByText('拒绝这次调用').click()
  await page.getByRole('button', { name: '提交', exact: true }).click()
  await asking

  await page.getByText('Stop 钩子 false').first().waitFor()
  await page
    .getByText(/MCP 服务器“gone”不可用/)
    .first()
    .waitFor()
  await app.screenshot('chinese-notices')
  const rows = (await session.events('command/done')).map(({ data }) => data.text)
  for (const text of rows.filter((row) => !row.includes('danger-full-access'))) assertChinese(text)
})

/** A turn full of refusals and errors, whose reasons the user is told too. Every question is answered with no. */
async function turnWithRefusals() {
  const session = await host.session({ cwd: project, permission: 'danger-full-access' })
  await session.run((ctx, agent) => {
    agent.asked = []
    const refuse = async (request, next) => {
      if (request.agent !== agent) return next()
      const [{ id, question, options }] = request.questions
      agent.asked.push(question)
      return { answers: [{ id, selected: [options[0].label] }] }
    }
    ctx.on('user-questions/request', refuse, { prepend: true })
  })
  const requests = await session.send('Go.', [
    ...GUARDED_WRITE,
    bash('ls'),
    toolCall('read', { file_path: 'a.md' }),
    toolCall('session_env', { action: 'set', slot: 'python', name: 'none' }),
    'Done.',
  ])
  const { system, texts, toolResults } = requests.at(-1)
  const sources = (await session.events('user/message')).map(({ data }) => data.source)
  return {
    asked: await session.run((_, agent) => agent.asked),
    model: {
      system,
      results: toolResults.map(({ text }) => text),
      texts: texts.filter((text) => /<(pfi|hook)-/.test(text)),
    },
    stored: sources.filter(({ kind }) => kind.startsWith('prompt-file-injector')),
  }
}

test('the language changes nothing that the model reads or that is stored for it', async () => {
  const chinese = await turnWithRefusals()
  await app.setLocale('en')
  const english = await turnWithRefusals()
  await app.setLocale('zh')

  assert.equal(chinese.asked.length, 3)
  chinese.asked.forEach(assertChinese)
  for (const question of english.asked) assert.doesNotMatch(question, CHINESE)
  assert.deepEqual(chinese.model, english.model)
  assert.match(chinese.model.results.at(-1), /none/)
  assert.doesNotMatch(chinese.model.results.join(), CHINESE)
  assert.notDeepEqual(chinese.stored, [])
  assert.deepEqual(chinese.stored, english.stored)
})

test('the pages say in Chinese what is wrong with a file', async () => {
  for (const name of ['mcp.json', 'hooks.json']) fs.writeFileSync(path.join(host.home.dshHome, name), '{"a" 1}')
  const panel = page.getByRole('tabpanel')
  for (const [tab, problem] of [
    ['MCP', '缺少冒号'],
    ['钩子', '缺少冒号'],
    ['命令', '缺少结束的'],
    ['技能', 'description'],
    ['项目', '缺少冒号'],
  ]) {
    await app.openPluginsTab(tab)
    // A row of a long list has no `innerText` until the browser has laid it out.
    assertChinese(await panel.getByText(problem).first().textContent())
  }
  await app.openPluginsTab('规则')
  await panel.locator('[data-status=broken] [aria-expanded]').first().click()
  assertChinese(await panel.getByText('写法有误（原文：“unclosed group”）').first().textContent())
  assert.deepEqual(app.errors, [])
})

test('an outage is told in Chinese, and refuses a guarded call in English', async () => {
  const session = await host.session({ cwd: project })
  await session.send('Go.')
  const { pid } = await host.call('sidecar/health')
  await host.run((_, missing) => void (process.env.DSH_SIDECAR = missing), path.join(project, 'gone'))
  process.kill(pid, 'SIGKILL')
  await waitFor(async () => !(await host.call('sidecar/health')).ok)
  await host.run((ctx, _, { state }) => {
    const refuse = async ({ displayReason }) => ((state.shown = displayReason.zh), 'rejected')
    ctx.on('approval/request', refuse, { prepend: true })
  })
  const requests = await session.send('Go.', [write('db/a.sql'), 'Done.'])
  assert.match(requests[1].toolResults[0].text, /could not be (run|checked)\. The sidecar .* could not be started/)
  assertChinese(await host.run((_, __, { state }) => state.shown))
  assertChinese((await session.command('/injected')).text)
  for (const { data } of await session.events('command/done')) assertChinese(data.text)
  const { result } = await (await host.post({ method: 'sidecar/health', language: 'zh' })).json()
  assertChinese(result.problem)
})
