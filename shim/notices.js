// Telling the user something that the model must not read.
// No channel of dsh reaches both a terminal and the web chat, so a notice goes to stderr and into a command's row.
import { stripVTControlCharacters } from 'node:util'
import { showInBlankChat } from './composer.js'
import { Outage, failureNotice, messageOf } from './errors.js'
import { frontEndOf, tellEditor } from './front-ends.js'
import { inLanguage } from './language.js'
import { registerCommand } from './slash-command.js'

/** @import { Agent, Command, CommandResult, Context, Disposer } from './host.js' */
/** @import { Text } from './language.js' */
/** @import { SlashCommand } from './slash-command.js' */

/** @typedef {'sidecar' | 'skills' | 'agents' | 'settings' | 'mcp'} Topic heads a notice in place of its command */

/** Only a command can add a row to the chat, so a notice runs the row's command with this argument. */
const NOTICE_FLAG = '--notice'
const MAX_REMEMBERED = 200

/** Shared by all rows, which suffer one outage together. @type {Set<string>} */
const printed = new Set()
/** @type {WeakMap<Agent, Set<string>>} */
const shown = new WeakMap()

/**
 * @param {Set<string>} seen
 * @param {string} key
 * @returns {boolean} whether the key is new
 */
function remember(seen, key) {
  if (seen.has(key)) return false
  if (seen.size >= MAX_REMEMBERED) seen.clear()
  seen.add(key)
  return true
}

/**
 * For what belongs to no conversation. Each text is printed once.
 * @param {string} text
 * @param {string} [key]
 */
export function printOnce(text, key = text) {
  if (remember(printed, key)) console.error(`dsh-prompt-file-injector: ${text}`)
}

/** Registers a row's slash command, and shows the row's notices under its name. */
export class Notices {
  #ctx
  #name
  /** @type {WeakMap<Agent, CommandResult[]>} */
  #queues = new WeakMap()
  /** Gives up the command's name before the row unloads. @type {Disposer | undefined} */
  withdraw

  /**
   * @param {Context} ctx
   * @param {SlashCommand} command
   */
  constructor(ctx, command) {
    this.#ctx = ctx
    this.#name = command.name
    /** @type {Command['handler']} */
    const handler = (invocation) => {
      const isNotice = invocation.rawInput.trim().startsWith(NOTICE_FLAG)
      return (isNotice && this.#queues.get(invocation.agent)?.shift()) || command.handler(invocation)
    }
    ctx.inject(['commands'], (scoped) => void (this.withdraw = registerCommand(scoped, { ...command, handler })))
  }

  /**
   * Tells a failure once in each conversation that it hits, and once on stderr.
   * @param {Agent} agent
   * @param {Text} consequence what the user goes without
   * @param {unknown} error
   * @param {Topic} [topic]
   */
  fail(agent, consequence, error, topic) {
    const text = inLanguage(failureNotice(consequence, error)).trim()
    const key = error instanceof Outage ? error.episode : messageOf(error)
    printOnce(text, key)
    const seen = shown.get(agent) ?? new Set()
    shown.set(agent, seen)
    if (!remember(seen, key)) return
    this.#addRow(agent, { kind: 'error', text }, error instanceof Outage ? 'sidecar' : topic)
    tellEditor(this.#ctx, agent, text)
  }

  /**
   * Shows a notice in the conversation, whichever front end it runs in.
   * @param {Agent} agent
   * @param {CommandResult} notice
   * @param {Topic} [topic]
   */
  show(agent, notice, topic) {
    this.#addRow(agent, notice, topic)
    if (notice.text) this.tellClient(agent, notice.text)
  }

  /**
   * For headless, ACP and the SDK, which show no command's row. It does nothing in the web app.
   * @param {Agent} agent
   * @param {string} text
   */
  tellClient(agent, text) {
    if (frontEndOf(this.#ctx)) printOnce(stripVTControlCharacters(text))
    tellEditor(this.#ctx, agent, stripVTControlCharacters(text))
  }

  /**
   * The web app gets the row once the agent is idle: an earlier one would be folded away with the turn's steps.
   * An SDK client gets it at once, since it may stop listening when the agent is idle.
   * @param {Agent} agent
   * @param {CommandResult} notice
   * @param {Topic | undefined} topic
   */
  #addRow(agent, notice, topic) {
    const queue = this.#queues.get(agent) ?? []
    this.#queues.set(agent, queue)
    const plain = { ...notice, text: notice.text && stripVTControlCharacters(notice.text) }
    queue.push(plain)
    showInBlankChat(agent, { command: this.#name, topic, ...plain })
    const line = `/${this.#name} ${NOTICE_FLAG} ${topic ?? ''}`.trimEnd()
    const ready = frontEndOf(this.#ctx) === 'sdk' ? Promise.resolve() : agent.whenIdle()
    ready
      .then(() => this.#ctx.get('commands')?.execute(agent, line, [], new AbortController().signal))
      .catch((error) => printOnce(`A notice could not be added to the conversation: ${messageOf(error)}`))
  }
}
