// The servers that run for one workspace alone: the project's, those of the user's other tools, and plugins'.
// dsh has no scope for a workspace, so their tools are registered with each of its sessions, subagents included.
import { existsSync } from 'node:fs'
import { choicesFile, onChoicesChanged } from '../../project/changes.js'
import { Queue, waitFor } from '../../waiting.js'
import { Servers } from './servers.js'

/** @import { McpPlan } from '../../../schemas/protocol.js' */
/** @import { Agent, AssemblyRequest, Context } from '../../host.js' */
/** @import { Language, Connection as Sidecar } from '../../sidecar/connection.js' */

/** @typedef {(cwd: string, language: Language, variables?: Record<string, string>) => Promise<McpPlan>} Plan */

class Workspace {
  /** @type {Set<Agent>} */
  agents = new Set()
  servers
  /** Its servers run only while this is true. */
  #isAwake = false
  /** @type {NodeJS.Timeout | undefined} */
  #idleTimer
  #refreshes = new Queue()

  /**
   * @param {Context} ctx
   * @param {Sidecar} sidecar
   * @param {string} cwd
   * @param {Plan} plan
   */
  constructor(ctx, sidecar, cwd, plan) {
    this.servers = new Servers(ctx, sidecar, {
      plan: async (language, variables) => {
        const planned = await plan(cwd, language, variables)
        return this.#isAwake ? planned : { ...planned, launches: [] }
      },
      targets: () => [...this.agents].map((agent) => agent.ctx),
      // A restart would run the script as it is now, which the user may not have trusted.
      mayRetry: async () => {
        await this.refresh()
        return !this.servers.hasFailed
      },
    })
  }

  /**
   * Asks the sidecar again what may run.
   * @param {string} [restarted] the name of a server to start again
   */
  refresh(restarted) {
    return this.#refreshes.run(() => this.servers.apply(restarted))
  }

  /**
   * Starts the servers, and keeps them running until the workspace has been idle for a while.
   * @param {string} [restarted] the name of a server to start again
   */
  async wake(restarted) {
    this.#isAwake = true
    clearTimeout(this.#idleTimer)
    await this.refresh(restarted)
    this.#sleepLater()
  }

  /** The web app never closes a session, so only time can tell that the servers are no longer needed. */
  #sleepLater() {
    clearTimeout(this.#idleTimer)
    const delay = this.servers.schedule?.idleAfterMs
    if (delay === undefined) return
    const onIdle = () => {
      if ([...this.agents].some((agent) => agent.status === 'running')) return this.#sleepLater()
      this.#isAwake = false
      void this.refresh()
    }
    this.#idleTimer = setTimeout(onIdle, delay).unref()
  }

  unload() {
    clearTimeout(this.#idleTimer)
    return this.servers.unload()
  }
}

export class Workspaces {
  #ctx
  #sidecar
  #plan
  /** By the folder that the sessions started in. @type {Map<string, Workspace>} */
  #all = new Map()
  /** The turns in which the servers have been looked up. Each turn has a signal of its own. @type {WeakSet<AbortSignal>} */
  #checkedTurns = new WeakSet()
  /** @type {WeakSet<AssemblyRequest>} */
  #repeatedRequests = new WeakSet()

  /**
   * @param {Context} ctx
   * @param {Sidecar} sidecar
   * @param {Plan} plan
   */
  constructor(ctx, sidecar, plan) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#plan = plan
    ctx.effect(() => async () => void (await Promise.all([...this.#all.values()].map((one) => one.unload()))))
    onChoicesChanged(ctx, () => this.refresh())
    ctx.on('agent/created', ({ agent }) => {
      // Not awaited: the session's first step waits for the servers.
      if (existsSync(choicesFile())) void this.join(agent)?.wake()
    })
    ctx.on('agent/disposed', ({ agent }) => {
      const workspace = this.of(agent)
      if (workspace?.agents.delete(agent)) workspace.servers.publish()
    })
    ctx.on(
      'system-prompt/assemble',
      async (_draft, request, next) => {
        if (this.#repeatedRequests.has(request) || !(await this.#prepareStep(request))) return next()
        // dsh took its list of tools before it called us, so it has to start again.
        const repeated = { ...request }
        this.#repeatedRequests.add(repeated)
        return ctx.get('systemPrompt')?.assemble(repeated) ?? next()
      },
      { prepend: true },
    )
  }

  /** @param {string} cwd */
  at(cwd) {
    const workspace = this.#all.get(cwd) ?? new Workspace(this.#ctx, this.#sidecar, cwd, this.#plan)
    this.#all.set(cwd, workspace)
    return workspace
  }

  /** @param {Agent | undefined} agent */
  of(agent) {
    return this.#all.get(agent?.session.header.cwd ?? '')
  }

  /**
   * Gives the session the tools of its workspace's servers, now and whenever they change.
   * @param {Agent} agent
   */
  join(agent) {
    const { cwd } = agent.session.header
    if (!cwd) return undefined
    const workspace = this.at(cwd)
    if (!workspace.agents.has(agent)) {
      workspace.agents.add(agent)
      workspace.servers.publish()
    }
    return workspace
  }

  async refresh() {
    await Promise.all([...this.#all.values()].map((workspace) => workspace.refresh()))
  }

  /**
   * Looks the servers up at a turn's first step. While some are running, also at every later step: the agent may have
   * edited one, which stops it.
   * @param {AssemblyRequest} request
   * @returns {Promise<boolean>} whether the session's tools have changed
   */
  async #prepareStep({ agent, signal }) {
    if (agent?.status !== 'running' || !signal) return false
    const hasServers = Boolean(this.of(agent)?.servers.connections.length)
    if (!hasServers && (this.#checkedTurns.has(signal) || !existsSync(choicesFile()))) return false
    this.#checkedTurns.add(signal)

    const toolsOffered = () => (this.of(agent)?.agents.has(agent) ? this.of(agent)?.servers.toolNames().join() : '')
    const before = toolsOffered()
    const workspace = this.join(agent)
    const starting = workspace?.wake().then(() => workspace.servers.started())
    await waitFor(starting, { signal })
    return toolsOffered() !== before
  }
}
