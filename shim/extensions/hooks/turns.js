// UserPromptSubmit, Stop and SubagentStop, and handing the model the hook output that waits for its next request.
import { returnPrompt } from '../../composer.js'
import { continuationsBefore, continueTurn } from '../../continuations.js'
import { dropPrompts } from '../../inbox.js'
import { textOf } from '../../messages.js'
import { RETURNED } from '../../wording.js'
import { hookMessage } from './runner.js'

/** @import { Agent, Context, Message } from '../../host.js' */
/** @import { KnownFiles } from './known-files.js' */
/** @import { Runner } from './runner.js' */
/** @import { Sessions } from './sessions.js' */

/**
 * @param {Agent} agent
 * @returns {Message | undefined} the model's answer, when nothing has followed it
 */
function finalAnswer(agent) {
  const last = agent.session.deriveMessages().at(-1)
  return last?.role === 'assistant' ? last : undefined
}

/**
 * @param {Context} ctx
 * @param {Runner} runner
 * @param {Sessions} sessions
 */
export function hookPrompts(ctx, runner, sessions) {
  ctx.on(
    'agent/pre-step',
    async ({ agent, messages, step, signal }, next) => {
      const prompts = messages.filter((message) => message.source.kind === 'user')
      /** @type {Set<string>} */
      const blocked = new Set()
      /** @type {Message[]} */
      const contexts = []
      /** dsh drops a prompt whose turn is stopped before it has reached the model, so it is given back to the user. */
      const returnIfStopped = () => {
        if (!signal.aborted) return false
        for (const { content } of prompts.filter(({ id }) => !blocked.has(id)))
          returnPrompt(agent, textOf(content), RETURNED.stopped)
        return true
      }

      await sessions.waitingContext(agent, signal)
      for (const { id, content } of signal.aborted ? [] : prompts) {
        const prompt = textOf(content)
        const { objection, context } = await runner.run(agent, 'UserPromptSubmit', () => ({ prompt }), signal)
        if (context) contexts.push(hookMessage('UserPromptSubmit', context))
        if (!objection) continue
        blocked.add(id)
        returnPrompt(agent, prompt, RETURNED.blocked)
      }
      if (returnIfStopped()) return { kind: 'reject' }

      const rest = messages.filter(({ id }) => !blocked.has(id))
      // A running turn goes on without the blocked message.
      const hasOtherWork = () =>
        step === 1 ? rest.some(({ source }) => source.kind === 'user') : rest.length > 0 || !finalAnswer(agent)
      if (blocked.size && !hasOtherWork()) {
        dropPrompts(agent, rest)
        return { kind: 'reject' }
      }

      const decision = await next()
      // Adding to a step that another listener has emptied would call the model for nothing.
      if (decision.kind !== 'enter' || (!decision.messages.length && (step === 1 || messages.length))) return decision
      // Asked again, because an automatic compaction runs inside `next`.
      const added = [...(await sessions.waitingContext(agent, signal)), ...contexts]
      if (returnIfStopped() || (!added.length && !blocked.size)) return decision
      // Ours go first: after an overflow dsh keeps only the last message, which should be the prompt.
      return { ...decision, messages: [...added, ...decision.messages.filter(({ id }) => !blocked.has(id))] }
    },
    { prepend: true },
  )
}

/**
 * @param {Context} ctx
 * @param {KnownFiles} knownFiles
 * @param {Sessions} sessions
 */
export function hookStops(ctx, knownFiles, sessions) {
  ctx.on('agent/turn-stopping', async (stop) => {
    const { agent, signal } = stop
    const event = agent.session.header.origin === 'subagent' ? 'SubagentStop' : 'Stop'
    const data = () => ({
      continuations: continuationsBefore(stop),
      lastMessage: textOf(finalAnswer(agent)?.content ?? []),
    })
    const { verdict, changes } = await knownFiles.runAndCompare(agent, event, data, signal)
    if (changes) sessions.deliver(agent, event, { context: changes })
    if (verdict.context) continueTurn(stop, hookMessage(event, verdict.context))
  })
}
