// Commands, skills and agents where there is no web app: headless, ACP and the SDK.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { Home, SIDECAR, toolCall, toolCalls } from '../support/index.js'
import { DROP, NOTICE, bash } from '../support/guards.js'
import { startRpcClient } from '../support/rpc-client.js'

const BLOCK = { type: 'command', command: "! grep -q sk-live || { echo 'No keys, please.' >&2; exit 2; }" }
const home = new Home({
  config: {
    'prompt-file-injector': {
      entries: [
        { path: 'sql.md', mode: 'whenNeeded', when: { keywords: ['migration'] } },
        { path: 'bad.md', mode: 'everyRound' },
      ],
    },
  },
  homeFiles: { '.dsh/hooks.json': JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [BLOCK] }] } }) },
})
const FILES = {
  'sql.md': 'Never drop a table.',
  '.dsh/rules/drop.md': "---\nalwaysApply: false\nforbid: ['DROP TABLE']\n---\nKeep the data.",
  '.dsh/commands/pass.md': '/rule allow drop always',
  'bad.md': Buffer.from([0xd6, 0xd0, 0xce, 0xc4]),
  '.dsh/commands/review.md': 'Review the migration in $ARGUMENTS',
  '.dsh/commands/chain.md': '/project trust',
  '.claude/commands/git/status.md': 'Status of $0: !`touch ran; echo clean`',
  '.claude/skills/pdf/SKILL.md': '---\nname: pdf\ndescription: Reads PDFs\n---\nUse pdftotext.',
  '.claude/agents/scout.md': '---\nname: scout\ndescription: Looks around\ntools: Read\n---\nYou only look.',
}

const project = (cwd, ...args) =>
  execFileSync(SIDECAR, ['project', ...args, '--cwd', cwd], { env: home.environment('') })
function usedProject() {
  const cwd = home.project(FILES)
  project(cwd, 'use')
  return cwd
}
const isTrusted = (cwd) => JSON.parse(project(cwd, '--json')).trusted

test('headless runs an insert only after trust, loads a skill, starts an agent and names a skipped rule', async () => {
  const cwd = usedProject()
  const refused = await home.headless('/git:status src', { cwd })
  assert.deepEqual([refused.code, refused.requests, fs.existsSync(path.join(cwd, 'ran'))], [1, [], false])
  assert.match(refused.stderr, /\/git-status was not sent: .*status\.md runs a program that you have not trusted/)

  project(cwd, 'trust')
  const start = toolCall('start_agent', { agent: 'scout', description: 'Look', prompt: '/review nothing' })
  const replies = [toolCalls(toolCall('skill', { name: 'pdf' }), start)]
  const { code, stderr, requests, sessionId } = await home.headless('/git:status src', { cwd, replies })
  const [first, second] = requests.filter((request) => request.sessionId === sessionId)
  const child = requests.find((request) => request.sessionId !== sessionId)
  assert.deepEqual([code, first.texts.includes('Status of src: clean'), first.count('/git:status')], [0, true, 0])
  assert.equal(stderr.match(/bad\.md is not sent: .*UTF-8/g).length, 1)
  assert.match(second.toolResults[0].text, /Use pdftotext/)
  assert.match(child.system, /You only look/)
  assert.deepEqual(child.toolNames.sort(), ['read', 'read_image', 'send_message'])
  assert.deepEqual([child.count('/review nothing'), child.count('Review the migration')], [1, 0])
})

test('headless says why a hook blocked a command', async () => {
  const { code, stderr, requests } = await home.headless('/review sk-live-1', { cwd: home.project(FILES) })
  assert.deepEqual([code, requests], [1, []])
  assert.match(stderr, /No keys, please/)
})

const drop = (file) => bash(`echo '${DROP}' > ${file}`)

test('headless takes /rule allow from a person, and not from an agent that starts it', async () => {
  const cwd = usedProject()
  const { sessionId: resume, stderr } = await home.headless('go', { cwd, replies: [drop('a.sql')] })
  assert.match(stderr, /drop refused a call of bash/)

  // A dsh that the agent starts inherits this from the agent's shell.
  const [, asked] = (await home.headless('go', { cwd, replies: [bash('printenv DSH_SESSION_ID')] })).requests
  const env = { DSH_SESSION_ID: asked.toolResults[0].text.trim() }
  const nested = await home.headless('/rule allow drop always', { cwd, resume, env })
  assert.deepEqual([nested.code, nested.requests], [1, []])
  assert.match(nested.stderr, /Only the user can/)

  const allowed = await home.headless('/rule allow drop', { cwd, resume, replies: [drop('a.sql'), drop('b.sql')] })
  assert.deepEqual(
    [allowed.code, ...['a.sql', 'b.sql'].map((file) => fs.existsSync(path.join(cwd, file)))],
    [0, true, false],
  )

  home.setInstalled('headless', false)
  const plain = await home.headless('go on', { cwd, resume }).finally(() => home.setInstalled('headless', true))
  assert.deepEqual([plain.code, plain.requests[0].toolResults.length], [0, 3])
})

/** `prompt(text)` gives all that the client was shown during that turn. */
async function checkFrontEnd(model, cwd, prompt) {
  const sent = () => model.steps().at(-1).newTexts
  assert.match(await prompt('/review db'), /bad\.md is not sent: .*UTF-8/)
  assert.ok(sent().includes('Review the migration in db'))
  assert.match(sent().join(), /Never drop a table/)
  assert.doesNotMatch(await prompt('/chain'), /bad\.md/)
  assert.ok(sent().includes('/project trust'))

  assert.match(await prompt('/project trust'), /A prompt cannot make \/project's choices/)
  assert.match(await prompt('/rule draft Never use npm.'), /nobody can approve one here, so nothing was drafted/)
  assert.match(await prompt('/git-status'), /you have not trusted/)
  assert.match(await prompt('my key is sk-live-2'), /No keys, please/)
  assert.match(await prompt('/commands'), /\/review: Review the migration/)
  assert.deepEqual([model.steps().length, isTrusted(cwd)], [2, false])

  await prompt('/usr/bin/python is broken')
  assert.ok(sent().includes('/usr/bin/python is broken'))
  assert.doesNotMatch(model.steps().at(-1).text, /sk-live|No keys|not trusted|cannot make|bad\.md/)

  model.script(() => true, [drop('a.sql'), 'I may not.', drop('a.sql'), 'Done.'])
  assert.match(await prompt('/pass'), /drop refused a call of bash:\ndrop: Keep the data\.\n- a\.sql:1/)
  assert.match(await prompt('/rule allow drop'), /would refuse will run.*You allowed this/s)
  assert.ok(fs.existsSync(path.join(cwd, 'a.sql')))
}

test('an editor gets commands expanded, and the reason for a prompt that was not sent', async (t) => {
  const [cwd, client] = [usedProject(), await startRpcClient(home, 'acp')]
  t.after(client.stop)
  await client.call('initialize', { protocolVersion: 1, clientCapabilities: {} })
  const { sessionId } = await client.call('session/new', { cwd, mcpServers: [] })
  await checkFrontEnd(client.model, cwd, async (text) => {
    const { stopReason } = await client.call('session/prompt', { sessionId, prompt: [{ type: 'text', text }] })
    assert.equal(stopReason, 'end_turn')
    const shown = client.notifications.splice(0).filter(({ params }) => params.sessionId === sessionId)
    return shown.map(({ params }) => params.update.content?.text).join('')
  })
})

test('so does an SDK client', async (t) => {
  const [cwd, client] = [usedProject(), await startRpcClient(home, 'sdk')]
  t.after(client.stop)
  await client.call('initialize', { cwd, provider: 'deepseek-official', model: 'deepseek-v4-flash' })
  await checkFrontEnd(client.model, cwd, async (text) => {
    await client.call('session/prompt', { sessionId: 'one', contentBlocks: [{ type: 'text', text }] })
    await client.call('session/wait', { sessionId: 'one' })
    const events = client.notifications.splice(0).flatMap(({ params }) => params.event ?? [])
    return events.flatMap(({ type, data }) => (type === 'command/done' || type === NOTICE ? data.text : [])).join('')
  })
})
