// Whether an event has hooks, found out without asking the sidecar where possible.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { locationOf } from '../location.js'

/** @import { HookEvent } from '../../../schemas/protocol.js' */
/** @import { Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** @typedef {{ events: Set<HookEvent>, contents: Map<string, Content> }} Known */
/** @typedef {string | typeof UNREADABLE | undefined} Content one character a byte; undefined without a file */

/** The sidecar refuses a larger file, however it is encoded. */
const MAX_BYTES = 5 << 20
const UNREADABLE = Symbol('unreadable')

/**
 * @param {string} path
 * @returns {Content}
 */
function read(path) {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return undefined
    return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, 'latin1') : UNREADABLE
  } catch {
    return UNREADABLE
  }
}

/** Only the sidecar understands hook files. This keeps its answer until one of the files that it named changes. */
export class HookedEvents {
  #ctx
  #sidecar
  #personalFile
  #choicesFile
  /** By the folder that a session started in. @type {Map<string, Known>} */
  #known = new Map()

  /**
   * @param {Context} ctx
   * @param {Connection} sidecar
   */
  constructor(ctx, sidecar) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    // These two are named here because they must be found while the sidecar is down.
    const typed = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh'
    const home = resolve(typed.replace(/^~(?=$|[\\/])/, homedir))
    this.#personalFile = join(home, 'hooks.json')
    this.#choicesFile = join(home, 'projects.json')
  }

  /** No other file counts until the user has chosen something, so most users can have no hook at all. */
  get isEmpty() {
    return !existsSync(this.#personalFile) && !existsSync(this.#choicesFile)
  }

  /**
   * Rejects when that cannot be known.
   * @param {string} projectDir
   * @param {HookEvent} event
   * @returns {Promise<boolean>}
   */
  async has(projectDir, event) {
    const current = this.#current(projectDir)
    if (current) return current.events.has(event)

    // Read before asking, so that a change during the request is noticed next time. A file that the sidecar names for
    // the first time has not been read, and so counts as changed.
    const paths = this.#known.get(projectDir)?.contents.keys() ?? [this.#personalFile, this.#choicesFile]
    /** @type {Known["contents"]} */
    const before = new Map([...paths].map((path) => [path, read(path)]))
    const location = locationOf(this.#ctx, projectDir)
    const answer = await this.#sidecar.call('hooks/events', { location }, { repeatable: true })
    const events = new Set(answer.events.map((hooked) => hooked.event))
    /** @type {Known["contents"]} */
    const contents = new Map(answer.files.map((path) => [path, before.get(path)]))
    this.#known.set(projectDir, { events, contents })
    return events.has(event)
  }

  /**
   * For when the sidecar cannot say. It errs towards yes.
   * @param {string} projectDir
   * @param {HookEvent} event
   * @returns {boolean}
   */
  mayHave(projectDir, event) {
    const current = this.#current(projectDir)
    if (current) return current.events.has(event)
    // The choices hold the definition of every hook that was trusted.
    const paths = this.#known.get(projectDir)?.contents.keys() ?? [this.#personalFile, this.#choicesFile]
    const isUnexplored = !this.#known.has(projectDir) && /"personal":\s*true/.test(String(read(this.#choicesFile)))
    // Without its zero bytes, UTF-16 spells the event's name as UTF-8 does.
    const mentionsEvent = (/** @type {Content} */ content) =>
      content === UNREADABLE || Boolean(content?.replaceAll('\0', '').toLowerCase().includes(event.toLowerCase()))
    return isUnexplored || [...paths].map(read).some(mentionsEvent)
  }

  /**
   * @param {string} projectDir
   * @returns {Known | undefined} the last answer, if it still holds
   */
  #current(projectDir) {
    const known = this.#known.get(projectDir)
    const isUnchanged = (/** @type {[string, Content]} */ [path, content]) =>
      content !== UNREADABLE && read(path) === content
    return known && [...known.contents].every(isUnchanged) ? known : undefined
  }
}
