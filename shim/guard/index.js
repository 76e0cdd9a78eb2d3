// Holds tool calls to the rules' guards, and follows what they change. No listener throws, since that would end the turn.
import { askAboutCall, askToSkipGuards, failedGuardOf, mainAgentOf } from '../ask.js'
import { continueTurn } from '../continuations.js'
import { Outage } from '../errors.js'
import { bilingual } from '../language.js'
import { userMessage } from '../messages.js'
import { LOST } from '../wording.js'
import { Chat } from './chat.js'
import { KeptGuards } from './kept.js'
import { mayHaveGuards } from './outage.js'
import { WAIT_MS, waitAtMost } from './waiting.js'

/** @import { GuardCallResult } from '../../schemas/protocol.js' */
/** @import { Agent, Context, ToolDecision, ToolExecution, ToolResult } from '../host.js' */
/** @import { Injector } from '../inject/listeners.js' */

const SOURCE = { kind: 'prompt-file-injector-guard' }
const NO_VERDICT = { report: { rules: [], notices: [] }, hidesResults: false }
const OUTERMOST = { prepend: true }

/**
 * Call it after the injector has added its listeners: a refusal must come before a hold.
 * @param {Context} ctx
 * @param {Injector} injector
 */
export function guardCalls(ctx, injector) {
  const { sessions, notices } = injector
  /** @type {WeakMap<Agent, Chat>} */
  const chats = new WeakMap()
  /** @type {WeakMap<ToolExecution, GuardCallResult>} */
  const verdicts = new WeakMap()

  /** @param {Agent} agent */
  function chatOf(agent) {
    let chat = chats.get(agent)
    if (!chat) {
      const main = mainAgentOf(ctx, agent)
      chat = chats.get(main) ?? new Chat(ctx, injector, main, new KeptGuards(main.id))
      chats.set(main, chat).set(agent, chat)
    }
    return chat
  }
  /** @param {Agent} agent */
  const isGuarded = (agent) => chatOf(agent).isGuarded(agent) || Boolean(sessions.of(agent).watch?.hasGuards)
  /** @type {(agent: Agent, signal: AbortSignal) => (error: unknown) => void} */
  const report = (agent, signal) => (error) =>
    void (signal.aborted || notices.fail(chatOf(agent).main, isGuarded(agent) ? LOST.guards : LOST.changeCheck, error))

  /**
   * @param {Agent} agent
   * @param {ToolExecution} execution
   * @returns {Promise<boolean>} whether a guard might refuse the call, as far as the shim can tell
   */
  async function mayBeRefused(agent, execution) {
    // Without a `watch`, the sidecar has not said whether there are guards.
    const isUnknown = !sessions.of(agent).watch && sessions.isConfigured()
    return isGuarded(agent) || (isUnknown && mayHaveGuards(ctx, sessions.config(), execution))
  }

  ctx.on(
    'agent/pre-step',
    async ({ agent, signal, step, messages }, next) => {
      const chat = chatOf(agent)
      // Before the injector's own step, which then brings the text of each broken rule.
      if (isGuarded(agent)) await waitAtMost(WAIT_MS.step, signal, chat.step(agent).catch(report(agent, signal)))
      const decision = await next()
      if (decision.kind !== 'enter' || (!decision.messages.length && (step === 1 || messages.length))) return decision
      const ours = chat.takeMessages(agent).map((text) => userMessage(text, SOURCE))
      return ours.length ? { ...decision, messages: [...ours, ...decision.messages] } : decision
    },
    OUTERMOST,
  )

  /**
   * @param {Agent} agent
   * @param {ToolExecution} execution
   * @returns {Promise<GuardCallResult | undefined>}
   */
  async function judge(agent, execution) {
    const { watch, isDown } = sessions.of(agent)
    const mustBeChecked = await mayBeRefused(agent, execution)
    if (!mustBeChecked && (!watch?.followsWrites || isDown)) return undefined
    try {
      return await chatOf(agent).judge(agent, execution)
    } catch (error) {
      // The injector's own check of this call must not wait for the same dead sidecar again.
      if (error instanceof Outage) sessions.of(agent).isDown = true
      report(agent, execution.signal)(error)
      return mustBeChecked ? { ...NO_VERDICT, failedGuards: [failedGuardOf(LOST.guards, error)] } : undefined
    }
  }

  /**
   * @param {Agent} agent
   * @param {ToolExecution} execution
   * @param {GuardCallResult} verdict
   * @returns {ToolDecision}
   */
  function refuse(agent, execution, { refusal, report }) {
    // The program of a `run_code` call may catch the error, so the model is also told at its next step.
    chatOf(agent).tell(agent, execution.parent ? report : { ...report, message: null })
    const info = { name: 'GuardRefusal', code: 'GUARD_REFUSED', reason: report.rules.join('\n') }
    return { kind: 'deny', reason: refusal ?? '', info }
  }

  ctx.on(
    'tools/pre-execute',
    async (execution, next) => {
      const { agent, arguments: input } = execution
      if (!agent) return next()
      const verdict = await judge(agent, execution)
      if (verdict?.refusal) return refuse(agent, execution, verdict)

      const decision = await next()
      // A hook that changes the arguments sends the call through this listener again.
      if (!verdict || decision.kind === 'deny' || execution.arguments !== input) return decision

      verdicts.set(execution, verdict)
      const refusal = await askToSkipGuards(ctx, execution, verdict.failedGuards)
      if (refusal || !verdict.question) return refusal ?? decision
      chatOf(agent).bringRules(agent, verdict.report.rules)
      return (await askAboutCall(ctx, execution, bilingual(verdict.question, verdict.translation))) ?? decision
    },
    OUTERMOST,
  )

  ctx.on('tools/execute', async (execution, next) => {
    const { agent } = execution
    const verdict = verdicts.get(execution)
    if (!agent || !verdict) return next()
    const chat = chatOf(agent)
    chat.tell(agent, verdict.report)
    if (verdict.ticket) return chat.follow(agent, execution.signal, verdict.ticket, verdict.file ?? undefined, next)
    const result = await next()
    return verdict.hidesResults && !result.isError ? withoutDenied(agent, execution, result) : result
  })

  /**
   * @param {Agent} agent
   * @param {ToolExecution} execution
   * @param {ToolResult} result
   * @returns {Promise<ToolResult>}
   */
  async function withoutDenied(agent, execution, result) {
    try {
      const value = await chatOf(agent).filter(agent, Object(result.value))
      return value ? { ...result, value } : result
    } catch (error) {
      const refusal = await askToSkipGuards(ctx, execution, [failedGuardOf(LOST.guards, error)])
      if (refusal?.kind !== 'deny') return result
      return { isError: true, content: [{ type: 'text', text: refusal.reason }], error: { message: refusal.reason } }
    }
  }

  ctx.on('agent/turn-stopping', async (stop) => {
    const message = await chatOf(stop.agent).stop(stop).catch(report(stop.agent, stop.signal))
    if (message) continueTurn(stop, userMessage(message, SOURCE))
  })
}
