// What the sidecar needs to know about a session, gathered from dsh.
import { Refusal, messageOf } from '../errors.js'
import { printOnce } from '../notices.js'
import { MISSING } from '../wording.js'

/** @import { EnvSession } from '../../schemas/protocol.js' */
/** @import { Context, Session, SessionHeader } from '../host.js' */

/** Only stops a cycle of parents. The sidecar has its own, lower limit. */
const MAX_ANCESTORS = 12
const HEADER_DEADLINE_MS = 2000

export class SessionFacts {
  #ctx
  /** They never change, and a closed ancestor's header is read from disk. @type {WeakMap<Session, string[]>} */
  #ancestors = new WeakMap()
  /** By permission mode. @type {Map<string, Promise<string[]>>} */
  #hiddenFolders = new Map()

  /** @param {Context} ctx */
  constructor(ctx) {
    this.#ctx = ctx
  }

  /**
   * A closed session stays closed.
   * @param {string} id
   * @returns {Promise<EnvSession>}
   */
  async describe(id) {
    const live = this.#ctx.get('agents')?.get(id)?.session
    const header = await this.#header(id)
    if (!header) throw new Refusal('session-not-found', MISSING.session(id))
    return {
      id: header.id,
      ancestors: (live && this.#ancestors.get(live)) ?? (await this.#readAncestors(header, live)),
      workspace: header.cwd,
      cwd: live && this.#ctx.get('workingDirectory')?.get(live),
      hiddenFolders: live && (await this.#hiddenFrom(live)),
    }
  }

  /**
   * The chats in which something has been said, also those that are closed. A subagent follows its chat.
   * @returns {Promise<EnvSession[]>}
   */
  async started() {
    const [stored = [], listed] = await Promise.all([
      this.#ctx.get('sessionPersistence')?.list(),
      // The web app keeps a blank chat on disk, and opens it again as the next new one.
      this.#ctx.get('sessionController')?.list({}),
    ])
    const headers = new Map(stored.map(({ header }) => [header.id, header]))
    const live = (this.#ctx.get('agents')?.list() ?? []).map((agent) => agent.session)
    const blank = new Set()
    for (const session of live) {
      headers.set(session.id, session.header)
      if (!session.deriveMessages().some(({ role }) => role === 'assistant')) blank.add(session.id)
    }
    // dsh's list comes from a cache, which can lack a chat's last turn.
    for (const { sessionId } of listed?.items.filter((item) => item.blank) ?? []) {
      const isClosed = !live.some(({ id }) => id === sessionId)
      if (isClosed && (await this.#isLogBlank(sessionId))) blank.add(sessionId)
    }
    const chats = [...headers.values()].filter(({ id, origin }) => origin !== 'subagent' && !blank.has(id))
    const describe = async (/** @type {SessionHeader} */ header) => ({
      id: header.id,
      workspace: header.cwd,
      ancestors: await this.#readAncestors(header, undefined, headers),
    })
    return Promise.all(chats.map(describe))
  }

  /**
   * A log that cannot be read may hold a chat, which must keep its environment.
   * @param {string} id
   */
  async #isLogBlank(id) {
    try {
      const log = await this.#ctx.get('sessionPersistence')?.open(id, 'read')
      const read = await log?.read().finally(() => log.close())
      return read?.events.every(({ type }) => type !== 'turn/start')
    } catch {
      return false
    }
  }

  /**
   * Of dsh's sandboxes only bubblewrap, on Linux, hides folders. Its command line says which.
   * @param {Session} session
   */
  #hiddenFrom(session) {
    const [sandbox, policy] = [this.#ctx.get('sandbox'), this.#ctx.get('sandboxPolicy')?.resolve({ session })]
    if (process.platform !== 'linux' || !sandbox || !policy || policy.mode === 'danger-full-access') return undefined
    let folders = this.#hiddenFolders.get(policy.mode)
    if (!folders) {
      folders = sandbox.confine([], policy).then(
        ({ argv }) => argv.filter((_, index) => argv[index - 1] === '--tmpfs'),
        // Without a working sandbox no shell call runs, and dsh says so itself.
        () => [],
      )
      this.#hiddenFolders.set(policy.mode, folders)
    }
    return folders
  }

  /**
   * @param {string} id
   * @returns {Promise<SessionHeader | undefined>}
   */
  async #header(id) {
    const live = this.#ctx.get('agents')?.get(id)?.session.header
    if (live) return live
    const signal = AbortSignal.timeout(HEADER_DEADLINE_MS)
    return (await this.#ctx.get('sessionPersistence')?.stat(id, { signal }))?.header
  }

  /**
   * @param {SessionHeader} header
   * @param {Session | undefined} live
   * @param {Map<string, SessionHeader>} [known] headers that need not be read again
   * @returns {Promise<string[]>}
   */
  async #readAncestors(header, live, known) {
    /** @type {string[]} */
    const ids = []
    try {
      let id = header.parentSession
      while (id && ids.length < MAX_ANCESTORS) {
        ids.push(id)
        id = (known?.get(id) ?? (await this.#header(id)))?.parentSession
      }
      if (live) this.#ancestors.set(live, ids)
    } catch (error) {
      printOnce(`No environment is inherited from beyond the session ${ids.at(-1)}: ${messageOf(error)}`)
    }
    return ids
  }
}
