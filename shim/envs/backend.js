// Calls to the sidecar, each completed with the facts of its session and the current settings.
import { Refusal, messageOf } from '../errors.js'
import { printOnce } from '../notices.js'
import { PAGE_DEADLINE_MS } from '../route.js'
import { currentSettings } from '../settings.js'
import { useSidecar } from '../sidecar/index.js'

/** @import { EnvScope, EnvsConfig, Methods } from '../../schemas/protocol.js' */
/** @import { Context, Session, SessionHeader } from '../host.js' */
/** @import { CallOptions } from '../sidecar/connection.js' */
/** @import { RowConfig } from '../settings.js' */

/** More than the sidecar looks at. */
const MAX_ANCESTORS = 12
const HEADER_DEADLINE_MS = 2000

export class Backend {
  #ctx
  #config
  /** A session's ancestors never change, and a closed one's header is read from disk. @type {WeakMap<Session, string[]>} */
  #lineages = new WeakMap()

  /**
   * @param {Context} ctx
   * @param {RowConfig} config
   */
  constructor(ctx, config) {
    this.#ctx = ctx
    this.#config = config
    this.sidecar = useSidecar(ctx)
  }

  get config() {
    return /** @type {Required<EnvsConfig>} */ (currentSettings(this.#config))
  }

  /**
   * For a call that may wait for conda or WSL.
   * @param {AbortSignal} signal
   * @returns {CallOptions}
   */
  patiently(signal) {
    return { signal, timeoutMs: this.config.probeTimeoutMs + PAGE_DEADLINE_MS }
  }

  /**
   * @template {Exclude<keyof Methods & `envs/${string}`, 'envs/declaration'>} Name
   * @param {Name} method
   * @param {string} sessionId a closed session stays closed
   * @param {Omit<Methods[Name]['params'], keyof EnvScope>} params
   * @param {CallOptions} options
   * @returns {Promise<Methods[Name]['result']>}
   */
  async call(method, sessionId, params, options) {
    const live = this.#ctx.get('agents')?.get(sessionId)?.session
    const header = await this.#header(sessionId)
    if (!header) throw new Refusal('session-not-found', `There is no session ${sessionId}.`)
    const ancestors = (live && this.#lineages.get(live)) ?? (await this.#ancestors(header, live))
    const cwd = live && this.#ctx.get('workingDirectory')?.get(live)
    const scope = { session: { id: header.id, ancestors, workspace: header.cwd, cwd }, config: this.config }
    return this.sidecar.call(method, /** @type {Methods[Name]['params']} */ ({ ...params, ...scope }), options)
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
   * @returns {Promise<string[]>}
   */
  async #ancestors(header, live) {
    /** @type {string[]} */
    const ids = []
    try {
      for (let id = header.parentSession; id && ids.length < MAX_ANCESTORS;) {
        ids.push(id)
        id = (await this.#header(id))?.parentSession
      }
      if (live) this.#lineages.set(live, ids)
    } catch (error) {
      printOnce(`No environment is inherited from beyond the session ${ids.at(-1)}: ${messageOf(error)}`)
    }
    return ids
  }
}
