// Turning a command into its prompt, which may take running its shell inserts.
import { WordedError, withCause } from '../../errors.js'
import { passInsert } from '../../gate/index.js'
import { textOf, userMessage } from '../../messages.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { runInSandbox } from '../../sandbox.js'
import { LOST } from '../../wording.js'

/** @import { CommandEffect, CommandInsertOutput, CommandMenuItem, CommandPlace, CommandPrompt, CommandSession } from '../../../schemas/protocol.js' */
/** @import { Agent, ContentBlock, Context, Message } from '../../host.js' */
/** @import { CallOptions, Connection } from '../../sidecar/connection.js' */

/** @typedef {{ session: CommandSession, outputs: CommandInsertOutput[] }} Round */

/**
 * The prompts that commands gave, by id.
 * @type {WeakMap<Agent, Map<string, { text: string, typed: Message }>>}
 */
const expansions = new WeakMap()

/**
 * Asks for a command's or a skill's text until no shell insert is left to run.
 * @template {CommandPrompt} Prompt
 * @param {Context} ctx
 * @param {{ agent: Agent, name: string, signal: AbortSignal }} request
 * @param {(round: Round, options: CallOptions) => Promise<Prompt>} ask
 * @returns {Promise<Prompt>} rejects with the reason when nothing may be sent
 */
export async function runInserts(ctx, { agent, name, signal }, ask) {
  const cwd = ctx.get('workingDirectory')?.get(agent.session)
  const effort = agent.session.requestHeader()?.config.reasoningEffort ?? agent.options.reasoningEffort
  /** @type {Round} */
  const round = { session: { id: agent.id, cwd, effort }, outputs: [] }
  for (;;) {
    const prompt = await ask(round, { signal, timeoutMs: PAGE_DEADLINE_MS, repeatable: true })
    signal.throwIfAborted()
    if (!prompt.run) return prompt
    const { spelled, ...run } = prompt.run
    const insert = { ...run, cwd: run.cwd ?? undefined, signal }
    const result = await passInsert(ctx, agent, { ...insert, command: spelled })
      .then((passed) => runInSandbox(ctx, agent, passed === spelled ? insert : { ...insert, command: passed }))
      .catch((error) => {
        throw new WordedError(withCause(LOST.shellInsert(name), error))
      })
    round.outputs.push({ command: run.command, ...result })
  }
}

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {{ agent: Agent, place: CommandPlace, item: CommandMenuItem, input: string, signal: AbortSignal }} request
 * @returns {Promise<CommandPrompt>} rejects with the reason when nothing may be sent
 */
export const expand = (ctx, sidecar, { agent, place, item: { name, scope, folder }, input, signal }) =>
  runInserts(ctx, { agent, name, signal }, (round, options) =>
    sidecar.call('commands/expand', { place, scope, folder, name, input, ...round }, options),
  )

/**
 * @param {Agent} agent
 * @param {Message} typed the command's line, then its attachments
 * @param {CommandPrompt} prompt what the line has expanded to
 * @returns {Message} the prompt for the model
 */
export function replaceLine(agent, typed, { text, effect }) {
  // The prompt may wait in dsh's queue, which outlasts a crash, so it carries its effect itself.
  const source = { ...typed.source, commandEffect: effect ?? null }
  const message = { ...typed, source, content: [{ type: 'text', text }, ...typed.content.slice(1)] }
  expansions.set(agent, (expansions.get(agent) ?? new Map()).set(typed.id, { text: textOf(message.content), typed }))
  return message
}

/**
 * @param {Agent} agent
 * @param {{ line: string, prompt: CommandPrompt, attachments: ContentBlock[] }} command
 */
export function sendExpanded(agent, { line, prompt, attachments }) {
  const typed = userMessage(line, { kind: 'user' })
  agent.followup(replaceLine(agent, { ...typed, content: [...typed.content, ...attachments] }, prompt))
}

/**
 * A command's prompt that starts with `/` is not a command again.
 * @type {(message: Message) => boolean}
 */
export const isExpanded = ({ source }) => 'commandEffect' in source

/**
 * What is to hold once a command's prompt reaches the model. It may wait in the queue behind another turn until then.
 * @type {(message: Message) => CommandEffect | undefined}
 */
export const effectOf = ({ source }) => Object(source).commandEffect ?? undefined

/**
 * @param {Agent} agent
 * @param {Message} message a prompt
 * @returns {Message} with its command's line in place of the expanded text, unless the user edited that in the queue
 */
export function asTyped(agent, message) {
  const expansion = expansions.get(agent)?.get(message.id)
  return expansion?.text === textOf(message.content) ? expansion.typed : message
}
