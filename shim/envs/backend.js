// Calls to the sidecar, each completed with the facts of its session and the current settings.
import { PAGE_DEADLINE_MS } from '../route.js'
import { currentSettings } from '../settings.js'
import { useSidecar } from '../sidecar/index.js'
import { SessionFacts } from './session-facts.js'

/** @import { EnvScope, EnvsConfig, Methods } from '../../schemas/protocol.js' */
/** @import { Context } from '../host.js' */
/** @import { CallOptions } from '../sidecar/connection.js' */
/** @import { RowConfig } from '../settings.js' */

/**
 * Whether a call may change the workspace's default, which must not change other chats. Listing them reads the disk.
 * @param {string} method
 * @param {{ input?: string }} params
 */
const mayChangeDefault = (method, { input = '' }) => method === 'envs/default' || /^\s*default/i.test(input)

export class Backend {
  #config
  #sessions

  /**
   * @param {Context} ctx
   * @param {RowConfig} config
   */
  constructor(ctx, config) {
    this.#config = config
    this.#sessions = new SessionFacts(ctx)
    this.sidecar = useSidecar(ctx)
  }

  get config() {
    return /** @type {Required<EnvsConfig>} */ (currentSettings(this.#config))
  }

  /** The deadline of a call that may wait for conda or WSL. */
  get listingTimeoutMs() {
    return this.config.probeTimeoutMs + PAGE_DEADLINE_MS
  }

  /**
   * @param {string} sessionId
   * @returns {Promise<EnvScope>}
   */
  async scopeOf(sessionId) {
    return { session: await this.#sessions.describe(sessionId), config: this.config }
  }

  /**
   * @template {Exclude<keyof Methods & `envs/${string}`, 'envs/declaration'>} Name
   * @param {Name} method
   * @param {string} sessionId
   * @param {Omit<Methods[Name]['params'], keyof EnvScope>} params
   * @param {CallOptions} options
   * @returns {Promise<Methods[Name]['result']>}
   */
  async call(method, sessionId, params, options) {
    const session = await this.#sessions.describe(sessionId)
    const startedSessions = mayChangeDefault(method, params) ? await this.#sessions.started() : undefined
    const facts = { session, startedSessions, config: this.config }
    return this.sidecar.call(method, /** @type {Methods[Name]['params']} */ ({ ...params, ...facts }), options)
  }
}
