// The three sources of servers: mcp.json, each workspace's setup, and dsh's profile.
import { PAGE_DEADLINE_MS } from '../../route.js'
import { currentSettings } from '../../settings.js'
import { useQueue } from '../queue.js'
import { ProfileServers } from './profile.js'
import { Servers } from './servers.js'
import { Workspaces } from './workspaces.js'

/** @import { Agent, Context } from '../../host.js' */
/** @import { Language, Connection as Sidecar } from '../../sidecar/connection.js' */
/** @import { WriteOptions } from '../queue.js' */
/** @import { Overview } from './types.js' */

export class Manager {
  /** The servers of mcp.json. @type {Servers} */
  shared
  workspaces
  profile
  /** The namespaces of profile servers that are being switched on. @type {Set<string>} */
  reserved = new Set()
  #ctx
  #enqueue

  /**
   * @param {Context} ctx
   * @param {Sidecar} sidecar
   */
  constructor(ctx, sidecar) {
    this.#ctx = ctx
    this.#enqueue = useQueue(ctx)
    this.profile = new ProfileServers(ctx, sidecar)
    this.shared = new Servers(ctx, sidecar, {
      plan: (language, variables) => {
        const options = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true, language }
        return sidecar.call('mcp/plan', { ...this.#takenNames(), variables }, options)
      },
      targets: () => [ctx],
      mayRetry: async () => true,
    })
    ctx.effect(() => () => this.shared.unload())
    this.workspaces = new Workspaces(ctx, sidecar, (cwd, language, variables) => {
      const params = { ...this.#takenNames(), cwd, allowedRoots: this.#allowedRoots(), variables }
      return sidecar.call('mcp/planWorkspace', params, { repeatable: true, language })
    })
  }

  #takenNames() {
    const ours = new Set(this.shared.toolNames())
    return {
      profileNamespaces: [...this.profile.namespaces(), ...this.reserved],
      foreignTools: this.#ctx.tools.schemas().flatMap(({ name }) => (ours.has(name) ? [] : [name])),
    }
  }

  #allowedRoots() {
    const rows = [...(this.#ctx.get('loader')?.entries() ?? [])]
    const settings = rows.find((row) => row.options.id === 'prompt-file-injector')?.fiber?.config
    return /** @type {{ allowedRoots?: string[] }} */ (currentSettings(settings ?? {})).allowedRoots
  }

  /**
   * Makes a change, then brings the connections in step with mcp.json, even if the caller has left by then.
   * @param {(options: WriteOptions) => Promise<unknown>} [change]
   * @param {AbortSignal} [signal]
   */
  async apply(change = async () => {}, signal = undefined) {
    await this.#enqueue(signal, (options) => change(options).finally(() => this.shared.apply()))
  }

  /**
   * @param {(namespace: string) => boolean} isCalled
   * @param {Agent | undefined} agent
   */
  async secrets(isCalled, agent) {
    const ofWorkspace = this.workspaces.of(agent)?.servers.secrets(isCalled) ?? []
    return [...this.shared.secrets(isCalled), ...ofWorkspace, ...(await this.profile.secrets(isCalled))]
  }

  /**
   * @param {Language} language
   * @param {Servers} [ofWorkspace]
   * @returns {Promise<Overview>}
   */
  async overview(language, ofWorkspace) {
    return {
      ...(await this.shared.describe(language)),
      workspace: await ofWorkspace?.describe(language),
      profileServers: await this.profile.list(language),
    }
  }
}
