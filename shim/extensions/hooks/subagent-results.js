// dsh answers a call that starts a subagent at once. Its PostToolUse hooks wait until the parent gets the result.
import { dropPrompts } from '../../inbox.js'
import { textOf } from '../../messages.js'
import { hookMessage } from './runner.js'

/** @import { HookToolCall } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, Message } from '../../host.js' */
/** @import { Runner } from './runner.js' */

/** dsh's notice says that the subagent has ended, and then introduces its last message. */
const BLOCKS_BEFORE_RESULT = 2

/**
 * @param {Context} ctx
 * @param {Runner} runner
 * @returns {(parent: Agent | undefined, call: HookToolCall, value: unknown) => boolean} takes a finished call, and says
 *   whether its hooks now wait for a subagent
 */
export function awaitSubagentResults(ctx, runner) {
  /** By parent and subagent id. @type {WeakMap<Agent, Map<string, { call: HookToolCall, startedAt: number }>>} */
  const waiting = new WeakMap()

  ctx.on('agent/pre-step', async ({ agent, signal }, next) => {
    const [decision, calls] = [await next(), waiting.get(agent)]
    if (decision.kind !== 'enter' || !calls?.size) return decision
    /** @type {Message[]} */
    const messages = []
    let isHalted = false
    for (const message of decision.messages) {
      const { kind, senderSessionId: agentId } = Object(message.source)
      const started = kind === 'subagent-settled' && calls.get(agentId)
      if (!started) {
        messages.push(message)
        continue
      }
      calls.delete(agentId)
      const response = textOf(message.content.slice(BLOCKS_BEFORE_RESULT)) || textOf(message.content)
      const data = { call: started.call, response, value: { agentId }, durationMs: Date.now() - started.startedAt }
      const { context, halt, updatedOutput: text } = await runner.run(agent, 'PostToolUse', () => data, signal)
      const intro = message.content.slice(0, BLOCKS_BEFORE_RESULT)
      messages.push(text == null ? message : { ...message, content: [...intro, { type: 'text', text }] })
      if (context) messages.push(hookMessage('PostToolUse', context))
      isHalted ||= Boolean(halt)
    }
    if (!isHalted) return { ...decision, messages }
    dropPrompts(agent, messages)
    return { kind: 'reject' }
  })

  return (parent, call, value) => {
    const id = call.name === 'start_agent' ? value : Object(value).subagentId
    if (!parent || typeof id !== 'string') return false
    waiting.set(parent, (waiting.get(parent) ?? new Map()).set(id, { call, startedAt: Date.now() }))
    return true
  }
}
