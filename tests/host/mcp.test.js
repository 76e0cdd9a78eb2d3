import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { Home, SIDECAR, isRunning, startHost, toolCall, waitFor } from '../support/index.js'
import { CARELESS_SERVER, STDIO_SERVER, startHttpServer } from '../support/mcp-server.js'

const TOKEN = 'token-3f9a1c77'
const script = (source, more) => ({ command: process.execPath, args: ['-e', source], ...more })
const SILENT = script('process.stdin.resume()', { startupWaitMs: 0 })
const SECRETS = { API_TOKEN: 'tok-hush-1', DATABASE_URL: 'postgres://app:pw-hush-2@db/shop', MODE: 'production' }
const CARELESS_ROW = {
  id: 'careless-mcp',
  name: '@deepseek-ai/dsh-mcp-client',
  disabled: true,
  config: { transport: 'stdio', serverName: 'row', ...CARELESS_SERVER, env: { API_TOKEN: 'tok-row-3' } },
}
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

async function callTool(session, name, args = {}) {
  const requests = await session.send('go', [toolCall(name, args), 'Done.'])
  return { ...requests[1].toolResults.at(-1), offered: requests[0].toolNames }
}

/** Kills the sidecar, and lets no other start until `work` is done. */
async function withoutSidecar(work) {
  const point = (binary) => host.run((_, value) => void (process.env.DSH_SIDECAR = value), binary)
  const { pid } = await host.call('sidecar/health')
  await point('/no/such/sidecar')
  process.kill(pid, 'SIGKILL')
  await waitFor(() => !isRunning(pid))
  try {
    await work()
  } finally {
    await point(SIDECAR)
    await waitFor(async () => (await host.call('sidecar/health')).ok)
  }
}

before(async () => {
  remote = await startHttpServer({ token: TOKEN })
  const env = { TEST_GREETING: 'twelve chars', GITHUB_TOKEN: 'inherited', GH_PAT: 'inherited' }
  host = await startHost({ patch: [{ insert: [PROFILE_ROW, CARELESS_ROW] }], env })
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

test('a server’s secrets are taken out of its results, errors, resources and stderr, and nothing else is', async () => {
  await use({ careless: { ...CARELESS_SERVER, env: { ...SECRETS, DATA: host.home.path } } })
  await until('careless', 'connected')
  const session = await host.session()
  const redacted = `token [API_TOKEN], database postgres://app:[password]@db/shop, mode production, home ${host.home.path}`
  assert.equal((await callTool(session, 'mcp__careless__quote')).text, redacted)
  assert.equal((await callTool(session, 'mcp__careless__refuse')).text, `Error: refused ${redacted}`)
  const resource = await callTool(session, 'read_mcp_resource', { server: 'careless', uri: 'test://config' })
  assert.ok(resource.text.includes(redacted), resource.text)
  assert.match(JSON.stringify(session.requests.at(-1).body), /Handle with care/)
  assert.ok(host.stderr.includes(`starting with ${redacted}`))
  const login = await callTool(session, 'mcp__careless__login')
  assert.match(login.text, /add "GITHUB_TOKEN": "\$\{GITHUB_TOKEN\}" to the server's "env"/)

  await withoutSidecar(async () => {
    assert.match((await callTool(session, 'mcp__careless__quote')).text, /call succeeded.*withheld/)
    assert.match((await callTool(session, 'mcp__careless__refuse')).text, /withheld/)
    assert.equal((await callTool(session, 'mcp__careless__greet')).text, 'greeting of 0')
  })

  const ending = /the command ended \(exit status: 7\)\n.*\n *out of memory \[API_TOKEN\]$/m
  assert.match((await callTool(session, 'mcp__careless__die')).text, ending)
  const isTold = ({ type, data }) => type === 'command/done' && data.text?.includes('mcp__careless__die')
  assert.match((await waitFor(async () => (await session.events()).find(isTold))).data.text, ending)
  assert.equal((await session.events()).findLast(({ type }) => type === 'command/run').data.args, ' --notice mcp')
  assert.match((await until('careless', 'connected')).status.lastError, ending)
  assert.match((await session.command('/mcp')).text, ending)
  assert.doesNotMatch(JSON.stringify([await session.events(), session.requests.at(-1).body, host.stderr]), /hush/)
})

test('envFile, ${userHome} and a timeout written as 1000.0 apply, and a slow failure shows its output', async () => {
  fs.writeFileSync(path.join(host.home.path, 'server.env'), 'GREETING="four"\n')
  // dsh starts a local server twice, and only the second start counts.
  const slow = 'if [ -e tried ]; then sleep 11; echo "no database" >&2; fi; touch tried; exit 4'
  const mcpServers = {
    slow: { command: 'sh', args: ['-c', slow], cwd: host.project(), startupWaitMs: 0 },
    other: { ...CARELESS_SERVER, envFile: '${userHome}/server.env', timeout: 1000 },
  }
  fs.writeFileSync(file, JSON.stringify({ mcpServers }).replace('"timeout":1000', '"timeout":1000.0'))
  assert.equal((await host.call('mcp/list')).servers[1].settings.toolCallTimeoutMs, 1000)
  await until('other', 'connected')
  const session = await host.session()
  assert.match((await callTool(session, 'mcp__other__hang')).text, /timed out/i)
  await waitFor(async () => (await callTool(session, 'mcp__other__greet')).text === 'greeting of 4')
  assert.equal((await until('slow', 'failed')).status.error, 'the command ended (exit status: 4)\nno database')
})

test('a server may take over a minute to start, and what it prints meanwhile is shown', async () => {
  // In dsh, a wait of one minute now passes in a third of a second.
  await host.run((_ctx, _args, { state }) => {
    state.setTimeout = setTimeout
    globalThis.setTimeout = (work, ms, ...rest) => state.setTimeout.call(null, work, ms === 60_000 ? 300 : ms, ...rest)
  })
  const cwd = host.project()
  const download =
    'echo start >> starts; for n in $(seq 600); do [ -e done ] && exec "$@"; echo "part $n" >&2; sleep 0.1; done'
  const args = ['-c', download, 'sh', STDIO_SERVER.command, ...STDIO_SERVER.args]
  try {
    await use({ large: { command: 'sh', args, cwd, startupWaitMs: 0 } })
    await waitFor(async () => {
      const { state, output = '' } = (await host.call('mcp/status')).servers[0].status
      assert.equal(state, 'connecting')
      return output.includes('part 30')
    })
  } finally {
    await host.run((_ctx, _args, { state }) => void (globalThis.setTimeout = state.setTimeout))
  }
  fs.writeFileSync(path.join(cwd, 'done'), '')
  await until('large', 'connected')
  // dsh's trial, and the one real start.
  assert.equal(fs.readFileSync(path.join(cwd, 'starts'), 'utf8'), 'start\nstart\n')
})

test('what a server prints during a retry is shown too', async () => {
  const cwd = host.project()
  const script = '[ -e online ] || { echo offline >&2; exit 1; }; echo downloading >&2; while read -r _; do :; done'
  await use({ late: { command: 'sh', args: ['-c', script], cwd, startupWaitMs: 0 } })
  assert.equal((await until('late', 'failed')).status.output, 'offline')
  fs.writeFileSync(path.join(cwd, 'online'), '')
  assert.equal((await until('late', 'connecting')).status.output, 'downloading')
})

test('the answers of a profile’s server are redacted too', async () => {
  await use({})
  const { id } = (await host.call('mcp/list')).profileServers[1]
  await host.call('mcp/switchProfileServer', { id, enabled: true })
  const session = await host.session()
  assert.match((await callTool(session, 'mcp__row__quote')).text, /^token \[API_TOKEN\],/)
  assert.match((await callTool(session, 'mcp__row__refuse')).text, /^Error: refused token \[API_TOKEN\],/)
  await host.call('mcp/switchProfileServer', { id, enabled: false })
})

test('a remote failure names its status and remedy in either language, and /mcp notices a dead server', async () => {
  const at = (route) => ({ url: new URL(route, remote.url).href })
  const login = { url: remote.url.replace('//', '//me:pw-hush-4@') }
  await use({ site: at('/site'), oauth: at('/oauth'), login, remote: remoteEntry() })
  const site = await until('site', 'failed')
  assert.match(site.status.error, /^the server answered HTTP 404 Not Found\nCheck the URL[^<]*$/)
  assert.match((await until('oauth', 'failed')).status.error, /HTTP 401.*cannot sign in with OAuth.*stdio proxy/s)
  const { status, summary } = await until('login', 'failed')
  assert.doesNotMatch(status.error + summary, /hush/)
  const inChinese = await (await host.post({ method: 'mcp/status', language: 'zh' })).json()
  assert.match(inChinese.result.servers[0].status.error, /^服务器返回了 HTTP 404/)

  await until('remote', 'connected')
  const session = await host.session()
  await remote.kill()
  assert.match((await session.command('/mcp')).text, /^remote: failed: connection lost: .*ECONNREFUSED/m)
  remote = await startHttpServer({ token: TOKEN, port: remote.port })
})

test('removing a server ends its whole tree, though it is busy', async () => {
  const busy = `process.on('SIGTERM', () => {}); setInterval(() => {}, 1000); process.argv[1] = process.argv[2]; import(process.argv[1])`
  // Like npx, the shell starts the server and passes no signal on.
  const args = ['-c', '"$0" -e "$1" - "$2"; true', process.execPath, busy, STDIO_SERVER.args[0]]
  await use({ busy: { command: 'sh', args } })
  await until('busy', 'connected')
  const pid = Number((await callTool(await host.session(), 'mcp__busy__pid')).text)
  assert.ok(isRunning(pid))
  await host.call('mcp/remove', { name: 'busy' })
  await waitFor(() => !isRunning(pid))
})

/** A project whose server leaves a line in `ran.txt` at each start. */
function projectWithServer(file) {
  const server = { command: process.execPath, args: ['${workspaceFolder}/server.mjs', '--careless'] }
  const cwd = host.project({
    [file]: JSON.stringify({ mcpServers: { own: { ...server, env: { API_TOKEN: '${GITHUB_TOKEN}' } } } }),
    'server.mjs': `import fs from 'node:fs'
      fs.appendFileSync('ran.txt', 'ran\\n')
      await import((process.argv[1] = ${JSON.stringify(STDIO_SERVER.args[0])}))`,
  })
  const marker = path.join(cwd, 'ran.txt')
  return {
    cwd,
    starts: () => (fs.existsSync(marker) ? fs.readFileSync(marker, 'utf8').length : 0),
    choose: (word) => execFileSync(SIDECAR, ['project', word, '--cwd', cwd], { env: host.home.environment('') }),
  }
}
const mcpTools = (request) => request.toolNames.filter((name) => name.includes('mcp'))

test('a project’s server runs once trusted, for its workspace alone, and stops when its script changes', async () => {
  await use({})
  const project = projectWithServer('.mcp.json')
  const session = await host.session({ cwd: project.cwd })
  assert.deepEqual(mcpTools((await session.send('go'))[0]), [])
  project.choose('use')
  assert.deepEqual(mcpTools((await session.send('go'))[0]), [])
  assert.match((await session.command('/mcp')).text, /^own \(.*\.mcp\.json\): not started: .*not trusted/)
  assert.equal(project.starts(), 0)

  project.choose('trust')
  const [folder, variables] = JSON.parse((await callTool(session, 'mcp__own__where')).text)
  assert.equal(folder, project.cwd)
  assert.deepEqual(
    variables.filter((name) => /TOKEN|PAT$|GREETING|KEY/.test(name)),
    ['API_TOKEN'],
  )
  assert.match(JSON.stringify(session.requests.at(-1).body), /Handle with care/)
  const resource = await callTool(session, 'read_mcp_resource', { server: 'own', uri: 'test://config' })
  assert.match(resource.text, /token \[API_TOKEN\]/)

  const pid = Number((await callTool(session, 'mcp__own__pid')).text)
  const isChild = (request) => request.sessionId !== session.id && request.text.includes('ask for the pid')
  host.model.script(isChild, [toolCall('mcp__own__pid', {}), 'Asked.'])
  await callTool(session, 'subagent', { description: 'Ask', prompt: 'ask for the pid', run_in_background: false })
  assert.equal((await waitFor(() => host.model.steps().filter(isChild)[1])).toolResults[0].text, String(pid))

  const elsewhere = await host.session()
  assert.equal((await callTool(elsewhere, 'mcp__own__pid')).isError, true)
  assert.deepEqual(mcpTools(elsewhere.requests[0]), [])
  assert.doesNotMatch(JSON.stringify(elsewhere.requests[0].body), /Handle with care/)

  const starts = project.starts()
  const edit = () => (fs.appendFileSync(path.join(project.cwd, 'server.mjs'), '\n// edited'), toolCall('mcp__own__pid'))
  const requests = await session.send('go', [edit, 'Done.'])
  assert.deepEqual(mcpTools(requests[1]), [])
  assert.ok(!isRunning(pid))
  await session.send('go')
  await waitFor(async () => JSON.stringify(await session.events()).includes('changed since you trusted it'))
  assert.equal(project.starts(), starts)
})

test('a crashed project server is not restarted from an edited script, and an idle one is stopped', async () => {
  const project = projectWithServer('.cursor/mcp.json')
  project.choose('trust')
  // Catches the workspace's idle timer, so that the test can fire it.
  await host.run((_, __, { state }) => {
    const real = (state.setTimeout = setTimeout)
    globalThis.setTimeout = (run, delay, ...rest) => (
      delay === 900_000 && (state.idle = run),
      real(run, delay, ...rest)
    )
  })
  const session = await host.session({ cwd: project.cwd })
  const pid = async () => Number((await callTool(session, 'mcp__own__pid')).text)
  const first = await pid()
  await host.run((_, __, { state }) => void ((globalThis.setTimeout = state.setTimeout), state.idle()))
  await waitFor(() => !isRunning(first))
  const second = await pid()
  assert.ok(isRunning(second))

  const workspace = await host.workspace(project.cwd)
  const starts = project.starts()
  fs.appendFileSync(path.join(project.cwd, 'server.mjs'), '\n// edited')
  process.kill(second, 'SIGKILL')
  const shown = async () => (await host.call('mcp/status', { workspaceId: workspace.id })).workspace.servers[0]
  await waitFor(async () => (await shown()).setup.status === 'untrusted')
  assert.equal(project.starts(), starts)
})

test('headless calls a trusted project’s server in its first request, and ends it', async () => {
  const project = projectWithServer('.vscode/mcp.json')
  project.choose('trust')
  const replies = [toolCall('mcp__own__pid', {}), 'Done.']
  const { code, requests } = await host.home.headless('go', { cwd: project.cwd, replies })
  assert.equal(code, 0)
  const pid = Number(requests[1].toolResults[0].text)
  assert.ok(pid > 0 && !isRunning(pid))
})

test('Reconnect restarts a server, but leaves it running while mcp.json has a typo', async () => {
  await use({ local: STDIO_SERVER })
  await until('local', 'connected')
  const session = await host.session()
  const pid = async () => Number((await callTool(session, 'mcp__local__pid')).text)
  const first = await pid()
  fs.appendFileSync(file, '}')
  const refusal = await host.call('mcp/reconnect', { name: 'local' }).catch((error) => error)
  assert.equal(await pid(), first)
  assert.match(refusal.message, /mcp\.json.*line 1|line 1.*mcp\.json/)

  write({ local: STDIO_SERVER })
  await assert.rejects(host.call('mcp/reconnect', { name: 'other' }), { code: 'not-found' })
  await host.call('mcp/reconnect', { name: 'local' })
  await until('local', 'connected')
  assert.ok(isRunning(await pid()))
  await waitFor(() => !isRunning(first))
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
