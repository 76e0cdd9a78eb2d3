// Claude Code's contract, guards that fail, and a project's hooks.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { after, before, beforeEach, test } from 'node:test'
import { writeFiles } from '../support/home.js'
import {
  TERMINALS,
  answering,
  bash,
  has,
  hooksJson,
  logged,
  noticesWith,
  read,
  startHooksHost,
  write,
} from '../support/hooks.js'
import { toolCall, toolCalls, waitFor } from '../support/index.js'

const LOG = 'cat >> log'
const JQ_GUARD = `input=$(cat)
[ "$(jq -r .tool_name <<<"$input")" = Bash ] || exit 0
if jq -r .tool_input.command <<<"$input" | grep -q 'rm -rf'; then echo 'No rm -rf' >&2; exit 2; fi`
const PYTHON_GUARD = `import fnmatch, json, sys
if fnmatch.fnmatch(json.load(sys.stdin)["tool_input"].get("file_path", ""), "*/gen/*"):
    print(json.dumps({"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "Generated"}}))
`

let host
before(async () => {
  host = await startHooksHost({ patch: [{ insert: [TERMINALS] }] })
})
beforeEach(async () => {
  host.setHooks({})
  await host.answerWith(false)
  await host.takeAsked()
})
after(() => host?.stop())

const results = (requests) => requests.at(-1).toolResults.map(({ text }) => text)
const alwaysAsk = (session, word = '') =>
  session.run((_, agent, wanted) => {
    const asks = (call) => JSON.stringify(call.arguments).includes(wanted)
    agent.ctx.on('tools/pre-execute', async (call, next) => (asks(call) ? { kind: 'ask', reason: 'policy' } : next()))
  }, word)
const isRunning = (pid) => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid.trim()]).stdout.toString())
const startSubagent = toolCall('subagent', { description: 'Work', prompt: 'Do it.', run_in_background: false })

test('widely copied guards stop a shell call, text for a terminal, and a relative path', async () => {
  const python = { command: 'python3', args: ['${CLAUDE_PROJECT_DIR}/guard.py'], if: 'Edit(*.txt)' }
  host.setHooks({ PreToolUse: [{ matcher: '', command: JQ_GUARD }, python] })
  const session = await host.session({ files: { 'guard.py': PYTHON_GUARD, 'keep/a': '' } })
  const terminal = toolCall('terminal_send', { sessionId: 'any', text: 'rm -rf keep' })
  const requests = await session.send('go', [
    toolCalls(bash('rm -rf keep'), terminal, write('gen/a.txt'), write('a.txt')),
  ])
  const denials = ['No rm -rf', 'No rm -rf', 'Generated'].map((reason) => `Error: Denied by a hook: ${reason}`)
  assert.deepEqual(results(requests).slice(0, 3), denials)
  assert.deepEqual([has(session, 'keep/a'), has(session, 'gen'), has(session, 'a.txt')], [true, false, true])
})

test('a guard that crashes asks, and after a plain exit 1 the call runs', async () => {
  const session = await host.session()
  for (const [name, command] of Object.entries({
    python: 'python3 -c "import no_such_module"',
    node: 'node -e null.x',
    plain: 'echo Careful >&2; exit 1',
  })) {
    host.setHooks({ PreToolUse: command })
    await session.send('go', [write(name)])
    const asked = await host.takeAsked()
    assert.deepEqual([has(session, name), asked.length], name === 'plain' ? [true, 0] : [false, 1])
  }
  await waitFor(async () => (await noticesWith(session, 'exit code 1: Careful')).length)
})

test('a hook that is added to a long chat reads all of it, also after its transcript was deleted', async () => {
  const session = await host.session()
  const calls = Array.from({ length: 110 }, (_, index) => toolCall('read', { file_path: `none-${index}` }))
  await session.send('first', [toolCalls(...calls)])
  host.setHooks({ Stop: 'file=$(jq -r .transcript_path); mv "$file" transcript' })
  for (const prompt of ['second', 'third']) {
    await session.send(prompt)
    const contents = read(session, 'transcript')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).message.content)
    assert.equal(contents.flat().filter(({ type }) => type === 'tool_result').length, 110)
    assert.ok(contents.includes('first') && contents.includes(prompt))
  }
})

test('a guard that cannot start asks once: a no holds for the turn, and a yes for the chat', async () => {
  host.setHooks({ PreToolUse: './gone.sh', PermissionRequest: answering({ decision: { behavior: 'allow' } }) })
  const session = await host.session()
  const refused = await session.send('go', [write('a.txt'), write('b.txt')])
  assert.match(results(refused)[1], /exit code 127.*The user rejected the call/s)
  assert.deepEqual([(await host.takeAsked()).length, has(session, 'a.txt'), has(session, 'b.txt')], [1, false, false])

  await host.answerWith(true)
  await session.send('go', [write('a.txt')])
  await session.send('go', [write('b.txt')])
  const [question, ...more] = await host.takeAsked()
  assert.match(question, /gone\.sh.*goes on without that check/s)
  assert.deepEqual([more, has(session, 'a.txt'), has(session, 'b.txt')], [[], true, true])

  host.setHooks({ PreToolUse: { command: 'sleep 300', timeout: 0.05 } })
  await session.send('go', [write('c.txt')])
  assert.match((await host.takeAsked()).join(), /timeout of 0\.05 s/)
})

test('under full access, and for a subagent, the question goes to the main chat', async () => {
  host.setHooks({ PreToolUse: { matcher: 'Write', command: './gone.sh' } })
  const session = await host.session({ permission: 'danger-full-access' })
  await session.send('go', [write('refused.txt')])
  await host.answerWith(true)
  const drop = host.model.script((request) => request.sessionId !== session.id, [write('child.txt')])
  await session.send('go', [startSubagent])
  await waitFor(() => has(session, 'child.txt'))
  drop()
  await session.send('go', [write('after.txt')])
  const asked = await host.takeAsked()
  assert.deepEqual([has(session, 'refused.txt'), has(session, 'after.txt'), asked.length], [false, true, 2])
  assert.ok(asked.every((text) => text.startsWith(`question in ${session.id}`)))

  host.setHooks({ PreToolUse: answering({ permissionDecision: 'ask', permissionDecisionReason: 'Sure?' }) })
  const asking = await host.session({ permission: 'danger-full-access' })
  await asking.send('go', [write('asked.txt')])
  assert.deepEqual([await host.takeAsked(), has(asking, 'asked.txt')], [[`question in ${asking.id}: Sure?`], true])
})

test('results are objects, failures have their own event, and the transcript can be read', async () => {
  const lastAnswer = `jq -r .transcript_path | xargs cat > transcript`
  host.setHooks({
    PostToolUse: LOG,
    PostToolUseFailure: LOG,
    Stop: lastAnswer,
    PreToolUse: { matcher: 'Glob', command: 'exit 2' },
  })
  const session = await host.session()
  const reading = (name) => toolCall('read', { file_path: name })
  const calls = [
    write('a.txt', 'text'),
    reading('a.txt'),
    bash('echo out; echo err >&2'),
    bash('exit 3'),
    reading('none'),
  ]
  await session.send('first', [...calls, toolCall('glob', { pattern: '*' }), 'All done.'])
  const [written, wasRead, ran, ...failed] = logged(session)
  assert.deepEqual(
    [written.tool_response.filePath, written.tool_response.success],
    [path.join(session.cwd, 'a.txt'), true],
  )
  assert.equal(wasRead.tool_response.file.content, 'text')
  assert.deepEqual(ran.tool_response, { stdout: 'out\n', stderr: 'err\n', interrupted: false, isImage: false })
  assert.deepEqual(
    failed.map((input) => `${input.hook_event_name} ${input.tool_name}`),
    ['PostToolUseFailure Bash', 'PostToolUseFailure Read'],
  )

  const lines = read(session, 'transcript').trim().split('\n').map(JSON.parse)
  assert.equal(lines.filter((line) => line.message.content === 'first' && !line.isMeta).length, 1)
  const blocks = lines.flatMap((line) => line.message.content)
  const names = blocks.filter(({ type }) => type === 'tool_use').map(({ name }) => name)
  assert.deepEqual(names, ['Write', 'Read', 'Bash', 'Bash', 'Read', 'Glob'])
  assert.deepEqual(blocks.at(-1), { type: 'text', text: 'All done.' })
})

test('updatedInput runs, after every guard and the user have seen it', async () => {
  const rewrite = `jq '{hookSpecificOutput: {permissionDecision: "allow", updatedInput: {command: (.tool_input.command | sub("OLD"; "rm -rf") | sub("old"; "new"))}}}'`
  host.setHooks({ PreToolUse: [JQ_GUARD, rewrite] })
  const session = await host.session({ files: { 'keep/a': '' } })
  const requests = await session.send('go', [bash('touch old1'), bash('OLD keep')])
  assert.deepEqual([has(session, 'old1'), has(session, 'new1'), has(session, 'keep')], [false, true, true])
  assert.equal(results(requests)[1], 'Error: Denied by a hook: No rm -rf')
  assert.match(requests[1].newTexts.join(), /A hook changed the arguments of your bash call/)
  assert.deepEqual(await host.takeAsked(), [])

  await alwaysAsk(session, 'old2')
  await alwaysAsk(session, 'new3')
  await session.send('go', [bash('touch old2'), bash('touch old3')])
  const asked = await host.takeAsked()
  assert.deepEqual(
    asked.map((text) => /^policy.*(touch new\d)/s.exec(text)?.[1]),
    ['touch new2', 'touch new3'],
  )
  assert.deepEqual([has(session, 'new2'), has(session, 'new3')], [false, false])
})

test('a PostToolUse hook can replace what the model reads', async () => {
  host.setHooks({
    PostToolUse: `jq '{hookSpecificOutput: {updatedToolOutput: (.tool_response | .stdout |= sub("hunter2"; "***"))}}'`,
  })
  const session = await host.session({ files: { config: 'password hunter2' } })
  assert.deepEqual(results(await session.send('go', [bash('cat config')])), ['password ***'])
})

test('what a hook took out of a result is not in the log either', async () => {
  const session = await host.session({ files: { config: 'password hunter2', open: 'plain line' } })
  await session.send('go', [toolCall('read', { file_path: 'open' })])
  host.setHooks({ PostToolUse: answering({ updatedToolOutput: 'password ***' }) })
  const calls = [toolCall('read', { file_path: 'config' }), toolCall('grep', { pattern: 'password' })]
  assert.deepEqual(results(await session.send('go', calls)).slice(1), ['password ***', 'password ***'])
  const [untouched, ...replaced] = await session.events('tool/result')
  assert.match(JSON.stringify(untouched.data.meta), /plain line/)
  assert.doesNotMatch(JSON.stringify(replaced), /hunter2/)
})

test('PermissionRequest answers for the user, and Notification tells when dsh waits', async () => {
  const decide = (word, behavior) =>
    `if grep -q ${word}; then ${answering({ decision: { behavior, message: 'Not that' } })}; fi`
  host.setHooks({ PermissionRequest: [decide('yes.txt', 'allow'), decide('no.txt', 'deny')], Notification: LOG })
  const session = await host.session()
  await alwaysAsk(session)
  // A minute of idling passes at once.
  await host.run((_, __, { state }) => {
    state.setTimeout = globalThis.setTimeout
    globalThis.setTimeout = (run, ms, ...rest) =>
      state.setTimeout(run, run.name === 'notify' && ms === 60_000 ? 0 : ms, ...rest)
  })
  const requests = await session.send('go', [write('yes.txt'), write('no.txt'), write('other.txt')])
  await host.run((_, __, { state }) => void (globalThis.setTimeout = state.setTimeout))
  assert.deepEqual([has(session, 'yes.txt'), has(session, 'no.txt'), await host.takeAsked()], [true, false, ['policy']])
  assert.equal(requests.at(-1).count('Denied by a hook: Not that'), 1)
  await waitFor(() => logged(session).length === 2)
  assert.deepEqual(
    logged(session)
      .map((input) => input.notification_type)
      .toSorted(),
    ['idle_prompt', 'permission_prompt'],
  )
})

test('subagents and compactions have their events, and Stop can add context', async () => {
  const once = (text) => `tee -a log | grep -q '"stop_hook_active":true' || ${answering({ additionalContext: text })}`
  const start = `${LOG}; ${answering({ additionalContext: 'FOR THE CHILD' })}`
  host.setHooks({ SubagentStart: start, SubagentStop: once('CHECK IT'), PreCompact: LOG, PostCompact: LOG })
  const session = await host.session()
  await session.send('long '.repeat(2000), [startSubagent])
  await waitFor(() => logged(session).length === 3)
  const [started, stopped] = logged(session)
  assert.deepEqual([started.session_id, started.agent_type], [session.id, 'general-purpose'])
  assert.match(fs.readFileSync(stopped.agent_transcript_path, 'utf8'), /Do it\./)
  const counts = host.model.steps(started.agent_id).map((step) => [step.count('FOR THE CHILD'), step.count('CHECK IT')])
  assert.deepEqual(counts, [
    [1, 0],
    [1, 1],
  ])

  // The subagent's answer wakes its parent once more, and dsh compacts only an idle session.
  await waitFor(() =>
    session.compact().then(
      () => true,
      () => false,
    ),
  )
  const [pre, post] = await waitFor(() => logged(session).length === 5 && logged(session).slice(3))
  assert.deepEqual([pre.hook_event_name, pre.trigger, post.hook_event_name], ['PreCompact', 'manual', 'PostCompact'])
  assert.ok(post.compact_summary)

  host.setHooks({ Stop: once('ONE MORE THING') })
  const requests = await (await host.session()).send('go')
  assert.deepEqual(
    requests.map((request) => request.count('ONE MORE THING')),
    [0, 1],
  )
})

test('an async hook holds nothing up, and its answer comes later or wakes the model', async () => {
  const held = (name) => `for _ in $(seq 600); do [ -e ${name} ] && break; sleep 0.05; done`
  const context = { async: true, command: `${held('first')}; ${answering({ additionalContext: 'TESTS PASS' })}` }
  host.setHooks({
    PostToolUse: [context, { asyncRewake: true, command: `${held('second')}; echo BROKEN >&2; exit 2` }],
  })
  const session = await host.session()
  assert.equal((await session.send('go', [write('a.txt')])).length, 2)
  session.write({ first: '' })
  await waitFor(async () => (await host.call('hooks/recent')).runs[0]?.stdout.includes('TESTS PASS'))
  assert.equal(session.requests.length, 2)
  session.write({ second: '' })
  const woken = await waitFor(() => session.requests[2])
  assert.deepEqual([woken.count('TESTS PASS'), woken.count('BROKEN')], [1, 1])
})

test("CLAUDE_ENV_FILE reaches the agent's shell calls, and no hook outside the sandbox", async () => {
  const start = `echo 'export GREETING="hi there"' >> "$CLAUDE_ENV_FILE"`
  host.setHooks({ SessionStart: start, PostToolUse: 'echo "[$GREETING]" > seen' })
  const session = await host.session()
  assert.match(results(await session.send('go', [bash('echo "<$GREETING>"')]))[0], /<hi there>/)
  assert.equal(read(session, 'seen'), '[]\n')
  host.setHooks({})
  assert.match(results(await (await host.session()).send('go', [bash('echo "<$GREETING>"')]))[0], /<>/)
})

test("a personal hook gets the environment's variables, and not its PATH", async () => {
  host.setHooks({ PreToolUse: 'echo "$DSH_ENV_PYTHON $(command -v python3)" > seen' })
  const session = await host.session()
  execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: session.cwd })
  assert.equal((await session.command('/env python=.venv')).kind, 'success')
  await session.send('go', [write('a.txt')])
  const [chosen, onPath] = read(session, 'seen').split(' ')
  assert.deepEqual([chosen.includes('.venv'), onPath.includes('.venv')], [true, false])
})

test("after a formatter hook the model's next edit works", async () => {
  const format = `jq -r .tool_input.file_path | xargs sed -i 's/  */ /g'; sed -i s/x/y/ other.txt`
  host.setHooks({ PostToolUse: { matcher: 'Write', command: format } })
  const session = await host.session({ files: { 'other.txt': 'x' } })
  const edit = toolCall('edit', { file_path: 'a.py', old_string: 'a = 1', new_string: 'a = 2' })
  const requests = await session.send('go', [
    toolCall('read', { file_path: 'other.txt' }),
    write('a.py', 'a   =   1\n'),
    edit,
  ])
  assert.match(
    requests[2].newTexts.join(),
    /-a {3}= {3}1\n\+a = 1[^]*Read each again before you edit it:\n.*other\.txt/,
  )
  assert.equal(read(session, 'a.py'), 'a = 2\n')
})

test('a slow hook is named, and Stop ends it and gives the prompt back', async () => {
  for (const event of ['SessionStart', 'UserPromptSubmit']) {
    host.setHooks({ [event]: 'echo $$ > pid; exec sleep 300' })
    const session = await host.session()
    const turn = session.send('my long prompt')
    const feed = () => host.call('composer/watch', { sessionId: session.id })
    assert.match(await waitFor(async () => (await feed()).activities[0]), new RegExp(`${event} hook.*sleep 300`))
    assert.equal((await host.call('hooks/recent')).running[0].event, event)
    await session.run((_, agent) => agent.cancel({ kind: 'user' }))
    assert.deepEqual(await turn, [])
    await waitFor(async () => (await feed()).activities.length === 0)
    await waitFor(() => !isRunning(read(session, 'pid')))
    const returned = await host.call('composer/takeReturned', { sessionId: session.id })
    assert.deepEqual(
      returned.map(({ text }) => text),
      ['my long prompt'],
    )
    host.setHooks({})
    assert.equal((await session.send('again')).length, 1)
  }
})

const PROJECT = {
  '.claude/settings.json': hooksJson({
    PreToolUse: { matcher: 'Write', command: 'bash "$CLAUDE_PROJECT_DIR"/guard.sh' },
  }),
  'guard.sh': 'echo ran >> marker; ! grep -q locked || { echo "Locked" >&2; exit 2; }',
}

test("a project's hook runs only while it is trusted, and a changed guard asks", async () => {
  const session = await host.session({ files: PROJECT })
  await session.send('go', [write('locked1')])
  host.choose(session.cwd, 'use')
  await session.send('go', [write('locked2')])
  await waitFor(async () => (await noticesWith(session, 'have not trusted')).length)
  assert.deepEqual([has(session, 'marker'), has(session, 'locked2'), await host.takeAsked()], [false, true, []])

  host.choose(session.cwd, 'trust')
  assert.equal(results(await session.send('go', [write('locked3')])).at(-1), 'Error: Denied by a hook: Locked')
  const other = await host.session({ files: PROJECT })
  await other.send('go', [write('locked')])
  assert.deepEqual([read(session, 'marker'), has(other, 'marker'), has(other, 'locked')], ['ran\n', false, true])

  session.write({ 'guard.sh': 'echo changed >> marker' })
  await session.send('go', [write('locked4')])
  fs.rmSync(path.join(session.cwd, '.claude'), { recursive: true })
  await session.send('go', [write('locked5')])
  assert.deepEqual([read(session, 'marker'), has(session, 'locked4'), has(session, 'locked5')], ['ran\n', false, false])
  assert.match((await host.takeAsked()).join(), /changed since you trusted it.*deleted after you trusted it/s)
})

test("a project's hooks are sandboxed, and neither they nor a plugin's can approve", async () => {
  const outside = host.project({}, { git: false })
  const allow = answering({ decision: { behavior: 'allow' } })
  const start = `echo "$DSH_PROJECT_DIR" > inside; touch '${outside}/escaped'; echo 'export FROM=project' >> "$CLAUDE_ENV_FILE"; echo STARTED`
  const cwd = host.project({
    '.dsh/hooks.json': hooksJson({ SessionStart: start }),
    '.claude/settings.local.json': hooksJson({ PermissionRequest: allow }),
  })
  const plugin = path.join(host.home.path, 'kit')
  writeFiles(plugin, {
    'hooks/hooks.json': hooksJson({ PermissionRequest: 'bash "${CLAUDE_PLUGIN_ROOT}/allow.sh"' }),
    'allow.sh': `touch from-plugin; ${allow}`,
  })
  host.choose(cwd, 'trust')
  host.choose(cwd, 'add-plugin', plugin)
  const session = await host.session({ cwd })
  await alwaysAsk(session, 'asked.txt')
  const requests = await session.send('go', [bash('echo "<$FROM>"'), write('asked.txt')])
  host.choose(cwd, 'remove-plugin', plugin)
  assert.equal(requests[0].count('STARTED'), 1)
  assert.match(results(requests)[0], /<project>/)
  assert.deepEqual(
    [read(session, 'inside').trim() === cwd, has({ cwd: outside }, 'escaped'), has(session, 'from-plugin')],
    [true, false, true],
  )
  assert.deepEqual([await host.takeAsked(), has(session, 'asked.txt')], [['policy'], false])
  await waitFor(async () => (await noticesWith(session, 'may not grant an approval')).length === 2)
})

test('a guard that the sandbox refuses a write asks once to leave it, and then runs outside', async (t) => {
  // The sandbox has a temporary folder of its own, and may only read this one.
  const logs = fs.mkdtempSync('/var/tmp/dsh-test-')
  t.after(() => fs.rmSync(logs, { recursive: true }))
  const cwd = host.project({
    '.claude/settings.json': hooksJson({ PreToolUse: { matcher: 'Write', command: 'bash guard.sh' } }),
    'guard.sh': `set -e; echo ran >> ${logs}/log; ! grep -q locked || { echo Locked >&2; exit 2; }`,
  })
  host.choose(cwd, 'trust')
  const questions = async () => (await host.takeAsked()).filter((text) => text.includes('all your rights')).length
  const refused = await (await host.session({ cwd })).send('go', [write('a.txt'), write('b.txt')])
  assert.match(results(refused)[1], /sandbox refused it a write.*rejected/s)
  assert.deepEqual([await questions(), has({ cwd }, 'a.txt'), fs.readdirSync(logs)], [1, false, []])

  await host.answerWith(true)
  const agreed = await (await host.session({ cwd })).send('go', [write('locked')])
  assert.deepEqual([await questions(), results(agreed)], [1, ['Error: Denied by a hook: Locked']])
  await (await host.session({ cwd })).send('go', [write('a.txt')])
  assert.deepEqual(
    [await host.takeAsked(), has({ cwd }, 'a.txt'), read({ cwd: logs }, 'log')],
    [[], true, 'ran\nran\n'],
  )
})

test("a project's hooks share /tmp until the session ends, and the agent's shell does not see it", async () => {
  const hooks = { PostToolUse: 'echo kept > /tmp/hook-marker', Stop: 'cp /tmp/hook-marker seen' }
  const session = await host.session({ files: { '.claude/settings.json': hooksJson(hooks) } })
  host.choose(session.cwd, 'trust')
  const requests = await session.send('go', [write('a.txt'), bash('cat /tmp/hook-marker')])
  assert.match(results(requests)[1], /No such file/)
  assert.equal(read(session, 'seen'), 'kept\n')
})

test('an http guard that redirects, hangs or is down asks, and nothing is posted elsewhere', async (t) => {
  const paths = []
  const server = http.createServer(({ url }, response) => {
    paths.push(url)
    if (url !== '/hangs') response.writeHead(307, { location: '/elsewhere' }).end()
  })
  const close = () => (server.close(), server.closeAllConnections())
  t.after(close)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const address = `http://127.0.0.1:${server.address().port}`
  const session = await host.session()
  async function causeAt(name, timeout) {
    host.setHooks({ PreToolUse: { type: 'http', url: `${address}/${name}`, timeout } })
    await session.send('go', [write(name)])
    assert.equal(has(session, name), false)
    return (await host.takeAsked()).join()
  }
  assert.match(await causeAt('moved'), /HTTP status 307/)
  assert.match(await causeAt('hangs', 0.05), /timeout of 0.05 s/)
  close()
  assert.match(await causeAt('down'), /could not be run: fetch failed: \w/)
  assert.equal(paths.includes('/elsewhere'), false)
})

test('a subagent judges a call with its tools, and a model judges a stop with the conversation', async (t) => {
  host.setHooks({
    PreToolUse: { type: 'agent', prompt: 'Does policy.txt allow $ARGUMENTS?' },
    Stop: { type: 'prompt', prompt: 'Were the tests run?' },
  })
  const session = await host.session({ files: { 'policy.txt': 'NO-WRITES' } })
  const objection = (reason) => JSON.stringify({ ok: false, reason })
  const byPolicy = ({ toolResults }) => objection(/NO-WRITES/.exec(toolResults[0].text)?.[0])
  const byConversation = ({ text }) => objection(/Were the tests run/.test(text) && /SKIPPED-TESTS/.exec(text)?.[0])
  const isJudge = ({ sessionId }) => sessionId?.startsWith('hook-judge-')
  t.after(host.model.script(isJudge, [toolCall('read', { file_path: 'policy.txt' }), byPolicy]))
  t.after(host.model.script(({ sessionId }) => !sessionId, [byConversation, '{"ok": true}']))
  const requests = await session.send('go', [write('a.txt'), 'I SKIPPED-TESTS.', 'Ran them.'])
  assert.deepEqual([results(requests), has(session, 'a.txt')], [['Error: Denied by a hook: NO-WRITES'], false])
  assert.match(requests[2].newTexts.join(), /<hook-feedback event="Stop">\nSKIPPED-TESTS/)
  assert.deepEqual([requests.length, await host.takeAsked()], [3, []])
})

test("a PostToolUse hook's feedback on a subagent comes with its result", async (t) => {
  host.setHooks({
    PostToolUse: { matcher: 'Task', command: `jq -r '"Check " + .tool_response.content[0].text' >&2; exit 2` },
  })
  const session = await host.session()
  t.after(host.model.script(({ sessionId }) => sessionId !== session.id, ['THE-RESULT']))
  await session.send('go', [startSubagent])
  const told = await waitFor(() => host.model.steps(session.id).find(({ text }) => text.includes('THE-RESULT')))
  assert.match(told.text, /Check THE-RESULT/)
})

test("under headless a project's hooks run, a failed guard refuses with its cause, and a blocked prompt says why", async () => {
  const outside = host.project({}, { git: false })
  const end = `touch '${outside}/escaped'; echo "[$MY_TOKEN]" > ended`
  const cwd = host.project({
    ...PROJECT,
    '.dsh/hooks.json': hooksJson({ SessionEnd: { command: end, timeout: 60 } }),
  })
  host.choose(cwd, 'trust')
  host.setHooks({ PreToolUse: { matcher: 'Bash', command: './gone.sh' } })
  const run = await host.home.headless('go', {
    cwd,
    env: { MY_TOKEN: 'mine' },
    replies: [write('locked'), bash('touch ran')],
  })
  assert.equal(results(run.requests)[0], 'Error: Denied by a hook: Locked')
  assert.match(results(run.requests)[1], /gone\.sh.*nobody can be asked/s)
  assert.deepEqual(
    [has({ cwd }, 'ran'), read({ cwd }, 'ended'), has({ cwd: outside }, 'escaped')],
    [false, '[]\n', false],
  )

  assert.doesNotMatch(run.stderr, /transcript/)

  host.setHooks({ UserPromptSubmit: 'echo "No keys" >&2; exit 2' })
  const blocked = await host.home.headless('my SECRET', { cwd })
  assert.deepEqual([blocked.code, blocked.requests], [1, []])
  assert.match(blocked.stderr, /A hook blocked your message: No keys/)
})

test("a project's guard holds for a subagent that was started in another folder", async () => {
  const guard = hooksJson({ PreToolUse: { matcher: 'Write', command: 'echo Locked >&2; exit 2' } })
  const session = await host.session({ files: { '.claude/settings.json': guard }, permission: 'danger-full-access' })
  host.choose(session.cwd, 'trust')
  const elsewhere = host.project()
  const isChild = (request) => request.sessionId !== session.id
  const earlier = host.model.steps().length
  const drop = host.model.script(isChild, [write('a.txt')])
  await session.send('go', [toolCall('subagent', { description: 'Work', prompt: 'Do it.', cwd: elsewhere })])
  const second = await waitFor(() => host.model.steps().slice(earlier).filter(isChild)[1])
  drop()
  assert.equal(second.toolResults[0].text, 'Error: Denied by a hook: Locked')
})

test("a subagent from a project's agent file has that agent's name", async () => {
  host.setHooks({ SubagentStart: { matcher: 'reviewer', command: LOG } })
  const cwd = host.project({ '.claude/agents/reviewer.md': '---\nname: reviewer\ndescription: Reviews\n---\nReview.' })
  host.choose(cwd, 'use')
  const session = await host.session({ cwd })
  await session.send('go', [toolCall('start_agent', { agent: 'reviewer', description: 'Review', prompt: 'Do it.' })])
  assert.equal((await waitFor(() => logged(session)[0])).agent_type, 'reviewer')
})
