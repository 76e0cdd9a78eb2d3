// Turning a command into its prompt, which may take running its shell inserts.
import { WordedError, withCause } from '../../errors.js'
import { userMessage } from '../../messages.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { runInSandbox } from '../../sandbox.js'
import { LOST } from '../../wording.js'

/** @import { CommandInsertOutput, CommandMenuItem, CommandPlace, CommandPrompt } from '../../../schemas/protocol.js' */
/** @import { Agent, ContentBlock, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** The prompts that commands gave, by id. One that starts with `/` is not a command again. @type {WeakMap<Agent, Set<string>>} */
const expandedIds = new WeakMap()

/**
 * Rejects with the reason when nothing may be sent.
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {{ agent: Agent, place: CommandPlace, item: CommandMenuItem, input: string, signal: AbortSignal }} request
 * @returns {Promise<CommandPrompt>}
 */
export async function expand(ctx, sidecar, { agent, place, item: { name, scope, folder }, input, signal }) {
  const cwd = ctx.get('workingDirectory')?.get(agent.session)
  const effort = agent.session.requestHeader()?.config.reasoningEffort ?? agent.options.reasoningEffort
  /** @type {CommandInsertOutput[]} */
  const outputs = []
  const params = { place, scope, folder, name, input, session: { id: agent.id, cwd, effort }, outputs }
  for (;;) {
    const prompt = await sidecar.call('commands/expand', params, {
      signal,
      timeoutMs: PAGE_DEADLINE_MS,
      repeatable: true,
    })
    signal.throwIfAborted()
    const { run } = prompt
    if (!run) return prompt
    const result = await runInSandbox(ctx, agent, { ...run, cwd: run.cwd ?? undefined, signal }).catch((error) => {
      throw new WordedError(withCause(LOST.shellInsert(name), error))
    })
    outputs.push({ command: run.command, ...result })
  }
}

/**
 * @param {Agent} agent
 * @param {string} text
 * @param {ContentBlock[]} attachments
 */
export function sendExpanded(agent, text, attachments) {
  const message = userMessage(text, { kind: 'user' })
  expandedIds.set(agent, (expandedIds.get(agent) ?? new Set()).add(message.id))
  agent.followup({ ...message, content: [...message.content, ...attachments] })
}

/** @type {(agent: Agent, messageId: string) => boolean} */
export const isExpanded = (agent, messageId) => expandedIds.get(agent)?.has(messageId) ?? false
