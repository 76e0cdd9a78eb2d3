import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { Home, isRunning, startHost, toolCall, waitFor } from '../support/index.js'
import { STDIO_SERVER, startHttpServer } from '../support/mcp-server.js'

const TOKEN = 'token-3f9a1c77'
const script = (source, more) => ({ command: process.execPath, args: ['-e', source], ...more })
const SILENT = script('process.stdin.resume()', { startupWaitMs: 0 })
const PROFILE_ROW = {
  id: 'profile-mcp',
  name: '@deepseek-ai/dsh-mcp-client',
  disabled: true,
  config: { transport: 'stdio', serverName: 'shared', ...STDIO_SERVER },
}

let host, remote, file
const write = (mcpServers) => fs.writeFileSync(file, JSON.stringify({ mcpServers }))
const stored = () => JSON.parse(fs.readFileSync(file, 'utf8')).mcpServers
const remoteEntry = (token = TOKEN) => ({ url: remote.url, headers: { Authorization: `Bearer ${token}` } })

function until(name, state) {
  const find = async () => (await host.call('mcp/status')).servers.find((server) => server.name === name)
  return waitFor(
    async () => {
      const server = await find()
      return server?.status?.state === state && server
    },
    { what: `${name} to be ${state}` },
  )
}

async function use(servers) {
  write(servers)
  return host.call('mcp/list')
}

async function callTool(session, name) {
  const requests = await session.send('go', [toolCall(name, {}), 'Done.'])
  return { ...requests[1].toolResults.at(-1), offered: requests[0].toolNames }
}

before(async () => {
  remote = await startHttpServer({ token: TOKEN })
  host = await startHost({ patch: [{ insert: [PROFILE_ROW] }], env: { TEST_GREETING: 'twelve chars' } })
  file = path.join(host.home.dshHome, 'mcp.json')
})
after(() => Promise.all([host?.stop(), remote?.kill()]))

test('the first request of a headless run has the tools, beside a dead and a silent server', async () => {
  const mcpServers = {
    silent: SILENT,
    dead: { command: 'no-such-program' },
    local: { ...STDIO_SERVER, disabledTools: ['files.read'], startupWaitMs: 60_000 },
    remote: remoteEntry(),
  }
  const home = new Home({ homeFiles: { '.dsh/mcp.json': JSON.stringify({ mcpServers }) } })
  const { code, requests, stderr } = await home.headless('go', {
    replies: [toolCall('mcp__local__greet', {}), 'Done.'],
  })
  assert.equal(code, 0)
  const offered = requests[0].toolNames.filter((name) => name.startsWith('mcp__local'))
  assert.deepEqual(offered, ['mcp__local__greet', 'mcp__local__pid'])
  assert.ok(requests[0].toolNames.includes('mcp__remote__pid'))
  assert.equal(requests[1].toolResults[0].text, 'greeting of 0')
  assert.match(stderr, /"dead" is not available: .*ENOENT/)
  assert.match(stderr, /"silent" is not available: it has not answered yet/)
})

test('a tool that is switched off is neither listed nor callable, and the server is not restarted', async () => {
  await use({ local: { ...STDIO_SERVER, env: { GREETING: '${TEST_GREETING}' } } })
  const { tools } = await until('local', 'connected')
  const session = await host.session()
  assert.equal((await callTool(session, 'mcp__local__greet')).text, 'greeting of 12')
  const pid = (await callTool(session, 'mcp__local__pid')).text

  const respelled = tools.find((tool) => tool.name === 'files.read').publicName
  await host.call('mcp/switch', { name: 'local', tools: ['greet', 'files.read'], enabled: false })
  assert.deepEqual(stored().local.disabledTools, ['greet', 'files.read'])
  const refused = await callTool(session, respelled)
  assert.equal(refused.isError, true)
  assert.deepEqual(
    refused.offered.filter((name) => name.startsWith('mcp__')),
    ['mcp__local__pid'],
  )
  const [program] = await (await host.session({ preset: 'ptc' })).send('go')
  assert.match(JSON.stringify(program.body), /mcp__local__pid/)
  assert.doesNotMatch(JSON.stringify(program.body), /mcp__local__greet/)

  await host.call('mcp/switch', { name: 'local', tools: ['files.read'], enabled: true })
  assert.equal((await callTool(session, respelled)).text, 'read')
  assert.equal((await callTool(session, 'mcp__local__pid')).text, pid)
})

test('a killed process shows as failed and comes back with its switches; off ends it', async () => {
  await use({ local: { ...STDIO_SERVER, disabledTools: ['greet'] } })
  await until('local', 'connected')
  const session = await host.session()
  const first = Number((await callTool(session, 'mcp__local__pid')).text)
  process.kill(first, 'SIGKILL')
  assert.match((await until('local', 'failed')).status.error, /connection lost/)
  await until('local', 'connected')
  const { text, offered } = await callTool(session, 'mcp__local__pid')
  assert.ok(isRunning(Number(text)))
  assert.ok(!offered.includes('mcp__local__greet'))

  await host.call('mcp/switch', { name: 'local', enabled: false })
  assert.equal(stored().local.disabled, true)
  assert.ok(!isRunning(Number(text)))
  assert.ok(!(await session.send('go'))[0].toolNames.some((name) => name.includes('mcp')))
})

test('an HTTP server that goes away, or forgets its session, shows as failed and reconnects', async () => {
  await use({ remote: remoteEntry() })
  await until('remote', 'connected')
  const session = await host.session()
  await remote.kill()
  await host.call('mcp/list')
  assert.match((await until('remote', 'failed')).status.error, /ECONNREFUSED/)
  remote = await startHttpServer({ token: TOKEN, port: remote.port })
  await host.call('mcp/reconnect', { name: 'remote' })
  await until('remote', 'connected')

  await remote.kill()
  remote = await startHttpServer({ token: TOKEN, port: remote.port })
  assert.equal((await callTool(session, 'mcp__remote__pid')).isError, true)
  await waitFor(async () => !(await callTool(session, 'mcp__remote__pid')).isError)
})

test('a failure has its real cause, and no secret reaches the page, the log or the conversation', async () => {
  const crash = 'process.stdout.write("rejected key " + process.env.KEY); process.exit(3)'
  await use({
    crashing: script(crash, { env: { KEY: '${DEEPSEEK_API_KEY}-secret-1' } }),
    refusing: remoteEntry('wrong-secret-2'),
    unset: { ...STDIO_SERVER, env: { A: 'secret-3${NOT_SET}' } },
  })
  assert.match((await until('crashing', 'failed')).status.error, /exit status: 3.*rejected key \[KEY\]/s)
  assert.match((await until('refusing', 'failed')).status.error, /bad token \[Authorization\]/)
  const session = await host.session()
  await session.send('go')
  const told = await waitFor(async () => {
    const events = JSON.stringify(await session.events())
    return events.includes('NOT_SET is not set') && events
  })
  assert.doesNotMatch(session.requests[0].text, /not available/)
  const { text } = await session.command('/mcp')
  assert.match(text, /^unset: not started: the variable NOT_SET/m)
  const log = await host.run((ctx) => ctx.logger.buffer.flatMap(({ args }) => args.map((arg) => arg?.stack ?? arg)))
  assert.match(log.join(), /bad token/)
  const everything = [JSON.stringify(await host.call('mcp/list')), told, text, log.join(), host.stderr].join()
  assert.doesNotMatch(everything, /secret-\d/)
})

test('a broken file keeps the servers running; the profile’s server wins its namespace; the row leaves nothing', async () => {
  await use({ shared: { ...remoteEntry(), disabledTools: ['pid'] } })
  await until('shared', 'connected')
  const good = fs.readFileSync(file)
  fs.writeFileSync(file, '{ "mcpServers": ')
  const broken = await host.call('mcp/list')
  assert.match(broken.fileProblem, /line 1/)
  assert.equal(broken.servers[0].status.state, 'connected')
  fs.writeFileSync(file, good)

  const [{ id, enabled }] = broken.profileServers
  assert.equal(enabled, false)
  const on = await host.call('mcp/switchProfileServer', { id, enabled: true })
  assert.deepEqual([on.profileServers[0].status.state, on.profileServers[0].toolCount], ['connected', 3])
  assert.match(on.servers[0].problem, /conflict: a server of the profile/)
  const session = await host.session()
  assert.equal((await callTool(session, 'mcp__shared__pid')).isError, false)
  await assert.rejects(host.call('mcp/switchProfileServer', { id: 'tools', enabled: false }), { code: 'not-found' })

  await host.call('mcp/switchProfileServer', { id, enabled: false })
  await until('shared', 'connected')
  await use({ local: STDIO_SERVER, silent: SILENT })
  await until('local', 'connected')
  const pid = Number((await callTool(session, 'mcp__local__pid')).text)
  await host.setRowEnabled('extension-manager', false)
  await waitFor(() => !isRunning(pid))
  assert.ok(!(await session.send('go'))[0].toolNames.some((name) => name.includes('mcp')))
  await host.setRowEnabled('extension-manager', true)
  await until('local', 'connected')
})
