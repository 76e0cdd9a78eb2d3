import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { makeVenv } from '../support/envs.js'
import { startHost, toolCall, toolCalls, waitFor, writeFiles } from '../support/index.js'
import { lines, repository } from '../support/repository.js'

const PREFIX = 'session-git-commit-'
const TOOLS = ['diff', 'execute_plan', 'publish_plan', 'request_approval', 'status'].map((x) => `commit_agent_${x}`)
const tool = (name, input) => toolCall(`commit_agent_${name}`, input)
const byPaths = (...paths) => tool('publish_plan', { commits: paths.map((at) => ({ message: at, paths: [at] })) })
const review = tool('request_approval', { revision: 1 })
const execute = tool('execute_plan', { revision: 1 })
const lastResult = (requests) => requests.at(-1).toolResults.at(-1)

let host
before(async () => {
  const entries = [
    { path: '~/style.md', mode: 'system' },
    { path: '~/each-turn.md', mode: 'everyRound' },
  ]
  host = await startHost({
    homeFiles: { 'style.md': 'Subjects are imperative.', 'each-turn.md': 'Name the ticket.', 'a-file': '' },
    config: { 'prompt-file-injector': { entries } },
  })
})
after(() => host?.stop())

/** Plays the user for the reviews of one folder's sessions: `approve`, `dismiss`, `wait` or `absent`. */
function answerReviews(root, how) {
  return host.run(
    (ctx, args, { state }) => {
      state.reviews ??= {}
      state.reviews[args.root] = { how: args.how, asked: [] }
      state.answerer ??= ctx.on(
        'user-questions/request',
        async ({ agent, signal, questions: [question] }) => {
          const user = state.reviews[agent.session.header.cwd]
          user.asked.push(question)
          if (user.how === 'approve') return { answers: [{ id: question.id, selected: [question.intent.approve] }] }
          if (user.how === 'wait') await new Promise((resolve) => signal.addEventListener('abort', resolve))
          throw Object.assign(new Error('no answer'), {
            code: user.how === 'dismiss' ? 'ASK_CANCELLED' : 'NO_PROVIDER',
          })
        },
        { prepend: true },
      )
    },
    { root, how },
  )
}

/** Types `/plan-commits` in `from`, and gives the new session as soon as it exists. */
async function planCommits(from, replies = [], guidance = '') {
  const known = new Set(host.model.requests.map((request) => request.sessionId))
  host.model.script(({ sessionId }) => sessionId.startsWith(PREFIX) && !known.has(sessionId), replies)
  const { kind, text } = await from.command(`/plan-commits ${guidance}`)
  assert.equal(kind, 'success', text)
  return host.resume(text.split(' ').at(-1))
}

async function runSession(root, replies, how = 'approve') {
  await answerReviews(root, how)
  const session = await planCommits(await host.session({ cwd: root }), replies)
  await session.idle()
  host.model.rethrow()
  return session
}

/** Three files to commit, and a hook that waits in its `nth` call until `release()`. */
function slowRepository(hook, nth) {
  const repo = repository(host.home, { kept: '0' }, { a: 'a', b: 'b', c: 'c', kept: 'staged' })
  repo.git('add', 'kept')
  const wait = 'touch .git/waiting; while [ -e .git/waiting ]; do sleep 0.05; done'
  repo.hook(hook, `echo >> .git/calls; if [ $(wc -l < .git/calls) -eq ${nth} ]; then ${wait}; fi`)
  const marker = path.join(repo.root, '.git/waiting')
  const commits = ['a', 'b', 'c'].map((name) => ({ message: name, paths: [name] }))
  return {
    ...repo,
    async start() {
      await answerReviews(repo.root, 'approve')
      const publish = tool('publish_plan', { commits, excluded: [{ paths: ['kept'], reason: 'Later.' }] })
      const session = await planCommits(await host.session({ cwd: repo.root }), [publish, review, execute])
      await waitFor(() => fs.existsSync(marker))
      return session
    },
    release: () => fs.rmSync(marker),
  }
}

const stateOf = async (session) => (await host.call('commit/plan', { sessionId: session.id })).plan.state

test('the whole cycle, with one file in two commits and a secret in no request', async () => {
  const repo = repository(host.home, { 'a.txt': lines() }, { 'a.txt': lines(2, 25), '.env': 'KEY=hunter2\n' })
  const workspace = await host.workspace(repo.root)
  await answerReviews(repo.root, 'approve')
  const split = (request) => {
    const [, hunk] = /\[hunk (\S+)\]\n-line 25/.exec(request.toolResults.at(-1).text)
    const commits = [
      { message: 'Edit the end', changes: [hunk] },
      { message: 'Edit the start', paths: ['.'] },
    ]
    return tool('publish_plan', { commits })
  }
  const replies = [tool('status'), tool('diff'), split, tool('diff', { commit: 2 }), review, execute]
  const from = await host.session({ workspace, permission: 'danger-full-access' })
  const session = await planCommits(from, replies, 'two {{commits}}')
  await session.idle()
  host.model.rethrow()

  assert.deepEqual(repo.subjects(), ['Start', 'Edit the end', 'Edit the start'])
  assert.equal(repo.git('show', 'HEAD~:a.txt'), lines(25))
  assert.equal(repo.git('status', '--porcelain'), '')
  assert.match(lastResult(session.requests).text, /is completed: 2 of 2/)

  const [first] = session.requests
  assert.deepEqual(first.toolNames.toSorted(), TOOLS)
  assert.match(first.system, /# Commit session/)
  assert.match(first.system, /Subjects are imperative/)
  assert.doesNotMatch(first.system, /bash result/)
  assert.equal(first.count('Name the ticket.'), 1)
  assert.equal(first.count('two {{commits}}'), 1)
  const members = await host.run((ctx, id) => ctx.get('workspaceRegistry').get(id).sessionIds, workspace.id)
  assert.ok(members.includes(session.id))

  const [asked] = await host.run((_, root, { state }) => state.reviews[root].asked, repo.root)
  assert.match(asked.detail, /look like secrets: \\\.env/)
  assert.match(asked.detail, /Edit the end[^]*\+edit 25[^]*Edit the start[^]*\+edit 2\n/)
  const card = await host.call('commit/diff', { sessionId: session.id, revision: 1, commit: 2 })
  const bodies = session.requests.map((request) => request.body)
  assert.ok(bodies.some((body) => body.dsh_session_log))
  assert.doesNotMatch(JSON.stringify([bodies, await session.events(), asked, card]), /hunter2/)
})

test('nothing is committed without approval, after a refusal, or where nobody can be asked', async () => {
  for (const [how, told] of [
    ['dismiss', /requested changes/],
    ['absent', /Nobody could be asked/],
  ]) {
    const repo = repository(host.home, { a: '0' }, { a: '1' })
    const session = await runSession(repo.root, [byPaths('a'), execute, review, execute], how)
    const [, early, answer, late] = session.requests.at(-1).toolResults
    assert.deepEqual([early.isError, answer.isError, late.isError], [true, false, true])
    assert.match(answer.text, told)
    assert.match(late.text, /has not approved/)
    assert.deepEqual(repo.subjects(), ['Start'])
  }
})

test('a plan that goes stale after its approval commits nothing, and bad arguments are named', async () => {
  const repo = repository(host.home, { a: '0' }, { a: '1' })
  const editThenExecute = () => (writeFiles(repo.root, { a: '2' }), execute)
  const session = await runSession(repo.root, [tool('status', { cwd: '/' }), byPaths('a'), review, editThenExecute])
  assert.match(session.requests.at(-1).toolResults[0].text, /unknown field `cwd`/)
  assert.match(lastResult(session.requests).text, /is stale/)
  assert.deepEqual(repo.subjects(), ['Start'])
})

test('an ordinary session neither sees nor reaches the tools', async () => {
  const session = await host.session({ files: {} })
  const requests = await session.send('hello', [tool('status')])
  assert.doesNotMatch(JSON.stringify(requests[0].body), /commit_agent|Commit session/)
  assert.equal(lastResult(requests).isError, true)
})

test('every other tool is hidden and denied, under every preset', async () => {
  const repo = repository(host.home, { a: '0' }, { a: '1' })
  const others = ['bash', 'write', 'subagent', 'run_code', 'session_env', 'mcp__demo__ping', 'own_tool']
  await host.run((ctx, _, { state }) => {
    const output = { schema: { type: 'string' }, render: () => [] }
    state.define = (name) => ({ name, description: name, parameters: {}, output, execute: () => (state.ran = name) })
    state.unregister = ctx.get('tools').register(state.define('mcp__demo__ping'))
  })
  for (const agentPreset of ['standard', 'ptc', 'minimal', 'cordis']) {
    const request = { sessionId: `${PREFIX}${agentPreset}`, cwd: repo.root, agentPreset }
    await host.run((ctx, args) => ctx.get('sessionController').create(args), request)
    const session = await host.resume(request.sessionId)
    await session.run((_, agent, __, { state }) => void agent.ctx.tools.register(state.define('own_tool')))
    const attempts = others.map((name) => toolCall(name, { file_path: 'x', content: 'x', command: 'touch x' }))
    const [first, second] = await session.send('go', [toolCalls(tool('status'), ...attempts)])
    assert.deepEqual(first.toolNames.toSorted(), TOOLS, agentPreset)
    const [status, ...denied] = second.toolResults
    assert.match(status.text, /modified a/)
    for (const result of denied) assert.match(result.text, /can use only these tools/, `${agentPreset} ${result.name}`)
  }
  assert.equal(await host.run((_, __, { state }) => (state.unregister(), state.ran)), undefined)
  assert.equal(fs.existsSync(path.join(repo.root, 'x')), false)
})

test('other plugins and the page can start a session and read, but not approve', async () => {
  const repo = repository(host.home, { a: '0' }, { a: '1' })
  const { members, sessionId, status } = await host.run(async (ctx, cwd) => {
    const service = ctx.get('gitCommitAgent')
    const started = await service.start({ cwd })
    await ctx.get('agents').get(started.sessionId).whenIdle()
    return { members: Object.keys(service), ...started, status: await service.status(started) }
  }, repo.root)
  assert.deepEqual(members, ['start', 'status'])
  assert.ok(sessionId.startsWith(PREFIX))
  assert.deepEqual([status.changes[0].file.path, status.plan], ['a', null])
  for (const method of ['commit/answer', 'commit/tool', 'commit/run'])
    await assert.rejects(host.call(method), { status: 404 })
})

test("a git hook imports a module of the chat's environment, which the review names", async () => {
  const repo = repository(host.home, { a: '0', '.gitignore': '.venv\n' }, { a: '1' })
  const venv = makeVenv(path.join(repo.root, '.venv'))
  const [version] = fs.readdirSync(path.join(venv, 'lib'))
  writeFiles(venv, { [`lib/${version}/site-packages/only_here.py`]: '' })
  repo.hook('pre-commit', 'python3 -B -m only_here')
  const from = await host.session({ cwd: repo.root })
  assert.equal((await from.command(`/env python=${venv}`)).kind, 'success')

  await answerReviews(repo.root, 'approve')
  const session = await planCommits(from, [byPaths('a'), review, execute])
  await session.idle()
  assert.match(lastResult(session.requests).text, /is completed/)
  const [asked] = await host.run((_, root, { state }) => state.reviews[root].asked, repo.root)
  assert.match(asked.detail, /hooks will run with the environment .*venv/)
})

test('settings choose the model and the language, and a bad folder starts no session', async () => {
  const repo = repository(host.home, { a: '0' }, { a: '1' })
  const from = await host.session({ cwd: repo.root })
  const countSessions = () => host.run((ctx) => ctx.get('agents').list().length)
  const chosen = { promptLanguage: 'zh', defaultModel: { model: 'deepseek-v4-pro' }, agentOptions: { maxTokens: 999 } }
  await host.updateSettings('commit-agent', { ...chosen, dataDir: '~/a-file', lockDir: null })
  const count = await countSessions()
  const refused = await from.command('/plan-commits')
  assert.equal(refused.kind, 'error')
  assert.match(refused.text, /dataDir cannot be used: .*a-file/)
  assert.match((await (await host.session({ cwd: host.home.path })).command('/plan-commits')).text, /no git work tree/)
  assert.equal(await countSessions(), count + 1)

  await host.updateSettings('commit-agent', { dataDir: '~/plans' })
  const session = await planCommits(from)
  await session.idle()
  const [{ body, system }] = session.requests
  assert.deepEqual([body.model, body.max_tokens], ['deepseek-v4-pro', 999])
  assert.match(system, /提交会话/)
  assert.deepEqual(fs.readdirSync(path.join(host.home.path, 'plans')), ['plans'])
  assert.notEqual((await from.send('hello'))[0].body.model, 'deepseek-v4-pro')
})

test('Decline takes the open review away, and the model is told to stop', async () => {
  const repo = repository(host.home, { a: '0' }, { a: '1' })
  await answerReviews(repo.root, 'wait')
  const session = await planCommits(await host.session({ cwd: repo.root }), [byPaths('a'), review, execute])
  await waitFor(() => host.run((_, root, { state }) => state.reviews[root].asked.length, repo.root))
  await host.call('commit/decline', { sessionId: session.id })
  await session.idle()
  const [, answer, late] = session.requests.at(-1).toolResults
  assert.match(answer.text, /The user declined revision 1/)
  assert.equal(late.isError, true)
  assert.deepEqual(repo.subjects(), ['Start'])
})

test('Stop ends the turn at once, and the run after the current commit', async () => {
  const repo = slowRepository('pre-commit', 2)
  const session = await repo.start()
  await session.run((_, agent) => (agent.cancel({ kind: 'user' }), agent.whenIdle()))
  assert.equal(await stateOf(session), 'running')
  repo.release()
  await waitFor(async () => (await stateOf(session)) === 'cancelled')
  assert.deepEqual(repo.subjects(), ['Start', 'a', 'b'])
})

const DRAFT_TOOLS = ['glob', 'grep', 'propose_rule', 'read']
const NO_NPM = {
  name: 'pnpm',
  sentence: 'No npm.',
  text: 'Use pnpm.',
  forbidRun: ['npm'],
  refuses: ['npm i'],
  allows: ['ls'],
}

/** A drafting session is confined by the same code, under the injector's row. */
async function draftRule() {
  const known = new Set(host.model.requests.map((request) => request.sessionId))
  const isNew = ({ sessionId }) => sessionId.startsWith('session-rule-draft-') && !known.has(sessionId)
  host.model.script(isNew, [toolCall('propose_rule', NO_NPM)])
  // A main agent that the project's settings name is for its chats alone.
  const files = {
    '.claude/settings.json': '{ "agent": "scout" }',
    '.claude/agents/scout.md': '---\nname: scout\ndescription: Looks\ntools: Read\n---\nYou only look.',
  }
  const chat = await host.session({ files })
  await chat.command('/project use')
  const session = await host.resume((await chat.command('/rule draft No npm.')).text)
  await session.idle()
  return session
}

test('the row switches off and on under a live session', async () => {
  const repo = repository(host.home, { a: '0' }, { a: '1' })
  const session = await runSession(repo.root, [])
  await host.setRowEnabled('commit-agent', false)
  await assert.rejects(session.command('/plan-commits'), /Unknown command/)
  assert.equal(await host.run((ctx) => ctx.get('gitCommitAgent') === undefined), true)
  const [off] = await session.send('hello')
  assert.ok(off.toolNames.includes('read') && !off.toolNames.some((name) => TOOLS.includes(name)))
  const { requests } = await draftRule()
  assert.deepEqual(requests[0].toolNames.toSorted(), DRAFT_TOOLS)
  assert.match(lastResult(requests).text, /^Proposed pnpm/)
  await host.setRowEnabled('commit-agent', true)
  const on = await session.send('again', [tool('status')])
  assert.deepEqual(on[0].toolNames.toSorted(), TOOLS)
  assert.match(lastResult(on).text, /modified a/)
})

test('dsh is killed after the first of three commits, and the resumed session finishes the rest', async () => {
  const repo = slowRepository('post-commit', 1)
  const session = await repo.start()
  const unanswered = repository(host.home, { a: '0' }, { a: '1' })
  await answerReviews(unanswered.root, 'wait')
  const waiting = await planCommits(await host.session({ cwd: unanswered.root }), [byPaths('a'), review])
  await waitFor(() => host.run((_, root, { state }) => state.reviews[root].asked.length, unanswered.root))
  const drafting = await draftRule()
  const fork = await (await drafting.fork()).fork()
  for (const one of [waiting, drafting, fork]) await one.run((ctx, agent) => ctx.get('sessions').flush(agent.session))
  process.kill(-host.pid, 'SIGKILL')
  await host.stop()
  repo.release()
  assert.equal(repo.git('show', ':kept'), 'staged')
  await host.start()

  await answerReviews(repo.root, 'approve')
  const commits = ['b', 'c'].map((name) => ({ message: name, paths: [name] }))
  const rest = tool('publish_plan', { commits, excluded: [{ paths: ['kept'], reason: 'Later.' }] })
  const second = ['request_approval', 'execute_plan'].map((name) => tool(name, { revision: 2 }))
  const requests = await session.send('go on', [tool('status'), execute, rest, ...second])
  assert.deepEqual(requests[0].toolNames.toSorted(), TOOLS)
  assert.match(requests[1].toolResults.at(-1).text, /was interrupted: 1 of 3/)
  assert.equal(requests[2].toolResults.at(-1).isError, true)
  assert.deepEqual(repo.subjects(), ['Start', 'a', 'b', 'c'])
  assert.equal(repo.git('status', '--porcelain'), 'M  kept\n')

  // The review that the kill took away is opened again from the card, without the model.
  const { plan, isActive } = await host.call('commit/plan', { sessionId: waiting.id })
  assert.deepEqual([plan.nextStep, isActive], ['review', false])
  const requestCount = waiting.requests.length
  await answerReviews(unanswered.root, 'approve')
  await host.call('commit/resume', { sessionId: waiting.id })
  await waitFor(async () => (await stateOf(waiting)) === 'completed')
  assert.deepEqual([unanswered.subjects(), waiting.requests.length], [['Start', 'a'], requestCount])

  // A drafting session is still confined, as is a fork of its fork, and its card can still be approved.
  for (const one of [drafting, fork]) {
    const resumed = await one.send('Write it yourself.', [toolCall('write', { file_path: 'a', content: 'a' })])
    assert.deepEqual([resumed[0].toolNames.toSorted(), lastResult(resumed).isError], [DRAFT_TOOLS, true])
  }
  const [forked] = await fork.send('One more.', [toolCall('propose_rule', { ...NO_NPM, name: 'other' })])
  assert.match(JSON.stringify(forked.body.messages), /This chat is a fork/)
  const [{ digest }, other] = (await host.call('draft/list', { sessionId: drafting.id })).cards
  assert.equal(other.name, 'other')
  await host.call('draft/decide', { sessionId: drafting.id, digest, decision: { kind: 'approve' } })
  assert.deepEqual(fs.readdirSync(drafting.cwd).toSorted(), ['.claude', '.dsh', '.git'])
  assert.match(fs.readFileSync(path.join(drafting.cwd, '.dsh/rules/pnpm.md'), 'utf8'), /forbidRun: \['npm'\]/)
})
