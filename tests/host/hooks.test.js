import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, afterEach, before, test } from 'node:test'
import { startHost, toolCall, toolCalls, waitFor } from '../support/index.js'

let host
let file
before(async () => {
  host = await startHost()
  file = path.join(host.home.dshHome, 'hooks.json')
  // Stands in for the approval panel.
  await host.run((ctx, _, { state }) => {
    state.asked = []
    const answer = async (request) => (state.asked.push(request.reason), state.answer ?? 'rejected')
    ctx.on('approval/request', answer, { prepend: true })
  })
})
afterEach(() => fs.rmSync(file, { force: true }))
after(() => host?.stop())

/** `{ Event: command }` or `{ Event: [matcher, command, timeout] }` */
function setHooks(events) {
  const groups = Object.entries(events).map(([event, hook]) => {
    const [matcher, command, timeout] = Array.isArray(hook) ? hook : [undefined, hook]
    return [event, [{ matcher, hooks: [{ type: 'command', command, timeout }] }]]
  })
  fs.writeFileSync(file, JSON.stringify({ hooks: Object.fromEntries(groups) }))
}

const printing = (answer) => `echo '${JSON.stringify(answer)}'`
const write = (name) => toolCall('write', { file_path: name, content: 'x' })
const has = (session, name) => fs.existsSync(path.join(session.cwd, name))
const read = (session, name) => (has(session, name) ? fs.readFileSync(path.join(session.cwd, name), 'utf8') : '')
const logged = (session) => read(session, 'log').split('\n').filter(Boolean).map(JSON.parse)
const answerWith = (answer) => host.run((_, value, { state }) => void (state.answer = value), answer)
const takeAsked = () => host.run((_, __, { state }) => state.asked.splice(0))
const rows = async (session) => (await session.events('command/done')).map(({ data }) => data)
const rowWith = (session, text) => waitFor(async () => (await rows(session)).find((row) => row.text?.includes(text)))
const isAlive = (pid) => {
  try {
    return process.kill(Number(pid), 0)
  } catch {
    return false
  }
}
const say = (session, texts, how = 'followup') =>
  session.run(
    (_, agent, args) => {
      for (const text of args.texts) {
        const source = { kind: args.how === 'inject' ? 'test' : 'user' }
        agent[args.how]({ id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text }], source })
      }
    },
    { texts, how },
  )

test('every event of a turn runs once, in order, and silent hooks change no request', async () => {
  const plain = await host.session()
  const [expected] = await plain.send('hello')
  const log = 'cat >> log'
  setHooks({ SessionStart: log, UserPromptSubmit: log, PreToolUse: log, PostToolUse: log, Stop: log })
  const session = await host.session({ cwd: plain.cwd })
  const [first] = await session.send('hello', [write('a.txt'), 'Written.'])
  const timeless = (request) => request.text.replace(/^Time sampled.*/m, '')
  assert.equal(timeless(first), timeless(expected))

  const [start, prompt, pre, post, stop, ...rest] = logged(session)
  assert.deepEqual([start.source, start.session_id, start.cwd], ['startup', session.id, session.cwd])
  assert.ok(fs.existsSync(stop.transcript_path))
  assert.equal(prompt.prompt, 'hello')
  assert.deepEqual(
    [pre.tool_name, pre.tool_input],
    ['Write', { file_path: path.join(session.cwd, 'a.txt'), content: 'x' }],
  )
  assert.equal(post.tool_use_id, pre.tool_use_id)
  assert.match(post.tool_response.filePath, /a\.txt/)
  assert.deepEqual([stop.stop_hook_active, stop.last_assistant_message, rest], [false, 'Written.', []])
  assert.match((await session.command('/hooks')).text, /PreToolUse: cat >> log/)
})

test('SessionStart gives context once, and again after a compaction', async () => {
  setHooks({ SessionStart: `sleep 0.2; grep -o '"source":"[a-z]*"'`, UserPromptSubmit: 'echo "{{branch}}"' })
  const session = await host.session()
  const [first] = await session.send('long '.repeat(2000))
  assert.equal(first.count('<hook-context event="SessionStart">\n"source":"startup"\n</hook-context>'), 1)
  assert.equal(first.count('{{branch}}'), 1)
  const [second] = await session.send('again')
  assert.deepEqual([second.count('"startup"'), second.count('{{branch}}')], [1, 2])
  await session.compact()
  assert.equal((await session.send('after'))[0].count('"source":"compact"'), 1)
})

test('a blocked prompt shows its reason, and loses no queued prompt or pending context', async () => {
  setHooks({ SessionStart: 'echo START', UserPromptSubmit: 'if grep -q SECRET; then echo "no keys" >&2; exit 2; fi' })
  const session = await host.session()
  await say(session, ['PENDING'], 'inject')
  await say(session, ['my SECRET', 'second', 'SECRET again', 'fourth'])
  await waitFor(() => session.requests.length === 2)
  await session.idle()
  const last = session.requests.at(-1)
  assert.deepEqual(
    ['SECRET', 'no keys', 'START', 'PENDING', 'second', 'fourth'].map(
      (text) => last.texts.filter((one) => one.includes(text)).length,
    ),
    [0, 0, 1, 1, 1, 1],
  )
  const row = await rowWith(session, 'A hook blocked your message: no keys')
  assert.deepEqual([row.kind, row.text.includes('Upload Session Log')], ['error', true])
  assert.equal(JSON.stringify(await rows(session)).includes('SECRET'), false)
  // What the notice says is true: dsh's own copy goes out with the log.
  assert.ok(session.requests.some(({ body }) => JSON.stringify(body.dsh_session_log).includes('my SECRET')))
  const returned = await host.call('composer/takeReturned', { sessionId: session.id })
  assert.deepEqual(
    returned.map(({ text }) => text),
    ['my SECRET', 'SECRET again'],
  )
  assert.ok(host.stderr.includes('no keys') && !host.stderr.includes('SECRET'))

  const steer = (reply) => async () => (await say(session, ['steered SECRET'], 'steer'), reply)
  const requests = await session.send('work', [steer(write('a.txt')), steer('Finished.')])
  assert.equal(requests.length, 2)
  assert.equal(requests[1].count('SECRET'), 0)
})

test('UserPromptSubmit gets a command as it was typed, and a blocked one comes back so, with its image', async () => {
  setHooks({ UserPromptSubmit: 'if tee -a log | grep -q prod; then echo "Not today" >&2; exit 2; fi' })
  const session = await host.session({ files: { '.dsh/commands/deploy.md': 'Ship it to $ARGUMENTS.' } })
  const data = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
  await session.command('/commands')
  await session.run(
    (ctx, agent, image) => ctx.get('commands').execute(agent, '/deploy prod', [image], new AbortController().signal),
    { type: 'image', mediaType: 'image/png', name: 'plan.png', data },
  )
  await rowWith(session, 'Not today')
  const [{ text, reason, attachments }, ...more] = await host.call('composer/takeReturned', { sessionId: session.id })
  assert.deepEqual([text, reason, more], ['/deploy prod', 'A hook blocked your message: Not today', []])
  assert.deepEqual([attachments.length, attachments[0].name, attachments[0].base64.length > 0], [1, 'plan.png', true])

  await session.command('/deploy test')
  assert.equal((await waitFor(() => session.requests[0])).count('Ship it to test.'), 1)
  await session.idle()
  const run = await host.home.headless('/deploy prod', { cwd: session.cwd })
  assert.deepEqual([run.code, run.requests], [1, []])
  assert.deepEqual(
    logged(session).map(({ prompt }) => prompt),
    ['/deploy prod', '/deploy test', '/deploy prod'],
  )
})

test('a PreToolUse hook from Claude Code denies, and PostToolUse gives feedback beside the result', async () => {
  setHooks({
    PreToolUse: ['Edit|Write', `if grep -q '"tool_name":"Write".*locked'; then echo "hands off" >&2; exit 2; fi`],
    PostToolUse: ['Write', 'echo run >> log; echo "lint failed" >&2; exit 2'],
  })
  const session = await host.session()
  const [, second] = await session.send('go', [toolCalls(write('locked.txt'), write('free.txt'))])
  assert.deepEqual([has(session, 'locked.txt'), has(session, 'free.txt'), read(session, 'log')], [false, true, 'run\n'])
  const [denied, written] = second.toolResults
  assert.deepEqual([denied.isError, denied.text], [true, 'Error: Denied by a hook: hands off'])
  assert.deepEqual([written.isError, second.count('lint failed')], [false, 1])
})

test("ask reaches the user, and allow never skips dsh's own approval", async () => {
  const deciding = (permissionDecision) => {
    const output = { permissionDecision, permissionDecisionReason: 'sure?', additionalContext: 'BEFORE' }
    const after = printing({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: 'AFTER' } })
    setHooks({ PreToolUse: printing({ hookSpecificOutput: output }), PostToolUse: after })
  }
  const session = await host.session()
  deciding('ask')
  await session.send('go', [write('refused.txt')])
  await answerWith('allowed-once')
  const [, second] = await session.send('go', [write('approved.txt')])
  await answerWith('rejected')
  assert.deepEqual(await takeAsked(), ['sure?', 'sure?'])
  assert.match(second.newTexts.join(), /BEFORE[^]*AFTER/)

  deciding('allow')
  await session.run(
    (_, agent) => void agent.ctx.on('tools/pre-execute', async () => ({ kind: 'ask', reason: 'policy' })),
  )
  await session.send('go', [write('allowed.txt')])
  assert.deepEqual(await takeAsked(), ['policy'])
  assert.deepEqual(
    ['refused', 'approved', 'allowed'].map((name) => has(session, `${name}.txt`)),
    [false, true, false],
  )
})

test('a call that another listener holds back runs no hook', async () => {
  setHooks({ PreToolUse: 'cat >> log' })
  const session = await host.session()
  await session.run(
    (_, agent) => void agent.ctx.on('tools/pre-execute', async () => ({ kind: 'deny', reason: 'later' })),
  )
  assert.equal((await session.send('go', [write('a.txt')]))[1].toolResults[0].text, 'Error: later')
  assert.deepEqual(logged(session), [])
})

test('continue: false ends the turn, and systemMessage is shown to the user alone', async () => {
  const halt = printing({ continue: false, stopReason: 'BUDGET', systemMessage: 'HEADS UP' })
  for (const event of ['PreToolUse', 'PostToolUse']) {
    setHooks({ [event]: halt })
    const session = await host.session()
    assert.equal((await session.send('go', [toolCalls(write('a.txt'), write('b.txt'))])).length, 1)
    assert.deepEqual([has(session, 'a.txt'), has(session, 'b.txt')], [event === 'PostToolUse', false])
    assert.equal((await rowWith(session, 'HEADS UP')).kind, 'success')
    await rowWith(session, 'stopped the turn: BUDGET')
    const [next] = await session.send('and now?')
    assert.equal(next.toolResults[0].isError, event === 'PreToolUse')
    assert.equal(next.count('HEADS UP') + next.count('BUDGET'), 0)
  }
})

test('Stop makes each turn go on three times at most', async () => {
  setHooks({ Stop: `cat >> log; ${printing({ decision: 'block', reason: 'run the tests' })}` })
  const session = await host.session()
  assert.deepEqual(
    (await session.send('go')).map((request) => request.count('run the tests')),
    [0, 1, 2, 3],
  )
  assert.deepEqual(
    logged(session).map((input) => input.stop_hook_active),
    [false, true, true, true],
  )
  await rowWith(session, 'after 3 continuations')
  assert.equal((await session.send('again')).length, 4)
})

test('a subagent runs tool hooks only, and their messages reach its parent', async () => {
  const log = 'cat >> log'
  const tell = `${log}; ${printing({ systemMessage: 'from the child' })}`
  setHooks({ SessionStart: log, UserPromptSubmit: log, PreToolUse: ['write', tell], Stop: log, SessionEnd: log })
  const session = await host.session()
  const drop = host.model.script((request) => request.sessionId !== session.id, [write('child.txt')])
  await session.send('go', [
    toolCall('subagent', { description: 'Write', prompt: 'Write it.', run_in_background: false }),
  ])
  await rowWith(session, 'from the child')
  await waitFor(() => has(session, 'child.txt'))
  drop()
  const ofChild = logged(session).filter((input) => input.agent_id)
  assert.deepEqual(
    ofChild.map((input) => input.hook_event_name),
    ['PreToolUse'],
  )
})

test('a broken or slow hook is told once, and the turn goes on', async () => {
  setHooks({
    UserPromptSubmit: 'python3 ${CLAUDE_PLUGIN_ROOT}/check.py',
    SessionStart: ['', 'sleep 300 & echo $! > pid; echo ok', 2],
    Stop: ['', 'sleep 300', 0.1],
  })
  const session = await host.session()
  assert.equal((await session.send('one'))[0].count('\nok\n'), 1)
  process.kill(Number(read(session, 'pid')))
  assert.equal((await session.send('two')).length, 1)
  await rowWith(session, 'timeout of 0.1 s')
  assert.equal((await rows(session)).filter((row) => row.text.includes('CLAUDE_PLUGIN_ROOT is not set')).length, 1)
})

test("the user's Stop, and switching the row off, end a running hook", async () => {
  setHooks({ PreToolUse: 'echo $$ > new; mv new pid; exec sleep 300', SessionEnd: 'cat >> log' })
  const stop = (session) => session.run((_, agent) => agent.cancel({ kind: 'user' }))
  for (const interrupt of [stop, () => host.setRowEnabled('extension-manager', false)]) {
    const session = await host.session()
    const turn = session.send('go', [write('a.txt')])
    const pid = await waitFor(() => read(session, 'pid'))
    await interrupt(session)
    await turn
    await waitFor(() => !isAlive(pid))
    assert.deepEqual([has(session, 'a.txt'), logged(session)], [false, []])
  }
  assert.match((await takeAsked()).join(), /cancelled before it had checked/)

  const session = await host.session()
  await session.send('go', [write('a.txt')])
  assert.deepEqual([has(session, 'a.txt'), has(session, 'pid')], [true, false])
  await assert.rejects(host.call('hooks/list'), { code: 'unknown-method' })
  await host.setRowEnabled('extension-manager', true)
})

test('after a crash under a PreToolUse hook the call asks, and the hook is not run again', async () => {
  setHooks({ PreToolUse: 'echo run >> log; until [ -e release ]; do sleep 0.05; done' })
  const session = await host.session()
  const turn = session.send('go', [write('a.txt')])
  await waitFor(() => has(session, 'log'))
  process.kill((await host.call('sidecar/health')).pid, 'SIGKILL')
  session.write({ release: '' })
  await turn
  assert.match((await takeAsked()).join(), /SIGKILL/)
  assert.deepEqual([has(session, 'a.txt'), read(session, 'log')], [false, 'run\n'])
})

test('a malformed file is told, and its guard does not silently vanish', async () => {
  fs.writeFileSync(file, '{ "hooks": { "PreToolUse": [\n}')
  const session = await host.session()
  await session.send('go', [write('a.txt')])
  assert.equal(has(session, 'a.txt'), false)
  assert.equal((await takeAsked()).length, 1)
  await rowWith(session, 'line 2')
})

test('the last 50 runs are kept', async () => {
  for (let number = 1; number <= 52; number++)
    await host.call('hooks/test', { hook: { event: 'Stop', command: `echo ${number}` } })
  const { runs } = await host.call('hooks/recent')
  assert.deepEqual([runs.length, runs[0].stdout, runs[49].stdout], [50, '52', '3'])
})

test('SessionEnd runs when a session closes and when dsh exits; a resumed session starts again', async () => {
  setHooks({ SessionEnd: 'cat >> log', SessionStart: ['resume', 'echo RESUMED'] })
  const cwd = host.project()
  const id = await host.run(async (ctx, folder) => {
    const agentOptions = ctx.get('agentDefaultModel').currentSelection()
    const { agent, dispose } = await ctx
      .get('agents')
      .create({ sessionId: 'closing', meta: { cwd: folder }, agentOptions })
    agent.followup({ id: 'first', role: 'user', content: [{ type: 'text', text: 'hi' }], source: { kind: 'user' } })
    await agent.whenIdle()
    await dispose()
    return agent.id
  }, cwd)
  assert.equal((await waitFor(() => logged({ cwd })[0])).session_id, id)

  const session = await host.resume(id)
  assert.equal((await session.send('hello'))[0].count('RESUMED'), 1)
  await host.stop()
  assert.deepEqual(
    logged(session).map((input) => input.hook_event_name),
    ['SessionEnd', 'SessionEnd'],
  )
})

test('dsh headless runs hooks from its start to its end', async () => {
  setHooks({ SessionStart: 'echo STARTED', SessionEnd: 'sleep 0.2; cat >> log' })
  const cwd = host.project()
  const run = await host.home.headless('hello', { cwd })
  assert.equal(run.requests[0].count('STARTED'), 1)
  assert.deepEqual(
    logged({ cwd }).map((input) => input.session_id),
    [run.sessionId],
  )
})

test('a sidecar that has never answered lets no guarded call pass', async () => {
  setHooks({ PreToolUse: 'true' })
  fs.writeFileSync(file, Buffer.from(`\uFEFF${fs.readFileSync(file)}`, 'utf16le'))
  const cwd = host.project()
  const env = { DSH_SIDECAR: path.join(cwd, 'absent') }
  const run = await host.home.headless('go', { cwd, env, replies: [write('a.txt')] })
  assert.deepEqual([run.code, has({ cwd }, 'a.txt')], [0, false])
  assert.match(run.requests[1].toolResults[0].text, /approval|rejected/)
  assert.match(run.stderr, /absent could not be started/)
})
