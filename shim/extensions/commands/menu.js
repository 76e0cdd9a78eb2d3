// One agent's file commands. They are registered per agent: a global name would make another plugin's registration throw.
import { scopeParentOf } from '@deepseek-ai/dsh-scope'

/** @import { CommandMenuItem } from '../../../schemas/protocol.js' */
/** @import { Agent, Command, CommandInvocation, CommandResult, Commands, Context, Disposer } from '../../host.js' */

/** @typedef {(item: CommandMenuItem, invocation: CommandInvocation) => Promise<CommandResult>} Send */

/**
 * A file's command has dsh's own row in the chat, which cuts a line off and opens only for a text with a line break.
 * @param {CommandResult} result
 * @returns {CommandResult}
 */
const openable = (result) =>
  result.text && !result.text.includes('\n') ? { ...result, text: `${result.text}\n` } : result

export class Menu {
  agent
  /** The request that its commands came from; undefined while they are out of date. @type {string | undefined} */
  lastRequest
  /** The files and folders that it depends on. @type {string[]} */
  paths = []
  /** Why it could not be brought up to date. @type {unknown} */
  failure
  #ctx
  #send
  /** Ends with the agent, or with `close`. */
  #fiber
  /** The registry as seen from the agent's scope. @type {Commands | undefined} */
  #scoped
  /** @type {Map<string, { key: string, dispose: Disposer }>} */
  #registered = new Map()

  /**
   * @param {Context} ctx
   * @param {Agent} agent
   * @param {Send} send
   */
  constructor(ctx, agent, send) {
    this.agent = agent
    this.#ctx = ctx
    this.#send = send
    this.#fiber = agent.ctx.inject(['commands'], (scoped) => {
      this.#scoped = scoped.commands
      scoped.effect(() => () => void (this.#scoped = undefined))
    })
  }

  /** @returns {Omit<Command, 'handler'>[]} dsh's and other plugins' commands, including any that one of ours hides */
  others() {
    const commands = this.#ctx.get('commands')
    if (!commands) return []
    const inherited = commands.list(scopeParentOf(this.agent))
    const visible = commands.list(this.agent).filter(({ name }) => !this.#registered.has(name))
    return [...visible, ...inherited.filter(({ name }) => this.#registered.has(name))]
  }

  /**
   * Unchanged commands stay registered.
   * @param {CommandMenuItem[]} items
   */
  async show(items) {
    await this.#fiber
    const wanted = new Map(items.map((item) => [item.name, JSON.stringify(item)]))
    for (const [name, { key, dispose }] of this.#registered) {
      if (wanted.get(name) === key) continue
      this.#registered.delete(name)
      await dispose()
    }
    for (const item of items) {
      if (!this.#scoped || this.#registered.has(item.name)) continue
      const dispose = this.#scoped.register({
        name: item.name,
        description: item.description,
        input: { hint: item.hint, attachments: true },
        handler: (invocation) => this.#send(item, invocation).then(openable),
      })
      this.#registered.set(item.name, { key: JSON.stringify(item), dispose })
    }
  }

  async close() {
    this.#scoped = undefined
    await this.#fiber.dispose()
  }
}
