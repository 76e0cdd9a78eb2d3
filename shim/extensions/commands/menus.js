// Keeps every conversation's `/` menu in step with the files and with other plugins' commands.
import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { Menu } from './menu.js'

/** @import { CommandCatalog, CommandPlace } from '../../../schemas/protocol.js' */
/** @import { Agent, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Send } from './menu.js' */

/** Polled, because `fs.watch` cannot wait for a folder that is not there yet, nor follow a link. */
const WATCH = { interval: 1000, persistent: false }
/** dsh's web app adds these itself, and shows no menu at all when the host has one of them too. */
const BROWSER_COMMANDS = ['file', 'model']

/**
 * @param {Context} ctx
 * @param {string | undefined} cwd
 * @param {readonly { name: string }[]} others
 * @returns {CommandPlace}
 */
export function placeOf(ctx, cwd, others) {
  const injector = [...(ctx.get('loader')?.entries() ?? [])].find(
    ({ options }) => options.id === 'prompt-file-injector',
  )
  const roots = injector?.options.config?.allowedRoots
  return {
    cwd,
    allowedRoots: Array.isArray(roots) ? roots.filter((root) => typeof root === 'string') : [],
    taken: [...BROWSER_COMMANDS, ...others.map(({ name }) => name)].sort(),
  }
}

export class Menus {
  #ctx
  #sidecar
  #send
  /** @type {Map<Agent, Menu>} */
  #menus = new Map()
  /** @type {Set<string>} */
  #watched = new Set()
  #running = Promise.resolve()
  /** A pass that has not begun, and so will see every change up to now. @type {Promise<void> | undefined} */
  #next
  #onFileChange = () => void this.reload()

  /**
   * @param {Context} ctx
   * @param {Connection} sidecar
   * @param {Send} send
   */
  constructor(ctx, sidecar, send) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#send = send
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
   * Nobody types into a subagent.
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
    for (const menu of this.all) menu.madeFrom = undefined
    return this.update()
  }

  /** Asks again for the menus that are out of date, or whose facts have changed. Never rejects. */
  update() {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined
      return this.#pass()
    })
    return (this.#running = this.#next)
  }

  async #pass() {
    /** @type {Map<string, Promise<CommandCatalog>>} */
    const answers = new Map()
    const updating = this.all.map(async (menu) => {
      try {
        const place = this.placeOf(menu.agent)
        const request = JSON.stringify(place)
        if (menu.madeFrom === request) return
        menu.madeFrom = request
        const answer = answers.get(request) ?? this.#sidecar.call('commands/list', { place }, { repeatable: true })
        answers.set(request, answer)
        const { folders, menu: items } = await answer
        menu.paths = folders.flatMap(({ path, commands }) => [path, ...commands.map(({ file }) => join(path, file))])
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
    const wanted = new Set(this.all.flatMap((menu) => menu.paths))
    for (const path of this.#watched) if (!wanted.has(path)) unwatchFile(path, this.#onFileChange)
    const added = [...wanted].filter((path) => !this.#watched.has(path))
    for (const path of added) watchFile(path, WATCH, this.#onFileChange)
    this.#watched = wanted
    // A change between the listing and a watcher's first look would go unseen.
    if (added.length) setTimeout(this.#onFileChange, WATCH.interval).unref()
  }
}
