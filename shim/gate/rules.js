// The part of the row `prompt-file-injector` in the gate: guards, permissions and holds.
import { askAboutCall, failedCheckOf, mainAgentOf, skippedChecks } from '../ask.js'
import { continuationsBefore, continueTurn } from '../continuations.js'
import { offerDrafts } from '../draft/index.js'
import { failedCommand } from '../errors.js'
import { finishedCall } from '../inject/journal.js'
import { textOf, userMessage } from '../messages.js'
import { Notices } from '../notices.js'
import { agentById, expose } from '../route.js'
import { waitFor } from '../waiting.js'
import { COMMANDS, LOST } from '../wording.js'
import { Chat, SOURCE } from './chat.js'
import { joinGate } from './index.js'
import { mayBeGuarded } from './outage.js'
import { withoutSidecar } from './pass.js'

/** @import { Agent, Context, Message, ToolExecution, ToolResult, TurnStopping } from '../host.js' */
/** @import { Injector } from '../inject/listeners.js' */

/** Longer than a step's deadline, because a missed one puts a question to the user. */
const GUARDED = { timeoutMs: 10_000 }
/** A little more than the sidecar waits for a scan, so that only a frozen sidecar is given up on. */
const WAIT_MS = { guarded: 20_000, other: 3000 }

/**
 * @param {Context} ctx
 * @param {Omit<Injector, 'notices'>} row
 * @returns {(agent: Agent) => Message[]} takes what the guards have to tell the agent at its next step
 */
export function guardCalls(ctx, { sessions, sidecar }) {
  const notices = new Notices(ctx, {
    name: 'rule',
    description: COMMANDS.rule,
    hint: COMMANDS.ruleHint,
    handler: ({ agent, rawInput }) =>
      (startDraft(agent, rawInput) ?? chatOf(agent).command(rawInput)).then(
        (text) => ({ kind: 'success', text }),
        failedCommand,
      ),
  })
  const startDraft = offerDrafts(ctx, { sessions, sidecar, notices })
  expose(ctx, {
    /** @param {{ sessionId: string, refusalId: string, isAlways: boolean }} click */
    'guard/allow': async ({ sessionId, refusalId, isAlways }) =>
      chatOf(await agentById(ctx, sessionId)).command(isAlways ? 'allow always' : 'allow', refusalId),
  })
  /** @type {WeakMap<Agent, Chat>} */
  const chats = new WeakMap()
  /** @param {Agent} agent */
  function chatOf(agent) {
    const main = mainAgentOf(ctx, agent)
    const chat = chats.get(agent) ?? chats.get(main) ?? new Chat(ctx, { sessions, sidecar, notices }, main)
    chats.set(main, chat).set(agent, chat)
    return chat
  }
  /** @param {Agent} agent */
  const isGuarded = (agent) => chatOf(agent).isGuarded || Boolean(sessions.of(agent).watch?.hasGuards)
  /** @type {(agent: Agent, signal?: AbortSignal) => (error: unknown) => undefined} */
  const report = (agent, signal) => (error) =>
    void (signal?.aborted || notices.fail(chatOf(agent).main, isGuarded(agent) ? LOST.guards : LOST.ruleCheck, error))
  /** @type {<T>(agent: Agent, signal: AbortSignal, work: Promise<T>) => Promise<T | undefined>} */
  const waitForScan = (agent, signal, work) =>
    waitFor(work.catch(report(agent, signal)), { signal, timeoutMs: WAIT_MS[isGuarded(agent) ? 'guarded' : 'other'] })
  /** @param {Agent} agent */
  const takeMessages = (agent) =>
    chatOf(agent)
      .takeMessages(agent)
      .map((text) => userMessage(text, SOURCE))

  joinGate(ctx, 'rules', {
    async before(execution, state, params) {
      const { agent, name, signal, parent } = execution
      if (!agent || !(sessions.isConfigured() || isGuarded(agent))) return undefined
      const [chat, tracker] = [chatOf(agent), sessions.of(agent)]
      if (tracker.isDown && !(await mayBeGuarded(ctx, sessions.config(), execution, isGuarded(agent)))) return undefined
      // A project that is not in use may still lie beside one that is.
      if (!(await tracker.needsGate()) && !isGuarded(agent) && !sessions.hasChoices()) return undefined
      // dsh's persistent shell has the same name as its other one, and takes no folder.
      const isPersistent = !state.isInsert && !ctx.get('tools')?.get(name, agent)?.parameters.properties?.workdir
      const request = { ...params, isPersistent, isNested: Boolean(parent) }
      /** @param {Partial<typeof params>} more */
      const ask = (more) =>
        tracker.withHold(state.isInsert ? '' : name, (hold) =>
          chat.send(agent, 'gate/before', { ...request, ...more, hold }, isGuarded(agent) ? GUARDED : {}),
        )
      let answer = await ask({})
      if (answer.runs) answer = await ask({ outcomes: await chat.verify(agent, answer.runs, signal) })
      state.passage = answer.passage
      return answer
    },

    async fail(execution, error) {
      const { agent, signal } = execution
      if (!agent) return []
      report(agent, signal)(error)
      const mayBeRefused = await mayBeGuarded(ctx, sessions.config(), execution, isGuarded(agent))
      return mayBeRefused ? [failedCheckOf(LOST.guards, error)] : []
    },

    tell: (agent, told) => agent && chatOf(agent).tell(agent, told),

    release({ agent, callId }, { passage }) {
      if (agent && passage?.holdsAllowance) chatOf(agent).send(agent, 'gate/release', { callId }).catch(report(agent))
    },

    async around(execution, state, run) {
      const [{ agent, signal }, { passage }] = [execution, state]
      if (!agent || !passage) return run()
      const { ticket } = passage
      chatOf(agent).tell(agent, passage.report)
      if (ticket) await waitForScan(agent, signal, chatOf(agent).send(agent, 'gate/start', { ticket }))
      const result = await run()
      const filtered = passage.hidesResults && !result.isError ? await filter(agent, execution, result) : result
      state.isFiltered = filtered !== result
      return filtered
    },

    async after({ agent, signal }, { passage }, { value, content }, hooks) {
      if (!agent || !passage?.ticket) return undefined
      const result = passage.wantsResult ? { value: Object(value), text: textOf(content) } : undefined
      const sending = chatOf(agent).send(agent, 'gate/after', { ticket: passage.ticket, result, hooks })
      const answer = await waitForScan(agent, signal, sending)
      await chatOf(agent).settle(agent, answer?.question, signal).catch(report(agent, signal))
      return answer?.hooks ?? undefined
    },

    finish({ agent, name, arguments: input }, { passage }, { isError, error }) {
      if (!agent || !sessions.isConfigured()) return
      for (const event of finishedCall(name, input, isError, error?.info, passage?.folder))
        sessions.of(agent).push(event)
    },
  })

  /**
   * @param {Agent} agent
   * @param {ToolExecution} execution
   * @param {ToolResult} result of a search
   * @returns {Promise<ToolResult>} without the files that may not be read
   */
  async function filter(agent, execution, result) {
    try {
      const { value } = await chatOf(agent).send(agent, 'gate/filter', { value: Object(result.value) }, GUARDED)
      return value ? { ...result, value } : result
    } catch (error) {
      const ruling = withoutSidecar({
        failedChecks: [failedCheckOf(LOST.guards, error)],
        skippedChecks: skippedChecks(ctx, agent),
      })
      const text = ruling?.kind === 'ask' && (await askAboutCall(ctx, execution, ruling))
      return text ? { isError: true, content: [{ type: 'text', text }], error: { message: text } } : result
    }
  }

  /** @param {TurnStopping} stop */
  async function judgeStop(stop) {
    const [{ agent, signal }, chat, continuations] = [stop, chatOf(stop.agent), continuationsBefore(stop)]
    while (!chat.isSettled && !signal.aborted) {
      let answer = await chat.send(agent, 'gate/stop', { continuations })
      const outcomes = answer.runs && (await chat.verify(agent, answer.runs, signal))
      if (outcomes) answer = await chat.send(agent, 'gate/stop', { continuations, outcomes })
      await chat.settle(agent, answer.question, signal)
      const messages = takeMessages(agent)
      for (const message of messages) continueTurn(stop, message)
      if (messages.length > 0 || !answer.question) return
    }
  }
  ctx.on('agent/turn-stopping', async (stop) => {
    await waitFor(judgeStop(stop).catch(report(stop.agent, stop.signal)), { signal: stop.signal })
  })
  ctx.on('session/event', (session, { type, data }) => {
    // When dsh itself ends a turn, what is open stays open for the resumed chat.
    const isStopped = type === 'turn/end' && ['user', 'hook'].includes(Object(data.reason).reason?.kind)
    const agent = isStopped && ctx.get('agents')?.get(session.id)
    if (!agent || chatOf(agent).isSettled) return
    chatOf(agent)
      .send(agent, 'gate/stop', { isStopped })
      .then(() => takeMessages(agent), report(agent))
  })
  return takeMessages
}
