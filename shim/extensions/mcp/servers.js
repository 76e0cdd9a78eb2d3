// Keeps a group of connections in step with the sidecar's plan for them.
import { Refusal, wordingOf } from '../../errors.js'
import { MISSING } from '../../wording.js'
import { Connection } from './connection.js'
import { translated } from './translated.js'

/** @import { McpPlan, SecretText } from '../../../schemas/protocol.js' */
/** @import { Context } from '../../host.js' */
/** @import { Language, Connection as Sidecar } from '../../sidecar/connection.js' */
/** @import { Group } from './types.js' */

/**
 * @typedef {object} Source
 * @property {(language: Language, variables?: Record<string, string>) => Promise<McpPlan>} plan
 * @property {() => Iterable<Context>} targets where the servers' tools are registered
 * @property {() => Promise<boolean>} mayRetry whether a server that has failed may be started again
 */

export class Servers {
  #ctx
  #sidecar
  #source
  /** By namespace. @type {Map<string, Connection>} */
  #connections = new Map()
  /** The plan that was last applied. @type {McpPlan | undefined} */
  #applied
  /** The last `apply`'s plan in each language. @type {((language: Language) => Promise<McpPlan>) | undefined} */
  #newest
  /** Why the last `apply` had no plan. @type {unknown} */
  #failure
  #isUnloaded = false

  /**
   * @param {Context} ctx
   * @param {Sidecar} sidecar
   * @param {Source} source
   */
  constructor(ctx, sidecar, source) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#source = source
  }

  /**
   * Never waits for a server to connect. When there is no plan, the running servers stay. Calls must not overlap.
   * @param {string} [restarted] the name of a server to start again even if its settings are the same
   */
  async apply(restarted) {
    this.#newest = translated((language) => this.#plan(language))
    let plan
    try {
      plan = await this.#newest('en')
      this.#failure = undefined
    } catch (error) {
      this.#failure = error
      return
    }
    const wanted = new Map(plan.launches.map((launch) => [launch.namespace, launch]))
    const due = plan.servers.filter(({ name, problem }) => name === restarted && !problem)
    await this.#close((namespace, connection) => {
      const launch = wanted.get(namespace)
      return !launch || !connection.serves(launch) || due.some((server) => server.namespace === namespace)
    })
    if (this.#isUnloaded) return
    this.#applied = plan
    for (const [namespace, launch] of wanted) {
      if (this.#connections.has(namespace)) continue
      const connection = new Connection(this.#ctx, this.#sidecar, launch, plan.schedule, this.#source.mayRetry)
      this.#connections.set(namespace, connection)
    }
    this.publish()
  }

  /** @param {Language} language */
  async #plan(language) {
    const plan = await this.#source.plan(language)
    // The sidecar does not inherit dsh's API key, nor what was set after its start.
    const known = plan.unsetVariables.flatMap((name) => (name in process.env ? [[name, process.env[name]]] : []))
    return known.length > 0 ? this.#source.plan(language, Object.fromEntries(known)) : plan
  }

  /** Registers the tools with the source's present targets. */
  publish() {
    for (const { namespace, disabledTools } of this.#applied?.launches ?? []) {
      this.#connections.get(namespace)?.offers.publish(this.#source.targets(), disabledTools)
    }
  }

  /** @param {(namespace: string, connection: Connection) => boolean} isDue */
  async #close(isDue) {
    const due = [...this.#connections].filter(([namespace, connection]) => isDue(namespace, connection))
    for (const [namespace] of due) this.#connections.delete(namespace)
    await Promise.all(due.map(([, connection]) => connection.close()))
  }

  unload() {
    this.#isUnloaded = true
    return this.#close(() => true)
  }

  /**
   * Throws why the last `apply` could not restart the server.
   * @param {string} name
   */
  checkRestarted(name) {
    if (this.#failure) throw this.#failure
    const isKnown = this.#applied?.servers.some((server) => server.name === name)
    if (!isKnown) throw new Refusal('not-found', MISSING.mcpServer(name))
  }

  /** @returns {Connection[]} */
  get connections() {
    return [...this.#connections.values()]
  }

  /** The tools that are offered to the model. */
  toolNames() {
    const tools = this.connections.flatMap(({ offers }) => offers.tools())
    return tools.flatMap((tool) => (tool.enabled ? [tool.publicName] : []))
  }

  /** Resolves when each server has connected, has failed, or has used up its wait. */
  async started() {
    await Promise.all(this.connections.map((connection) => connection.started))
  }

  get schedule() {
    return this.#applied?.schedule
  }

  /** Whether the last `apply` got no plan. */
  get hasFailed() {
    return Boolean(this.#failure)
  }

  /** Whether everything that the user asked for is running. */
  get isHealthy() {
    const { servers = [], warnings = [] } = this.#applied ?? {}
    if (this.hasFailed || warnings.length > 0 || servers.some((server) => server.enabled && server.problem))
      return false
    return this.connections.every(({ state }) => state === 'connected')
  }

  /**
   * @param {(namespace: string) => boolean} isCalled
   * @returns {SecretText[]}
   */
  secrets(isCalled) {
    return [...this.#connections].flatMap(([namespace, { secrets }]) => (isCalled(namespace) ? secrets : []))
  }

  /**
   * @param {Language} language
   * @returns {Promise<Group>}
   */
  async describe(language) {
    let plan = this.#applied
    let failure = this.#failure
    if (language !== 'en') {
      try {
        const translation = await this.#newest?.(language)
        if (!failure) plan = translation
      } catch (error) {
        if (failure) failure = error
      }
    }
    const fileProblem = failure ? wordingOf(failure)[language] : undefined
    const servers = (plan?.servers ?? []).map(async (server) => {
      const connection = server.enabled && !server.problem ? this.#connections.get(server.namespace) : undefined
      return { ...server, status: await connection?.status(language), tools: connection?.offers.tools() ?? [] }
    })
    return { path: plan?.path, warnings: plan?.warnings ?? [], fileProblem, servers: await Promise.all(servers) }
  }
}
