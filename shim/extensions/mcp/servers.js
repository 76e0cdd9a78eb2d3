// Keeps the connections in step with the sidecar's plan for mcp.json.
import { Refusal, messageOf } from '../../errors.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { Connection } from './connection.js'
import { ProfileServers } from './profile.js'

/** @import { McpPlan } from '../../../schemas/protocol.js' */
/** @import { Context } from '../../host.js' */
/** @import { Connection as Sidecar } from '../../sidecar/connection.js' */
/** @import { Diagnose } from './connection.js' */
/** @import { Overview } from './page.js' */

export class Servers {
  profile
  #ctx
  #sidecar
  /** By namespace. @type {Map<string, Connection>} */
  #connections = new Map()
  /** @type {Pick<Overview, 'path' | 'warnings'> & Pick<McpPlan, 'servers'>} */
  #file = { servers: [], warnings: [] }
  /** Why the last `apply` failed. @type {unknown} */
  #failure
  #isUnloaded = false

  /**
   * @param {Context} ctx
   * @param {Sidecar} sidecar
   */
  constructor(ctx, sidecar) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.profile = new ProfileServers(ctx)
    ctx.effect(() => () => {
      this.#isUnloaded = true
      return this.#close([...this.#connections.keys()])
    })
  }

  /**
   * Never waits for a server to connect. When mcp.json cannot be read, the running servers stay.
   * @param {string[]} [reserved] namespaces that the profile is about to take
   */
  async apply(reserved = []) {
    try {
      const { launches, path, servers, warnings } = await this.#plan(reserved)
      const wanted = new Map(launches.map((launch) => [launch.namespace, launch]))
      const stale = [...this.#connections].filter(([namespace, connection]) => {
        const launch = wanted.get(namespace)
        return !launch || !connection.serves(launch)
      })
      await this.#close(stale.map(([namespace]) => namespace))
      if (this.#isUnloaded) return
      this.#file = { path, servers, warnings }
      this.#failure = undefined
      for (const [namespace, launch] of wanted) {
        const running = this.#connections.get(namespace)
        if (running) running.tools.disable(launch.disabledTools)
        else this.#connections.set(namespace, new Connection(this.#ctx, launch, this.#diagnose))
      }
    } catch (error) {
      this.#failure = error
    }
  }

  /** @param {string[]} reserved */
  async #plan(reserved) {
    const ours = new Set([...this.#connections.values()].flatMap(({ tools }) => tools.list().map((t) => t.publicName)))
    const enabled = this.profile.list().filter((server) => server.enabled)
    const facts = {
      profileNamespaces: [...enabled.map(({ name }) => name), ...reserved],
      foreignTools: this.#ctx.tools.schemas().flatMap(({ name }) => (ours.has(name) ? [] : [name])),
    }
    const options = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true }
    const plan = await this.#sidecar.call('mcp/plan', facts, options)
    // The sidecar does not inherit dsh's API key, nor what was set after its start.
    const known = plan.unsetVariables.flatMap((name) => (name in process.env ? [[name, process.env[name]]] : []))
    if (!known.length) return plan
    return this.#sidecar.call('mcp/plan', { ...facts, variables: Object.fromEntries(known) }, options)
  }

  /** @type {Diagnose} */
  #diagnose = async (endpoint, signal) => {
    const inherited = (await import('@deepseek-ai/dsh-subprocess')).scrubbedParentEnv()
    const options = { timeoutMs: PAGE_DEADLINE_MS, signal }
    return (await this.#sidecar.call('mcp/diagnose', { endpoint, inherited }, options)).reason
  }

  /** @param {string[]} namespaces */
  async #close(namespaces) {
    const closing = namespaces.map((namespace) => this.#connections.get(namespace)?.close())
    for (const namespace of namespaces) this.#connections.delete(namespace)
    await Promise.all(closing)
  }

  /**
   * The next `apply` connects it anew.
   * @param {string} name
   */
  async disconnect(name) {
    const server = this.#file.servers.find((candidate) => candidate.name === name)
    if (!server) throw new Refusal('not-found', `mcp.json has no server "${name}".`)
    if (server.enabled && !server.problem) await this.#close([server.namespace])
  }

  probe() {
    for (const connection of this.#connections.values()) void connection.probe()
  }

  async started() {
    await Promise.all([...this.#connections.values()].map((connection) => connection.started))
  }

  #fromFile() {
    return this.#file.servers.map((server) => {
      const connection = server.enabled && !server.problem ? this.#connections.get(server.namespace) : undefined
      return { ...server, status: connection?.status, tools: connection?.tools.list() ?? [] }
    })
  }

  /** @returns {[consequence: string, cause: unknown][]} what the user asked for and goes without */
  failures() {
    /** @type {[string, unknown][]} */
    const failures = this.#failure ? [['mcp.json was not applied.', this.#failure]] : []
    for (const { name, enabled, problem, status } of this.#fromFile()) {
      const cause = problem ?? (status?.state === 'connecting' ? 'it has not answered yet' : status?.error)
      if (enabled && cause) failures.push(['', `The MCP server "${name}" is not available: ${cause}`])
    }
    return failures
  }

  /** @returns {Overview} */
  overview() {
    const fileProblem = this.#failure ? messageOf(this.#failure) : undefined
    return { ...this.#file, fileProblem, servers: this.#fromFile(), profileServers: this.profile.list() }
  }
}
