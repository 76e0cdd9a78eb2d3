// Whether an event has hooks, found out without a process where possible.
import { readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** @import { HookEvent, HookedEvent } from '../../../schemas/protocol.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** Past this size the sidecar refuses the file, however it is encoded. */
const MAX_BYTES = 5 << 20
const UNREADABLE = Symbol('unreadable')

/** Only the sidecar understands hooks.json. This notices its changes, and remembers the sidecar's answer. */
export class HooksFile {
  #sidecar
  #path
  /** @type {{ content: string, events: HookedEvent[] } | undefined} */
  #known

  /** @param {Connection} sidecar */
  constructor(sidecar) {
    this.#sidecar = sidecar
    const home = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh'
    this.#path = join(resolve(home.replace(/^~(?=$|[\\/])/, homedir)), 'hooks.json')
  }

  /**
   * Rejects when that cannot be known.
   * @param {HookEvent} event
   * @returns {Promise<number | undefined>} how long its hooks may take; undefined when it has none
   */
  async deadlineFor(event) {
    const content = this.#read()
    if (content === undefined) return undefined
    let events = this.#known?.content === content ? this.#known.events : undefined
    if (!events) {
      events = (await this.#sidecar.call('hooks/events', {}, { repeatable: true })).events
      if (content !== UNREADABLE) this.#known = { content, events }
    }
    return events.find((hooked) => hooked.event === event)?.deadlineMs
  }

  /**
   * For when the sidecar cannot say. It errs towards yes.
   * @param {HookEvent} event
   * @returns {boolean}
   */
  mayHook(event) {
    const content = this.#read()
    // Without its zero bytes, UTF-16 spells the event's name as UTF-8 does.
    return content === UNREADABLE || Boolean(content?.replaceAll('\0', '').toLowerCase().includes(event.toLowerCase()))
  }

  /** @returns {string | typeof UNREADABLE | undefined} one character a byte; undefined without a file */
  #read() {
    try {
      const stats = statSync(this.#path, { throwIfNoEntry: false })
      if (!stats) return undefined
      return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(this.#path, 'latin1') : UNREADABLE
    } catch {
      return UNREADABLE
    }
  }
}
