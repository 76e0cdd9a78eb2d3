// Turning a command into its prompt, which may take running its shell inserts.
import { WordedError, withCause } from '../../errors.js'
import { passInsert } from '../../gate/index.js'
import { textOf, userMessage } from '../../messages.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { runInSandbox } from '../../sandbox.js'
import { LOST } from '../../wording.js'

/** @import { CommandInsertOutput, CommandMenuItem, CommandPlace, CommandPrompt } from '../../../schemas/protocol.js' */
/** @import { Agent, ContentBlock, Context, Message } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** The prompts that commands gave, by id. @type {WeakMap<Agent, Map<string, { text: string, typed: Message }>>} */
const expansions = new WeakMap()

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
    const insert = { ...run, cwd: run.cwd ?? undefined, signal }
    const result = await passInsert(ctx, agent, insert)
      .then((command) => runInSandbox(ctx, agent, { ...insert, command }))
      .catch((error) => {
        throw new WordedError(withCause(LOST.shellInsert(name), error))
      })
    outputs.push({ command: run.command, ...result })
  }
}

/**
 * @param {Agent} agent
 * @param {Message} typed the command's line, then its attachments
 * @param {string} text what the line has expanded to
 * @returns {Message} the prompt for the model
 */
export function replaceLine(agent, typed, text) {
  const message = { ...typed, content: [{ type: 'text', text }, ...typed.content.slice(1)] }
  expansions.set(agent, (expansions.get(agent) ?? new Map()).set(typed.id, { text: textOf(message.content), typed }))
  return message
}

/**
 * @param {Agent} agent
 * @param {{ line: string, text: string, attachments: ContentBlock[] }} command
 */
export function sendExpanded(agent, { line, text, attachments }) {
  const typed = userMessage(line, { kind: 'user' })
  agent.followup(replaceLine(agent, { ...typed, content: [...typed.content, ...attachments] }, text))
}

/**
 * A command's prompt that starts with `/` is not a command again.
 * @type {(agent: Agent, messageId: string) => boolean}
 */
export const isExpanded = (agent, messageId) => expansions.get(agent)?.has(messageId) ?? false

/**
 * @param {Agent} agent
 * @param {Message} message a prompt
 * @returns {Message} with its command's line in place of the expanded text, unless the user edited that in the queue
 */
export function asTyped(agent, message) {
  const expansion = expansions.get(agent)?.get(message.id)
  return expansion?.text === textOf(message.content) ? expansion.typed : message
}
