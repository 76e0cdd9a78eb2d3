// Keeps every conversation's `/` menu in step with the files and with other plugins' commands.
import { Queue } from '../../waiting.js'
import { locationOf } from '../location.js'
import { useWatcher } from '../watcher.js'
import { Menu } from './menu.js'

/** @import { CommandCatalog, CommandPlace } from '../../../schemas/protocol.js' */
/** @import { Agent, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Send } from './menu.js' */

/** dsh's web app adds these itself, and shows no menu at all when the host has one of them too. */
const BROWSER_COMMANDS = ['file', 'model']

/**
 * @param {Context} ctx
 * @param {string | undefined} cwd
 * @param {readonly { name: string }[]} others
 * @returns {CommandPlace}
 */
export function placeOf(ctx, cwd, others) {
  return { ...locationOf(ctx, cwd), taken: [...BROWSER_COMMANDS, ...others.map(({ name }) => name)].sort() }
}

export class Menus {
  #ctx
  #sidecar
  #send
  /** @type {Map<Agent, Menu>} */
  #menus = new Map()
  #setWatched
  #updates = new Queue()
  /** The update that is waiting to run. It will see every change until then, so callers share it. @type {Promise<void> | undefined} */
  #next

  /**
   * @param {Context} ctx
   * @param {Connection} sidecar
   * @param {Send} send
   */
  constructor(ctx, sidecar, send) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#send = send
    this.#setWatched = useWatcher(ctx, () => this.reload())
  }

  get all() {
    return [...this.#menus.values()]
  }

  /** @param {Agent} agent */
  of(agent) {
    return this.#menus.get(agent)
  }

  /**
   * @param {Agent} agent
   * @returns {CommandPlace}
   */
  placeOf(agent) {
    return placeOf(this.#ctx, agent.session.header.cwd, this.of(agent)?.others() ?? [])
  }

  /**
   * Subagents get no menu: nobody types into them.
   * @param {Agent[]} agents
   */
  async add(agents) {
    const fresh = agents.filter((agent) => agent.session.header.origin !== 'subagent' && !this.#menus.has(agent))
    for (const agent of fresh) this.#menus.set(agent, new Menu(this.#ctx, agent, this.#send))
    if (fresh.length) await this.update()
  }

  /** @param {Agent[]} agents */
  async remove(agents) {
    const closing = agents.map((agent) => this.of(agent)?.close())
    for (const agent of agents) this.#menus.delete(agent)
    this.#watch()
    await Promise.all(closing)
  }

  /** For when files may have changed. */
  reload() {
    for (const menu of this.all) menu.lastRequest = undefined
    return this.update()
  }

  /** Asks again for the menus that are out of date, or whose facts have changed. Never rejects. */
  update() {
    this.#next ??= this.#updates.run(() => {
      this.#next = undefined
      return this.#updateAll()
    })
    return this.#next
  }

  async #updateAll() {
    /** @type {Map<string, Promise<CommandCatalog>>} */
    const answers = new Map()
    const updating = this.all.map(async (menu) => {
      try {
        const place = this.placeOf(menu.agent)
        const request = JSON.stringify(place)
        if (menu.lastRequest === request) return
        menu.lastRequest = request
        const answer = answers.get(request) ?? this.#sidecar.call('commands/list', { place }, { repeatable: true })
        answers.set(request, answer)
        const { watch, menu: items } = await answer
        menu.paths = watch
        await menu.show(items)
        menu.failure = undefined
      } catch (error) {
        menu.failure = error
      }
    })
    await Promise.all(updating)
    this.#watch()
  }

  #watch() {
    this.#setWatched(this.all.flatMap((menu) => menu.paths))
  }
}
