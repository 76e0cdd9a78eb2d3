// Puts a command or a skill to work: in the session that called it, or in a subagent if it forks.
import { WordedError, withCause } from '../../errors.js'
import { textOf } from '../../messages.js'
import { LOST } from '../../wording.js'
import { canDelegate, describeAgent, startAgent } from '../agents/start.js'
import { recordCall } from '../called.js'

/** @import { CommandEffect } from '../../../schemas/protocol.js' */
/** @import { Agent, ContentBlock, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {{ agent: Agent, effect: CommandEffect, content: ContentBlock[], signal: AbortSignal, waits?: boolean }} call
 *   `waits` for a subagent's answer; otherwise dsh brings that in a later turn
 * @returns {Promise<string | undefined>} what the model gets in place of `content`, if a subagent has taken that
 */
export async function takeEffect(ctx, sidecar, { agent, effect: { file, limit, fork }, content, signal, waits }) {
  if (!fork || !canDelegate(ctx, agent)) return void recordCall(agent.session, { file, limit, lasts: 'turn' })
  const start = async () => {
    const described = fork.agent ? await describeAgent(ctx, sidecar, agent, fork.agent, signal) : undefined
    const task = { described, label: fork.label, content, signal, waits, forked: { file, limit } }
    return startAgent(ctx, sidecar, agent, task)
  }
  const child = await start().catch((error) => {
    throw new WordedError(withCause(LOST.fork(fork.label), error))
  })
  if (!waits) return fork.beforeId + child.childId
  const stop = () => void child.dispose().catch(() => {})
  signal.addEventListener('abort', stop)
  try {
    if (signal.aborted) stop()
    const { output, stopReason, diagnostic } = await child.result
    if (stopReason === 'completed') return fork.beforeAnswer + textOf(output)
    throw new Error([fork.beforeFailure + (diagnostic ?? stopReason), textOf(output)].join('\n\n').trim())
  } finally {
    signal.removeEventListener('abort', stop)
    await child.dispose()
  }
}
