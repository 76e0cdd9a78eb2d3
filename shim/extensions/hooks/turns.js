// UserPromptSubmit, Stop and SubagentStop, and handing the model the hook output that waits for its next request.
import { returnPrompt } from '../../composer.js'
import { continuationsBefore, continueTurn } from '../../continuations.js'
import { dropPrompts } from '../../inbox.js'
import { textOf } from '../../messages.js'
import { RETURNED } from '../../wording.js'
import { asTyped } from '../commands/send.js'
import { notePrompt } from './roles.js'
import { hookMessage } from './runner.js'

/** @import { Agent, Context, Events, Message } from '../../host.js' */
/** @import { WatchKnownFiles } from './known-files.js' */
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
 * @param {Sessions} sessions
 * @param {WatchKnownFiles} watchKnownFiles
 */
export function hookTurns(ctx, { runner, waitingContext, deliver }, watchKnownFiles) {
  /** @type {Events['agent/pre-step']} */
  async function beforeStep({ agent, messages, step, signal }, next) {
    const prompts = messages.filter(({ source }) => source.kind === 'user').map((message) => asTyped(agent, message))
    /** @type {Set<string>} */
    const blocked = new Set()
    const isKept = (/** @type {Message} */ { id }) => !blocked.has(id)
    /** @type {Message[]} */
    const contexts = []
    /** dsh drops a prompt whose turn is stopped before it has reached the model, so it is given back to the user. */
    const returnIfStopped = () => {
      if (signal.aborted) for (const prompt of prompts.filter(isKept)) returnPrompt(agent, prompt, RETURNED.stopped)
      return signal.aborted
    }

    await waitingContext(agent, signal)
    for (const prompt of signal.aborted ? [] : prompts) {
      notePrompt(agent, prompt)
      const verdict = await runner.run(agent, 'UserPromptSubmit', () => ({ prompt: textOf(prompt.content) }), signal)
      if (verdict.context) contexts.push(hookMessage('UserPromptSubmit', verdict.context))
      if (!verdict.objection) continue
      blocked.add(prompt.id)
      returnPrompt(agent, prompt, verdict.objection.reason)
    }
    if (returnIfStopped()) return { kind: 'reject' }

    // A running turn goes on without the blocked message.
    if (blocked.size && !(step === 1 ? prompts.some(isKept) : messages.some(isKept) || !finalAnswer(agent))) {
      dropPrompts(agent, messages.filter(isKept))
      return { kind: 'reject' }
    }

    const decision = await next()
    // Adding to a step that another listener has emptied would call the model for nothing.
    if (decision.kind !== 'enter' || (!decision.messages.length && (step === 1 || messages.length))) return decision
    // Asked again, because an automatic compaction runs inside `next`.
    const added = [...(await waitingContext(agent, signal)), ...contexts]
    if (returnIfStopped() || (!added.length && !blocked.size)) return decision
    // Ours go first: after an overflow dsh keeps only the last message, which should be the prompt.
    return { ...decision, messages: [...added, ...decision.messages.filter(isKept)] }
  }
  ctx.on('agent/pre-step', beforeStep, { prepend: true })

  ctx.on('agent/turn-stopping', async (stop) => {
    const { agent, signal } = stop
    const event = agent.session.header.origin === 'subagent' ? 'SubagentStop' : 'Stop'
    const lastMessage = () => textOf(finalAnswer(agent)?.content ?? [])
    const data = () => ({ continuations: continuationsBefore(stop), lastMessage: lastMessage() })
    const compare = await watchKnownFiles(agent, event)
    const verdict = await runner.run(agent, event, data, signal)
    if (!signal.aborted) deliver(agent, event, { context: await compare() })
    if (verdict.context) continueTurn(stop, hookMessage(event, verdict.context))
  })
}
