// The events around a tool call: PreToolUse, PermissionRequest, PostToolUse and PostToolUseFailure, and the
// Notification that dsh is waiting for the user.
import { scopeTarget } from '@deepseek-ai/dsh-scope'
import { askAboutCall, askToSkipGuards, isAboutFailedGuard, wasAskedAbout } from '../../ask.js'
import { resumeQueue } from '../../inbox.js'
import { bilingual, joinTexts } from '../../language.js'
import { textOf } from '../../messages.js'
import { hookMessage } from './runner.js'

/** @import { HookEvent, HookRewrite, HookVerdict, HookWait } from '../../../schemas/protocol.js' */
/** @import { Agent, ApprovalOutcome, ApprovalRequest, Context, Message } from '../../host.js' */
/** @import { PostToolDecision, ToolDecision, ToolExecution, ToolResult } from '../../host.js' */
/** @import { WatchKnownFiles } from './known-files.js' */
/** @import { Runner } from './runner.js' */

/**
 * @typedef {object} CallState
 * @property {Message[]} contexts for the model, beside the result
 * @property {string | null} [halt] why the turn is to end after the call
 * @property {string} [rewrittenBy] the hook that changed its arguments
 * @property {number} [durationMs] set once the tool has run
 */

/** @param {ToolDecision} decision */
const mayRun = ({ kind }) => kind === 'allow' || kind === 'ask'

/** @param {ToolExecution} execution */
const callOf = ({ callId, name, arguments: input }) => ({ id: callId, name, input: input ?? {} })

export class ToolHooks {
  #ctx
  #runner
  #watchKnownFiles
  /** The calls that have no result yet. @type {Map<ToolExecution, CallState>} */
  #calls = new Map()

  /**
   * @param {Context} ctx
   * @param {Runner} runner
   * @param {WatchKnownFiles} watchKnownFiles
   */
  constructor(ctx, runner, watchKnownFiles) {
    this.#ctx = ctx
    this.#runner = runner
    this.#watchKnownFiles = watchKnownFiles
  }

  listen() {
    const ctx = this.#ctx
    const outermost = { prepend: true }
    // After `next`: no listener can let a call past the hooks, and a call that another listener holds back, to be
    // tried again, does not run them twice.
    ctx.on('tools/pre-execute', async (execution, next) => this.#before(execution, await next()), outermost)
    ctx.on('approval/request', (request, next) => this.#approve(request, next), outermost)
    ctx.on(
      'user-questions/request',
      ({ agent, questions }, next) => {
        this.#notify(agent, { kind: 'answer', question: questions[0].question })
        return next()
      },
      outermost,
    )
    ctx.on('tools/execute', async (execution, next) => {
      const start = performance.now()
      const result = await next()
      this.#stateOf(execution).durationMs = Math.round(performance.now() - start)
      return result
    })
    // No decision after a call can drop the result's `meta`, which dsh logs, and dsh freezes the result. A copy that
    // dsh takes for its own stays open to change.
    ctx.on(
      'tools/execute',
      async (execution, next) => {
        const result = await next()
        return result.meta === undefined
          ? result
          : (ctx.get('tools')?.markCanonical(execution, { ...result }) ?? result)
      },
      outermost,
    )
    ctx.on(
      'tools/post-execute',
      async (execution, result, next) => this.#after(execution, result, await next()),
      outermost,
    )
    ctx.on('tools/result', (execution) => this.#finish(execution))
  }

  /**
   * @param {ToolExecution} execution
   * @param {ToolDecision} decision of the other listeners
   * @returns {Promise<ToolDecision>}
   */
  async #before(execution, decision) {
    if (!mayRun(decision)) return decision
    const { rewrittenBy } = this.#stateOf(execution)
    const data = () => ({ call: callOf(execution), rewrittenBy })
    const verdict = await this.#runner.run(execution.agent, 'PreToolUse', data, execution.signal)
    this.#keep(execution, 'PreToolUse', verdict)
    const { objection, failedChecks, rewrite } = verdict
    if (objection?.kind === 'deny') return objection
    const refusal = await askToSkipGuards(this.#ctx, execution, failedChecks)
    if (refusal) return refusal
    const question = objection && bilingual(objection.reason, objection.translation)
    /** @type {ToolDecision} */
    const ours = question ? { kind: 'ask', reason: question.en, displayReason: question } : { kind: 'allow' }
    if (rewrite) return this.#checkRewritten(execution, rewrite, [decision, ours])
    if (!question) return decision
    // After a rewrite, `#checkRewritten` asks once for both versions of the call.
    if (rewrittenBy) return ours
    return (await askAboutCall(this.#ctx, execution, question)) ?? decision
  }

  /**
   * Sends the changed call through every listener again. The user is asked if either version needs approval.
   * @param {ToolExecution} execution
   * @param {HookRewrite} rewrite
   * @param {ToolDecision[]} earlier the decisions about the original
   * @returns {Promise<ToolDecision>}
   */
  async #checkRewritten(execution, { hookId, arguments: changed, notice, translation }, earlier) {
    const wasApproved = wasAskedAbout(execution)
    this.#stateOf(execution).rewrittenBy = hookId
    execution.arguments = Object.freeze(/** @type {ToolExecution['arguments']} */ (changed))
    const target = scopeTarget(this.#ctx.get('tools') ?? {}, execution.agent)
    const again = await this.#ctx.waterfall(target, 'tools/pre-execute', execution, async () => ({ kind: 'allow' }))
    if (!mayRun(again)) return again
    const asking = [...earlier, again].flatMap((decision) => (decision.kind === 'ask' ? [decision] : []))
    const reasons = new Map(
      asking.map(({ reason, displayReason }) => [reason, bilingual(reason ?? '', displayReason?.zh)]),
    )
    if (reasons.size === 0 && !wasApproved) return again
    const question = joinTexts([...reasons.values(), bilingual(notice, translation)], '\n\n')
    return (await askAboutCall(this.#ctx, execution, question)) ?? earlier[0]
  }

  /**
   * @param {ApprovalRequest} request
   * @param {() => Promise<ApprovalOutcome>} askUser
   * @returns {Promise<ApprovalOutcome>}
   */
  async #approve(request, askUser) {
    const { agent, toolName, callId, signal } = request
    if (!isAboutFailedGuard(request)) {
      const execution = [...this.#calls.keys()].find((one) => one.agent === agent && one.callId === callId)
      const call = execution ? callOf(execution) : { id: callId ?? '', name: toolName, input: {} }
      const verdict = await this.#runner.run(agent, 'PermissionRequest', () => ({ call }), signal)
      if (execution) this.#keep(execution, 'PermissionRequest', verdict)
      if (signal?.aborted) return 'cancelled'
      if (verdict.objection) return 'rejected'
      if (verdict.approves) return 'allowed-once'
    }
    this.#notify(agent, { kind: 'approval', tool: toolName })
    return askUser()
  }

  /**
   * The question does not wait for these hooks.
   * @param {Agent | undefined} agent
   * @param {HookWait} waitingFor
   */
  #notify(agent, waitingFor) {
    void this.#runner.run(agent, 'Notification', () => ({ waitingFor }))
  }

  /**
   * @param {ToolExecution} execution
   * @param {ToolResult} result
   * @param {PostToolDecision} decision of the other listeners
   * @returns {Promise<PostToolDecision>}
   */
  async #after(execution, result, decision) {
    const { contexts, durationMs } = this.#stateOf(execution)
    // dsh also comes here with a call that was denied.
    if (!result.isError || durationMs !== undefined) {
      const { agent, signal } = execution
      const event = result.isError ? 'PostToolUseFailure' : 'PostToolUse'
      const outcome = () =>
        result.isError ? { error: textOf(result.content) } : { response: textOf(result.content), value: result.value }
      const data = () => ({ call: callOf(execution), durationMs, ...outcome() })
      const compare = agent && (await this.#watchKnownFiles(agent, event, result))
      const verdict = await this.#runner.run(agent, event, data, signal)
      const changes = signal.aborted ? undefined : await compare?.()
      this.#keep(execution, event, verdict)
      if (changes) contexts.push(hookMessage(event, changes))
      if (verdict.updatedOutput != null && decision.kind === 'accept') {
        // The `meta` of a read or a search repeats the lines that the hook may have redacted.
        Reflect.deleteProperty(result, 'meta')
        const content = [{ type: 'text', text: verdict.updatedOutput }]
        decision = { kind: 'accept', content, additionalContexts: decision.additionalContexts }
      }
    }
    if (contexts.length === 0) return decision
    return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), ...contexts] }
  }

  /**
   * A turn that is stopped any earlier would report a call that has run as aborted.
   * @param {ToolExecution} execution
   */
  #finish(execution) {
    const reason = this.#calls.get(execution)?.halt
    this.#calls.delete(execution)
    if (!reason || !execution.agent) return
    execution.agent.cancel({ kind: 'hook', reason }, { keepInbox: true })
    resumeQueue(execution.agent)
  }

  /**
   * Keeps what must wait for the call's result.
   * @param {ToolExecution} execution
   * @param {HookEvent} event
   * @param {HookVerdict} verdict
   */
  #keep(execution, event, { context, halt }) {
    const state = this.#calls.get(execution)
    if (!state) return
    state.halt ??= halt
    // A hook that checks both versions of a rewritten call says the same twice.
    const isNew = context && !state.contexts.some(({ content }) => textOf(content).includes(context))
    if (isNew) state.contexts.push(hookMessage(event, context))
  }

  /**
   * @param {ToolExecution} execution
   * @returns {CallState}
   */
  #stateOf(execution) {
    const state = this.#calls.get(execution) ?? { contexts: [] }
    this.#calls.set(execution, state)
    return state
  }
}
