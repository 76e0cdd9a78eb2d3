// MCP servers from $DSH_HOME/mcp.json: mounted in every profile, managed on the MCP tab, reported by /mcp.
import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'
import { useQueue } from '../queue.js'
import { Notices } from '../../notices.js'
import { expose } from '../../route.js'
import { useSidecar } from '../../sidecar/index.js'
import { Servers } from './servers.js'

/** @import { Handlers } from '../host.js' */
/** @import { WriteOptions } from '../queue.js' */
/** @import { CommandResult, Context } from '../../host.js' */
/** @import { McpPage, Overview, Status } from './page.js' */

export const inject = ['tools']

/** How long a session waits for a sidecar that has not read mcp.json yet. */
const PLAN_WAIT_MS = 2000

/**
 * @param {Overview} overview
 * @returns {CommandResult}
 */
function report({ path, fileProblem, servers, profileServers }) {
  /**
   * @param {{ name: string, enabled: boolean, problem?: string | null, status?: Status }} server
   * @param {number} tools
   */
  const line = ({ name, enabled, problem, status }, tools) => {
    const state = status?.state === 'connected' ? `connected, tools: ${tools}` : status?.state
    return `${name}: ${enabled ? [state ?? 'not started', problem ?? status?.error].filter(Boolean).join(': ') : 'off'}`
  }
  const lines = [
    ...(fileProblem ? [fileProblem] : []),
    ...servers.map((server) => line(server, server.tools.filter((tool) => tool.enabled).length)),
    ...profileServers.map((server) => line({ ...server, name: `${server.name} (profile)` }, server.toolCount)),
  ]
  return { kind: fileProblem ? 'error' : 'success', text: lines.join('\n') || `There are no MCP servers in ${path}.` }
}

/** @param {Context} ctx */
export function apply(ctx) {
  const sidecar = useSidecar(ctx)
  const enqueue = useQueue(ctx)
  const servers = new Servers(ctx, sidecar)

  /**
   * Makes a change, then brings the connections in step with mcp.json, even if the caller has left by then.
   * @param {AbortSignal | undefined} signal
   * @param {(options: WriteOptions) => Promise<unknown>} change
   */
  const applyAfter = (signal, change) =>
    enqueue(signal, async (options) => {
      await change(options).finally(() => servers.apply())
      return servers.overview()
    })
  const refresh = () => applyAfter(undefined, async () => servers.probe())

  // Boot waits for no server. A session waits for those that are still starting, so its first request has the tools.
  const applied = existsSync(dshHomePath('mcp.json')) ? refresh().catch(() => {}) : undefined
  ctx.on('agent/created', async () => {
    await Promise.race([applied, sleep(PLAN_WAIT_MS, undefined, { ref: false })])
    await servers.started()
  })

  const notices = new Notices(ctx, {
    name: 'mcp',
    description: 'Apply mcp.json and show the state of each MCP server',
    handler: async () => report(await refresh()),
  })
  ctx.on('agent/pre-step', ({ agent, step }, next) => {
    if (step === 1 && agent.session.header.origin !== 'subagent') {
      for (const [consequence, cause] of servers.failures()) notices.fail(agent, consequence, cause)
    }
    return next()
  })

  /** @type {Handlers<McpPage>} */
  const handlers = {
    'mcp/list': refresh,
    'mcp/status': async () => servers.overview(),
    'mcp/save': (params, signal) => applyAfter(signal, (options) => sidecar.call('mcp/save', params, options)),
    'mcp/paste': (params, signal) => applyAfter(signal, (options) => sidecar.call('mcp/paste', params, options)),
    'mcp/remove': (params, signal) => applyAfter(signal, (options) => sidecar.call('mcp/remove', params, options)),
    'mcp/switch': (params, signal) => applyAfter(signal, (options) => sidecar.call('mcp/switch', params, options)),
    'mcp/reconnect': ({ name }, signal) => applyAfter(signal, () => servers.disconnect(name)),
    'mcp/switchProfileServer': async ({ id, enabled }, signal) => {
      const server = servers.profile.find(id)
      // A server of mcp.json gives up the namespace first. dsh then waits for the connection: not in our queue.
      if (enabled) await enqueue(signal, () => servers.apply([server.name]))
      await servers.profile.switch(server, enabled).finally(refresh)
      return servers.overview()
    },
  }
  expose(ctx, handlers)
}
