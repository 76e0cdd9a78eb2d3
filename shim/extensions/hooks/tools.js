// PreToolUse and PostToolUse.
import { textOf } from '../../messages.js'
import { hookMessage } from './runner.js'
import { resumeQueue } from './turns.js'

/** @import { HookEvent, HookVerdict } from '../../../schemas/protocol.js' */
/** @import { Context, Message, ToolExecution } from '../../host.js' */
/** @import { Runner } from './runner.js' */

/**
 * @param {Context} ctx
 * @param {Runner} runner
 */
export function hookTools(ctx, runner) {
  /** What waits for the call's result. @type {WeakMap<ToolExecution, { contexts: Message[], halt?: string | null }>} */
  const waiting = new WeakMap()

  /**
   * @param {HookEvent} event
   * @param {ToolExecution} execution
   * @param {() => object} [moreFacts]
   * @returns {Promise<HookVerdict>}
   */
  async function run(event, execution, moreFacts) {
    const call = { id: execution.callId, name: execution.name, input: execution.arguments ?? {} }
    const verdict = await runner.run(execution.agent, event, () => ({ call, ...moreFacts?.() }), execution.signal)
    const { contexts = [], halt } = waiting.get(execution) ?? {}
    if (verdict.context) contexts.push(hookMessage(event, verdict.context))
    waiting.set(execution, { contexts, halt: halt ?? verdict.halt })
    return verdict
  }

  // Outermost and after `next`: no listener can let a call past the hooks, and a call that another listener holds
  // back, to be tried again, does not run them twice.
  ctx.on(
    'tools/pre-execute',
    async (execution, next) => {
      const decision = await next()
      if (decision.kind !== 'allow' && decision.kind !== 'ask') return decision
      return (await run('PreToolUse', execution)).objection ?? decision
    },
    { prepend: true },
  )

  ctx.on(
    'tools/post-execute',
    async (execution, result, next) => {
      const decision = await next()
      if (!result.isError) await run('PostToolUse', execution, () => ({ response: textOf(result.content) }))
      const contexts = waiting.get(execution)?.contexts
      if (!contexts?.length) return decision
      return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), ...contexts] }
    },
    { prepend: true },
  )

  // Any earlier, and dsh would report a call that has run as aborted.
  ctx.on('tools/result', (execution) => {
    const reason = waiting.get(execution)?.halt
    if (!reason || !execution.agent) return
    execution.agent.cancel({ kind: 'hook', reason }, { keepInbox: true })
    resumeQueue(execution.agent)
  })
}
