import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { PRINT_PREFIX, makeVenv } from '../support/envs.js'
import { Home, SIDECAR, startHost, toolCall, waitFor, writeFiles } from '../support/index.js'

const HEADING = 'Environments chosen for this session:'
const ORIGINAL = '@beihaizb/dsh-envsel'
/** Claims the names that the original claims. */
const ORIGINAL_SOURCE = `
  export const inject = ['shellEnv', 'commands', 'tools', 'systemPrompt']
  export function apply(ctx) {
    ctx.shellEnv.register({ name: 'envsel', variables: { DSH_ENV_PYTHON: { description: 'x' } }, resolve: () => ({}) })
    ctx.commands.register({ name: 'env', description: 'x', handler: () => ({ kind: 'success', text: 'the original' }) })
    ctx.systemPrompt.context({ name: 'envsel:session-environment', order: 130, text: '' })
    const output = { schema: { type: 'string' }, render: () => [] }
    ctx.tools.register({ name: 'session_env', description: 'x', parameters: { type: 'object' }, output, execute() {} })
  }`

let host, project, plain, awkward
before(async () => {
  const home = new Home({
    env: { DSH_PERMISSION_MODE: 'danger-full-access' },
    patch: [{ insert: [{ id: 'envsel', name: ORIGINAL, disabled: true }] }],
  })
  writeFiles(path.join(home.profile('web'), 'node_modules', ORIGINAL), {
    'package.json': JSON.stringify({ name: ORIGINAL, version: '0.3.1', type: 'module', main: 'index.js' }),
    'index.js': ORIGINAL_SOURCE,
  })
  project = home.project()
  plain = makeVenv(path.join(project, '.venv'))
  awkward = makeVenv(path.join(project, `it's "my" $HOME {{env}} \`id\``))
  host = await startHost({ home })
})
after(() => host?.stop())

const bash = (command, more) => toolCall('bash', { command, description: 'Run it', ...more })
const lastResult = (requests) => requests.at(-1).toolResults.at(-1).text.trim()
const run = async (session, command) => lastResult(await session.send('run it', [bash(command)]))

async function sessionWith(prefix, options) {
  const session = await host.session({ cwd: project, ...options })
  const { kind, text } = await session.command(`/env python=${prefix}`)
  assert.equal(kind, 'success', text)
  return session
}

/** What a subagent of `session` gets from `command`. */
async function runInSubagent(session, command) {
  const task = `delegated ${crypto.randomUUID()}`
  const isChild = (request) => request.sessionId !== session.id && request.text.includes(task)
  host.model.script(isChild, [bash(command), 'Ran it.'])
  await session.send('delegate', [toolCall('subagent', { description: 'Run', prompt: task, run_in_background: false })])
  return waitFor(() => host.model.steps().filter(isChild)[1])
}

test('a bare python is the chosen one in the session and its subagent, and not in another session', async () => {
  const session = await sessionWith('.venv')
  assert.equal(await run(session, PRINT_PREFIX), plain)
  assert.equal(await run(session, 'env | grep ^DSH_ENV_'), `DSH_ENV_PYTHON=${plain}/bin/python`)

  const child = await runInSubagent(session, PRINT_PREFIX)
  assert.equal(lastResult([child]), plain)
  assert.equal(child.count(HEADING), 1)

  const other = await host.session({ cwd: project })
  assert.doesNotMatch(await run(other, `${PRINT_PREFIX}; env | grep ^DSH_ENV_; echo $PATH`), /\.venv|DSH_ENV_/)
  assert.equal(other.requests.at(-1).count(HEADING), 0)
  assert.deepEqual(session.requests.at(-1).toolNames, other.requests.at(-1).toolNames)
})

test('it holds inside the sandbox, and a program in the environment cannot stand in for the sandbox', async () => {
  const session = await sessionWith('.venv', { permission: 'workspace-write' })
  const impostors = ['bwrap', 'bash'].map((name) => path.join(plain, 'bin', name))
  for (const file of impostors) fs.writeFileSync(file, '#!/bin/sh\necho impostor\n', { mode: 0o755 })
  try {
    assert.equal(await run(session, PRINT_PREFIX), plain)
  } finally {
    impostors.forEach((file) => fs.rmSync(file))
  }
})

test('hooks, the approval prompt, jobs and the log see the command as the model wrote it', async () => {
  const session = await sessionWith('.venv', { permission: 'workspace-write' })
  await session.run((ctx, agent, _, { state }) => {
    const seen = (state.seen = [])
    const note = (execution) => execution.agent === agent && seen.push(execution.arguments.command)
    let current
    const approve = async () => (note(current), 'allowed-once')
    state.stop = [
      ctx.on('tools/pre-execute', (execution, next) => (note((current = execution)), next())),
      ctx.on('approval/request', approve, { prepend: true }),
      ctx.on('tools/post-execute', (execution, _, next) => (note(execution), next())),
    ]
  })
  const escalation = { sandbox_permissions: 'danger-full-access', justification: 'To test it.' }
  assert.equal(lastResult(await session.send('run it', [bash(PRINT_PREFIX, escalation)])), plain)
  const seen = await host.run((_, __, { state }) => (state.stop.forEach((stop) => stop()), state.seen))
  assert.deepEqual(seen, [PRINT_PREFIX, PRINT_PREFIX, PRINT_PREFIX])

  const inBackground = `${PRINT_PREFIX} > prefix.txt`
  const requests = await session.send('again', [bash(inBackground, { run_in_background: true }), toolCall('job_list')])
  assert.ok(lastResult(requests).includes(inBackground), lastResult(requests))
  const output = path.join(project, 'prefix.txt')
  await waitFor(() => fs.existsSync(output) && fs.readFileSync(output, 'utf8').trim() === plain)
  assert.doesNotMatch(JSON.stringify(await session.events()), /export PATH|DSH_ENV_PRELUDE/)
})

test('a prefix with spaces, quotes and $ stays one path, and its block is sent once', async () => {
  const session = await sessionWith(awkward)
  assert.equal(await run(session, PRINT_PREFIX), awkward)
  const [request] = await session.send('again')
  assert.equal(request.count(HEADING), 1)
  assert.ok(request.text.includes(`Python: ${path.basename(awkward)} (venv, Python 3.`))
})

test("the minimal preset's persistent shell follows the selection and keeps its own state", async () => {
  const session = await sessionWith(awkward, { preset: 'minimal' })
  const shell = async (command) => lastResult(await session.send('run it', [toolCall('bash', { command })]))
  const ended = (code) => `\n[Command finished with exit code ${code}]`
  assert.equal(await shell(`export KEPT=yes PATH=/kept:$PATH; ${PRINT_PREFIX}; (exit 3)`), awkward + ended(3))
  await session.command('/env python=.venv')
  assert.equal(await shell(`${PRINT_PREFIX}; echo $DSH_ENV_PYTHON`), `${plain}\n${plain}/bin/python${ended(0)}`)
  await session.command('/env clear')
  const left = await shell('echo "$KEPT [$DSH_ENV_PYTHON] $PATH"')
  assert.match(left, /^yes \[\] \/kept:/)
  assert.ok(!left.includes(project), left)
  assert.doesNotMatch(JSON.stringify(await session.events()), /__dsh_env/)
})

test('a shell call made by a program of the ptc preset runs it too', async () => {
  const session = await sessionWith('.venv', { preset: 'ptc' })
  const code = `return (await tools.bash(${JSON.stringify({ command: PRINT_PREFIX, description: 'Run it' })})).stdout.text`
  const result = lastResult(await session.send('run it', [toolCall('run_code', { code, description: 'Run it' })]))
  assert.ok(result.includes(plain), result)
})

test('the model lists and chooses with its tool, and the next step knows', async () => {
  const session = await host.session({ cwd: project })
  const requests = await session.send('use the venv', [
    toolCall('session_env', { action: 'list', kind: 'venv' }),
    toolCall('session_env', { action: 'set', slot: 'r', name: 'venv:.venv' }),
    toolCall('session_env', { action: 'set', slot: 'python', name: 'venv:.venv' }),
    bash(PRINT_PREFIX),
  ])
  const [listed, refused, set, ran] = requests.at(-1).toolResults
  assert.equal(JSON.parse(listed.text).entries[0].prefix, plain)
  assert.ok(refused.isError && refused.text.includes('has no Rscript'), refused.text)
  assert.equal(JSON.parse(set.text).selection.python.prefix, plain)
  assert.equal(ran.text.trim(), plain)
  assert.deepEqual(
    requests.map((request) => request.count(HEADING)),
    [0, 0, 0, 1, 1],
  )
})

test('a selection that has vanished is told to the model, and once to the user', async () => {
  const doomed = makeVenv(path.join(host.project(), 'doomed'))
  const session = await sessionWith(doomed)
  fs.rmSync(doomed, { recursive: true })
  assert.match(await run(session, PRINT_PREFIX), /environment doomed is missing[^]*exit code: 127/)
  assert.match(session.requests[0].text, /- The chosen Python environment doomed is missing/)
  const told = async () => (await session.events('command/done')).filter(({ data }) => /is missing/.test(data.text))
  await waitFor(async () => (await told()).length)
  await session.send('again')
  assert.equal((await told()).length, 1)
})

test('a conda environment is activated inside the sandbox, where its scripts cannot write outside', async () => {
  const prefix = makeVenv(path.join(project, 'geo'))
  const escaped = path.join(host.home.path, 'escaped')
  writeFiles(prefix, {
    'conda-meta/state': JSON.stringify({ env_vars: { TEAM: 'maps' } }),
    'etc/conda/activate.d/a.sh': `export GDAL_DATA=$CONDA_PREFIX/share/gdal; touch ${escaped} 2>/dev/null`,
  })
  const session = await sessionWith(prefix, { permission: 'workspace-write' })
  assert.equal(await run(session, 'echo $GDAL_DATA $TEAM'), `${prefix}/share/gdal maps`)
  assert.ok(!fs.existsSync(escaped))
})

test('an environment that the sandbox hides says so, and no other Python runs in its place', async (t) => {
  const hidden = makeVenv(path.join(host.project(), 'temporary'))
  const session = await sessionWith(hidden, { permission: 'workspace-write' })
  const result = await run(session, `test -e ${hidden} && echo visible; python3 -V`)
  if (result.includes('visible')) return t.skip('this sandbox does not hide the temporary folder')
  assert.match(result, /temporary cannot be used in the sandbox[^]*exit code: 127/)
  assert.doesNotMatch(result, /Python 3/)
  assert.match(session.requests[0].text, /- The chosen Python environment temporary cannot be used/)
  assert.match((await session.command('/env')).text, /^Python: .*cannot be used in the sandbox/)
})

test('other tools’ environments are found, a name is pinned from PATH, and a pinned shim runs', async () => {
  const cwd = host.project()
  const wrapped = makeVenv(path.join(host.home.path, '.virtualenvs/scraper'))
  fs.cpSync(wrapped, path.join(cwd, 'packages/api/.venv'), { recursive: true })
  const session = await host.session({ cwd })
  assert.match((await session.command('/env list')).text, /packages\/api\/\.venv[^]*venv:scraper/)
  assert.match((await session.command('/env add python3')).text, /^Pinned:\ncustom:.* \//)

  const shim = path.join(host.home.path, '.pyenv/shims/python3')
  const findsTheNext = 'PATH=$(echo "$PATH" | sed "s|${0%/*}:||"); exec python3 "$@"'
  writeFiles(host.home.path, { '.pyenv/shims/python3': `#!/bin/sh\n${findsTheNext}\n` })
  fs.chmodSync(shim, 0o755)
  await session.command(`/env python=${shim}`)
  assert.equal(await run(session, 'timeout 20 python3 -c "print(1)"; timeout 20 python -c "print(2)"'), '1\n2')
})

test('a new default leaves the open chats as they were, and reaches a blank one', async () => {
  const cwd = host.project()
  const [open, blank, saving] = await Promise.all([1, 2, 3].map(() => host.session({ cwd })))
  await open.send('hello')
  await saving.command(`/env python=${plain}`)
  assert.match((await saving.command('/env default')).text, /1 other chat keeps what it had/)
  assert.equal(await run(open, 'echo "[$DSH_ENV_PYTHON]"'), '[]')
  assert.equal(await run(blank, PRINT_PREFIX), plain)
})

test("the settings apply live, and their defaults are the sidecar's", async () => {
  const declared = await host.run((ctx) => {
    const { config } = [...ctx.get('loader').entries()].find((entry) => entry.options.id === 'session-env').fiber
    return Object.fromEntries(Object.entries(config).map(([key, value]) => [key, value.get()]))
  })
  const stdout = execFileSync(SIDECAR, ['call', 'rpc.discover'], { maxBuffer: Infinity })
  const fields = Object.entries(JSON.parse(stdout).components.schemas.EnvsConfig.properties)
  assert.deepEqual(declared, Object.fromEntries(fields.map(([key, field]) => [key, field.default])))
  for (const bad of [{ probeTimeoutMs: 0 }, { condaCommand: ' ' }]) {
    await assert.rejects(host.updateSettings('session-env', bad))
  }

  const session = await sessionWith('.venv')
  const switches = (on) => ({ prependPath: on, registerTool: on, registerContext: on })
  await host.updateSettings('session-env', switches(false))
  assert.equal(await run(session, 'echo $DSH_ENV_PYTHON; echo $PATH | grep -c .venv; true'), `${plain}/bin/python\n0`)
  assert.equal(session.requests[0].count(HEADING), 0)
  assert.ok(!session.requests[0].toolNames.includes('session_env'))
  await host.updateSettings('session-env', switches(true))
  assert.equal(await run(session, PRINT_PREFIX), plain)
  assert.ok(session.requests.at(-1).toolNames.includes('session_env'))
})

test('switched off it leaves nothing, and unused it adds only its tool', async () => {
  const firstRequest = async () => (await (await host.session({ cwd: project })).send('hello'))[0]
  const session = await sessionWith('.venv')
  const withRow = await firstRequest()
  await host.setRowEnabled('session-env', false)
  const withoutRow = await firstRequest()
  assert.equal(withRow.system, withoutRow.system)
  const timeless = (request) => request.texts.filter((text) => !text.startsWith('Time sampled'))
  assert.deepEqual(timeless(withRow), timeless(withoutRow))
  assert.deepEqual(
    withRow.body.tools.filter((tool) => tool.name !== 'session_env'),
    withoutRow.body.tools,
  )
  assert.notEqual(await run(session, PRINT_PREFIX), plain)
  // The settings' `env` shares the wrapper around the shell.
  await host.setRowEnabled('extension-manager', false)
  const isWrapped = await host.run((ctx) => Object.hasOwn(ctx.get('shell'), 'resolve'))
  await host.setRowEnabled('extension-manager', true)
  assert.equal(isWrapped, false)
  await assert.rejects(session.command('/env'), /Unknown command/)
  await host.setRowEnabled('session-env', true)
  assert.equal(await run(session, PRINT_PREFIX), plain)
})

test('it stands down with one message while the original is enabled', async () => {
  const session = await sessionWith('.venv')
  const answer = () => session.command('/env').then(({ text }) => text, String)
  await host.setRowEnabled('envsel', true)
  await waitFor(async () => (await answer()) === 'the original')
  await assert.rejects(host.call('envs/get', { sessionId: session.id }), { code: 'unknown-method' })
  await host.setRowEnabled('session-env', false)
  await host.setRowEnabled('session-env', true)
  assert.equal(await answer(), 'the original')
  assert.equal(host.stderr.match(/session-env stands down/g).length, 1)
  await host.setRowEnabled('envsel', false)
  await waitFor(async () => (await answer()).includes(plain))
})

test('after a restart it holds, also through closed ancestors', async () => {
  const session = await sessionWith('.venv')
  await session.send('hello')
  const grandchild = await (await session.fork()).fork()
  await host.restart()
  assert.equal((await host.call('envs/get', { sessionId: grandchild.id })).source, 'ancestor')
  await assert.rejects(host.call('envs/get', { sessionId: 'nobody' }), { code: 'session-not-found' })
  assert.equal(await run(grandchild, PRINT_PREFIX), plain)
  assert.equal(await host.run((ctx, id) => Boolean(ctx.get('agents').get(id)), session.id), false)
  assert.equal(await run(session, PRINT_PREFIX), plain)
  // dsh sends the whole runtime context again when any part of it has changed.
  const blocks = session.requests.at(-1).text.match(new RegExp(`${HEADING}\n.*`, 'g'))
  assert.equal(new Set(blocks).size, 1)
})

test('after a restart, a new default leaves the earlier chats as they were, and reaches a blank one', async () => {
  const cwd = host.project()
  async function saveDefault(prefix) {
    const saving = await sessionWith(prefix, { cwd })
    return (await saving.command('/env default')).text
  }
  const hadNone = await host.session({ cwd })
  await hadNone.send('hello')
  await saveDefault(plain)
  const [hadPlain, blank] = await Promise.all([1, 2].map(() => host.session({ cwd })))
  assert.equal(await run(hadPlain, PRINT_PREFIX), plain)
  await host.restart()

  const other = makeVenv(path.join(cwd, '.venv'))
  const answer = await saveDefault(other)
  assert.equal(await run(hadPlain, PRINT_PREFIX), plain)
  assert.equal(await run(hadNone, 'echo "[$DSH_ENV_PYTHON]"'), '[]')
  assert.equal(await run(blank, PRINT_PREFIX), other)
  assert.match(answer, /1 other chat keeps what it had/)
})

test("dsh headless uses the workspace's default", async () => {
  await (await sessionWith('.venv')).command('/env default')
  const { requests } = await host.home.headless('run it', { cwd: project, replies: [bash(PRINT_PREFIX)] })
  assert.equal(lastResult(requests), plain)
  assert.ok(requests[0].toolNames.includes('session_env'))
})
