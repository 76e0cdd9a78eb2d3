import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { openApp, startBrowserHost } from '../support/browser.js'
import { toolCall, waitFor, writeFiles } from '../support/index.js'
import { CARELESS_SERVER, STDIO_SERVER, startHttpServer } from '../support/mcp-server.js'

const TOKEN = 'token-3f9a1c77'
const skill = (name, description = `About ${name}`) => `---\nname: ${name}\ndescription: ${description}\n---\n\nBody.\n`

let host, app, page, remote, workspace
/** The bodies of our route's answers. */
const answers = []

const button = (name) => page.getByRole('button', { name, exact: true })
const field = (name) => page.getByRole('textbox', { name, exact: true })
const toggle = (name, checked) => page.getByRole('switch', { name, exact: true, checked })
const row = (name) => page.getByRole('listitem').filter({ has: page.getByText(name, { exact: true }) })
const dialog = () => page.getByRole('dialog').last()
const read = (name) => fs.readFileSync(path.join(workspace.path, name), 'utf8')

async function submit(label) {
  await dialog().getByRole('button', { name: label, exact: true }).click()
  await page.getByRole('dialog').waitFor({ state: 'detached' })
}

async function flip(name, to) {
  await toggle(name).click()
  await toggle(name, to).waitFor()
}

async function openTab(label) {
  await app.openPluginsTab(label)
  await page.getByRole('combobox', { name: 'Scope' }).selectOption(workspace.id)
}

before(async () => {
  remote = await startHttpServer({ token: TOKEN })
  host = await startBrowserHost({ homeFiles: { '.dsh/skills/review/SKILL.md': skill('review'), 'notes.md': 'Mine.' } })
  const project = host.project({
    'AGENTS.md': 'Use tabs.\n',
    '.agents/skills/review/SKILL.md': skill('review', 'Reviews a diff. <b>Not bold</b>'),
    '.agents/skills/draft/SKILL.md': 'No header.\n',
  })
  fs.symlinkSync(path.join(host.home.path, 'notes.md'), path.join(project, 'CLAUDE.md'))
  workspace = await host.workspace(project, 'demo')
  app = await openApp(host)
  page = app.page
  page.on('response', (response) => {
    if (response.url().endsWith('prompt-file-injector/call')) answers.push(response.text().catch(() => ''))
  })
})
after(async () => {
  await app?.close()
  await Promise.all([host?.stop(), remote?.kill()])
})

test('servers that are added on the MCP tab are called by the model, and their secrets stay behind', async () => {
  await app.openPluginsTab('MCP')
  await button('Add server').click()
  await field('Name').fill('local')
  await field('Command').fill(STDIO_SERVER.command)
  await field('Arguments').fill(`${STDIO_SERVER.args[0]} \n\n`)
  await button('Add variable').click()
  await field('Name 1').fill('GREETING')
  await field('Value of GREETING').fill(TOKEN)
  await app.screenshot('mcp-add')
  await submit('Save')

  await button('Paste JSON').click()
  const headers = `{ "Authorization": "Bearer ${TOKEN}" }`
  await field('JSON').fill(`"remote": { "url": "${remote.url}", "headers": ${headers} }, // two
    "legacy": { "type": "sse", "url": "${remote.url}" },`)
  await submit('Add')
  await row('legacy').getByText('cannot use the SSE transport').waitFor()
  for (const name of ['local', 'remote']) await row(name).getByText('Connected · 3 tools').waitFor()

  await button('Edit local').click()
  assert.equal(await field('Value of GREETING').inputValue(), '')
  await field('Name').fill('mine')
  await submit('Save')
  await button('Details of mine').click()
  await flip('Enable pid', false)
  await row('mine').getByText('Connected · 2 of 3 tools').waitFor()
  await app.screenshot('mcp')

  const session = await host.session({ workspace })
  const requests = await session.send('go', [
    toolCall('mcp__mine__greet', {}),
    toolCall('mcp__remote__pid', {}),
    'Done.',
  ])
  assert.ok(!requests[0].toolNames.includes('mcp__mine__pid'))
  const results = requests[2].toolResults.map(({ text }) => text)
  assert.deepEqual(results, [`greeting of ${TOKEN.length}`, String(process.pid)])

  await remote.kill()
  await button('Refresh').click()
  await row('remote').getByText('ECONNREFUSED').waitFor()
  remote = await startHttpServer({ token: TOKEN, port: remote.port })
  await button('Reconnect remote').click()
  await row('remote').getByText('Connected').waitFor()
  await button('Remove legacy').click()
  await submit('Remove')
  await row('legacy').waitFor({ state: 'detached' })
  assert.match((await Promise.all(answers)).join(), /GREETING/)
  assert.ok(!(await Promise.all(answers)).join().includes(TOKEN))
})

test('replacing a server or changing its type loses nothing, and a failure is readable', async () => {
  const stored = () => JSON.parse(fs.readFileSync(path.join(host.home.dshHome, 'mcp.json'), 'utf8')).mcpServers
  await button('Paste JSON').click()
  const crash = `sh -c 'printf "Traceback:\\n  \\033[31mno module\\033[0m $0\\n" >&2; exit 1'`
  const mine = { ...STDIO_SERVER, env: { GREETING: 'YOUR_TOKEN' } }
  await field('JSON').fill(JSON.stringify({ mine, crashing: { command: crash, args: ['named-x'] } }))
  await dialog().getByRole('button', { name: 'Add', exact: true }).click()
  await dialog().getByText('the pasted value of GREETING differs').waitFor()
  await app.audit('mcp-paste', dialog())
  await submit('Replace')
  assert.deepEqual(stored().mine, { ...STDIO_SERVER, env: { GREETING: TOKEN }, disabledTools: ['pid'] })
  await row('crashing').getByRole('alert').getByText('the command ended (exit status: 1)').waitFor()
  assert.equal(await row('crashing').getByRole('region').innerText(), 'Traceback:\n  no module named-x')
  const starting = { command: 'sh', args: ['-c', 'echo Downloading >&2; cat > /dev/null'], startupWaitMs: 0 }
  await host.call('mcp/paste', { text: JSON.stringify({ starting, fragile: CARELESS_SERVER }) })
  await row('starting').getByRole('region').getByText('Downloading').waitFor()
  await (await host.session({ workspace })).send('go', [toolCall('mcp__fragile__die', {})])
  await row('fragile').getByText('It stopped, and was started again').waitFor()
  await row('fragile').getByRole('region').getByText('out of memory').waitFor()
  await app.audit('mcp-tab', page.getByRole('tabpanel'))
  for (const name of ['starting', 'fragile']) await host.call('mcp/remove', { name })

  await button('Edit remote').click()
  await dialog().getByRole('radio', { name: 'Local command' }).check()
  await dialog().getByText('Authorization will stay in the file').waitFor()
  await field('Command').fill('true')
  await button('Add variable').click()
  await field('Name 1').fill('KEY')
  await field('Value of KEY').fill('typed')
  assert.equal(await field('Value of KEY').getAttribute('type'), 'password')
  await app.audit('mcp-edit', dialog())
  await submit('Save')
  await button('Edit remote').click()
  await dialog().getByRole('radio', { name: 'Remote URL' }).check()
  assert.equal(await field('URL').inputValue(), remote.url)
  await submit('Save')
  await row('remote').getByText('Connected').waitFor()
  assert.equal(stored().remote.command, 'true')
})

test('a key keeps its line breaks, and stays in the arguments when its server is replaced', async () => {
  const stored = () => JSON.parse(fs.readFileSync(path.join(host.home.dshHome, 'mcp.json'), 'utf8')).mcpServers.keyed
  const pem = '-----BEGIN TEST KEY-----\nAAAA\nBBBB\n-----END TEST KEY-----\n'
  const keyed = { command: 'true', args: ['--api-key', TOKEN, pem], cwd: '~', disabled: true }
  await host.call('mcp/paste', { text: JSON.stringify({ keyed }) })
  await button('Edit keyed').click()
  await field('Arguments').fill(`${await field('Arguments').inputValue()}\n--more`)
  await page.context().grantPermissions(['clipboard-write'])
  for (const [index, [name, text]] of Object.entries({ PEM: pem, ONE: 'line\n' }).entries()) {
    await button('Add variable').click()
    await field(`Name ${index + 1}`).fill(name)
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text)
    await field(`Value of ${name}`).press('ControlOrMeta+v')
  }
  await app.audit('mcp-key', dialog())
  await submit('Save')
  const saved = { ...keyed, args: [...keyed.args, '--more'], env: { PEM: pem, ONE: 'line' } }
  assert.deepEqual(stored(), saved)

  await button('Paste JSON').click()
  await field('JSON').fill(
    JSON.stringify({ keyed: { command: 'true', args: ['--api-key', 'YOUR_KEY', pem, '--new'] } }),
  )
  await dialog().getByRole('button', { name: 'Add', exact: true }).click()
  await submit('Replace')
  assert.deepEqual(stored(), { ...saved, args: [...keyed.args, '--new'] })
  await host.call('mcp/remove', { name: 'keyed' })
})

test('a workspace’s servers show their origin, and are switched without an edit of their file', async () => {
  const servers = JSON.stringify({ mcpServers: { team: STDIO_SERVER, mine: STDIO_SERVER } })
  writeFiles(workspace.path, { '.cursor/mcp.json': servers })
  await host.call('mcp/remove', { name: 'crashing' })
  const choose = (action) => host.call('project/choose', { workspaceId: workspace.id, choice: { action } })
  await choose('use')
  await openTab('MCP')
  await row('team').getByText('Project · Cursor').waitFor()
  await row('team').getByText('Not trusted', { exact: true }).waitFor()
  await row('mine').getByText('mcp.json is used in its place').waitFor()
  await choose('trust')
  await button('Reconnect team').click()
  await row('team').getByText('Connected · 3 tools').waitFor()
  await app.audit('mcp-workspace', page.getByRole('tabpanel'))
  await flip('Enable team', false)
  await row('team').getByText('switched off for this project').waitFor()
  assert.equal(read('.cursor/mcp.json'), servers)
  await choose('forget')
  fs.rmSync(path.join(workspace.path, '.cursor'), { recursive: true })
})

test('a skill that is created on the Skills tab reaches the model, and leaves when switched off', async () => {
  await openTab('Skills')
  await page.getByText('Shadowed by: Project (.agents)').waitFor()
  await page.getByText('<b>Not bold</b>').waitFor()
  await row('draft').getByText('missing YAML frontmatter').waitFor()
  await button('New skill').click()
  await field('Name').fill('ship')
  await field('Description').fill('Ships a release')
  await field('Instructions').fill('Tag it.')
  await app.screenshot('skills-new')
  await submit('Save')
  const session = await host.session({ workspace })
  assert.match((await session.send('hello'))[0].text, /`ship`: Ships a release/)

  await button('Details of ship').click()
  await flip('You can invoke', false)
  await page.getByRole('region', { name: 'Content' }).getByText('user-invocable: false').waitFor()
  await app.screenshot('skills')
  await flip('Enable ship', false)
  const catalog = (await session.send('again'))[0].newTexts.join()
  assert.deepEqual([catalog.includes('`review`'), catalog.includes('`ship`')], [true, false])

  await button('Edit draft').click()
  await field('Content').fill(skill('Draft'))
  await button('Save').click()
  await dialog().getByText('invalid skill name "Draft"').waitFor()
  assert.equal(read('.agents/skills/draft/SKILL.md'), 'No header.\n')
  await field('Content').fill(skill('draft'))
  await submit('Save')
  await toggle('Enable draft', true).waitFor()

  await button('Delete ship').click()
  await submit('Delete')
  await button('Import').click()
  await field('Folder').fill('~/.dsh/skills/review')
  await submit('Import')
  assert.deepEqual(fs.readdirSync(path.join(workspace.path, '.dsh/skills')), ['review'])
})

test('the Instructions tab edits AGENTS.md, keeps a draft through a conflict, and warns of a link', async () => {
  const session = await host.session({ workspace })
  await session.send('hello')
  await openTab('Instructions')
  await row('AGENTS.md').getByText('10 B · about 3 tokens').waitFor()
  await app.screenshot('instructions')
  await button('Edit AGENTS.md').click()
  await field('Content').fill('Use spaces.\n')
  await page.keyboard.press('Escape')
  await dialog().getByText('have not been saved').waitFor()
  await dialog().getByRole('button', { name: 'Cancel' }).click()
  session.write({ 'AGENTS.md': 'Changed elsewhere.\n' })
  await button('Save').click()
  await dialog().getByText('was changed after it was opened').waitFor()
  assert.equal(read('AGENTS.md'), 'Changed elsewhere.\n')
  await app.screenshot('instructions-conflict')
  await submit('Save mine anyway')
  assert.match((await session.send('again'))[0].newTexts.join(), /Use spaces/)

  await button('Edit CLAUDE.md').click()
  await dialog().getByText('not one of the project’s own files').waitFor()
  await button('Open anyway').click()
  await field('Content').fill('Still mine.')
  await submit('Save')
  await button('Delete CLAUDE.md').click()
  await submit('Delete')
  assert.equal(fs.readFileSync(path.join(host.home.path, 'notes.md'), 'utf8'), 'Still mine.')
  await button('Create CLAUDE.md').click()
  await field('Content').fill('New.')
  writeFiles(workspace.path, { 'CLAUDE.md': 'Pulled meanwhile.' })
  await button('Save').click()
  await dialog().getByText('CLAUDE.md already exists', { exact: true }).waitFor()
  await button('Save mine anyway').waitFor()
  await button('Load the new text').click()
  await waitFor(async () => (await field('Content').inputValue()) === 'Pulled meanwhile.')
  await field('Content').fill('New.')
  await submit('Save')
  assert.equal(read('CLAUDE.md'), 'New.')
})

test('an import shows its files first, and no switch or deletion elsewhere loses what a skill was', async () => {
  const own = skill('own').replace('---\n\n', 'disable-model-invocation: true\n---\n\n')
  writeFiles(host.home.path, { 'Downloads/SKILL.md': own, 'Downloads/taxes.pdf': 'x', 'Downloads/.env': 'x' })
  writeFiles(workspace.path, { '.claude/skills/pdf/SKILL.md': skill('pdf'), '.cursorrules': 'Be brief.' })
  await openTab('Skills')
  await button('Import').click()
  await field('Folder').fill('~/Downloads')
  await page.getByRole('region', { name: 'Files to copy' }).getByText('taxes.pdf').waitFor()
  await dialog().getByText('would be copied too: .env').waitFor()
  await app.audit('skills-import', dialog())
  await field('Folder').fill('~/Downloads/SKILL.md')
  await dialog().getByText('Only this file').waitFor()
  await submit('Import')
  const folder = path.join(workspace.path, '.dsh/skills/own')
  assert.deepEqual(fs.readdirSync(folder), ['SKILL.md'])

  await flip('Enable own', false)
  await flip('Enable own', true)
  assert.equal(read('.dsh/skills/own/SKILL.md'), own)
  await page.getByText('Project · Claude Code').waitFor()
  await button('Details of own').click()
  await app.audit('skills', page.getByRole('tabpanel'))

  await button('Edit own').click()
  await field('Content').fill(`${own}Mine.\n`)
  fs.rmSync(folder, { recursive: true })
  await button('Save').click()
  await dialog().getByText('was deleted after it was opened').waitFor()
  await submit('Save mine anyway')
  assert.equal(read('.dsh/skills/own/SKILL.md'), `${own}Mine.\n`)

  await openTab('Instructions')
  await row('.cursorrules').getByText('Project · Cursor').waitFor()
  await app.audit('instructions', page.getByRole('tabpanel'))
  await button('Edit AGENTS.md').click()
  await field('Content').fill('Mine.\n')
  fs.rmSync(path.join(workspace.path, 'AGENTS.md'))
  await button('Save').click()
  await dialog().getByText('was deleted after it was opened').waitFor()
  await app.audit('instructions-editor', dialog())
  await submit('Save mine anyway')
  assert.equal(read('AGENTS.md'), 'Mine.\n')
})

test('500 skills are listed, filtered and switched', async (t) => {
  const names = Array.from({ length: 500 }, (_, index) => `many-${index}`)
  writeFiles(workspace.path, Object.fromEntries(names.map((name) => [`.dsh/skills/${name}/SKILL.md`, skill(name)])))
  const timed = async (what, work) => {
    const start = performance.now()
    await work()
    t.diagnostic(`${what}: ${Math.round(performance.now() - start)} ms`)
  }
  // Not by role: Playwright would spend longer on 500 rows than the page does.
  const switches = page.locator('[role=switch][aria-label^="Enable many-"]')
  await page.getByRole('tab', { name: 'Skills' }).click()
  await timed('list', () => switches.nth(499).waitFor({ state: 'attached' }))
  await timed('switch', async () => {
    await switches.first().click()
    await switches.and(page.locator('[aria-checked=false]')).waitFor()
  })
  assert.match(read('.dsh/skills/many-0/SKILL.md'), /disable-model-invocation: true\nuser-invocable: false/)
  await timed('filter', async () => {
    await page.locator('[aria-label="Filter skills"]').fill('MANY-499')
    await waitFor(async () => (await switches.count()) === 1)
  })
  assert.deepEqual(app.errors, [])
})
