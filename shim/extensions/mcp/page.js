// The methods behind the MCP tab.
import { expose, workspaceById } from '../../route.js'

/** @import { Methods } from '../../../schemas/protocol.js' */
/** @import { Context } from '../../host.js' */
/** @import { Language, Connection as Sidecar } from '../../sidecar/connection.js' */
/** @import { Handlers } from '../host.js' */
/** @import { Manager } from './manager.js' */
/** @import { McpPage, Overview } from './types.js' */

/**
 * @param {Context} ctx
 * @param {Sidecar} sidecar
 * @param {Manager} manager
 */
export function servePage(ctx, sidecar, manager) {
  const { shared, profile, reserved, workspaces } = manager
  /** @param {string | undefined} id */
  const workspaceOf = (id) => (id ? workspaces.at(workspaceById(ctx, id).path) : undefined)

  /**
   * @template {'mcp/save' | 'mcp/paste' | 'mcp/remove' | 'mcp/switch'} Method
   * @param {Method} method
   * @returns {(params: Methods[Method]['params'], signal: AbortSignal, language: Language) => Promise<Overview>}
   */
  const edit = (method) => async (params, signal, language) => {
    await manager.apply((options) => sidecar.call(method, params, { ...options, language }), signal)
    // A name in mcp.json wins over the same name in a workspace.
    await workspaces.refresh()
    return manager.overview(language)
  }

  /** @type {Handlers<McpPage>} */
  const handlers = {
    async 'mcp/list'({ workspaceId }, _signal, language) {
      const workspace = workspaceOf(workspaceId)
      await manager.apply()
      await workspace?.refresh()
      for (const connection of [...shared.connections, ...(workspace?.servers.connections ?? [])])
        void connection.probe()
      return manager.overview(language, workspace?.servers)
    },
    'mcp/status'({ workspaceId }, _signal, language) {
      const servers = workspaceOf(workspaceId)?.servers
      for (const connection of [...shared.connections, ...(servers?.connections ?? [])]) connection.probeIfDue()
      return manager.overview(language, servers)
    },
    'mcp/save': edit('mcp/save'),
    'mcp/paste': edit('mcp/paste'),
    'mcp/remove': edit('mcp/remove'),
    'mcp/switch': edit('mcp/switch'),
    async 'mcp/reconnect'({ name, workspaceId }, signal, language) {
      const workspace = workspaceOf(workspaceId)
      await (workspace ? workspace.wake(name) : manager.apply(() => shared.apply(name), signal))
      const servers = workspace?.servers ?? shared
      servers.checkRestarted(name)
      return manager.overview(language, workspace?.servers)
    },
    async 'mcp/switchProfileServer'({ id, enabled }, signal, language) {
      const namespace = profile.namespaceOf(id)
      try {
        // A server of mcp.json gives up the namespace first. dsh then waits for the connection, so not in our queue.
        if (enabled) await manager.apply(async () => reserved.add(namespace), signal)
        await profile.switch(id, enabled)
      } finally {
        reserved.delete(namespace)
        await manager.apply()
      }
      return manager.overview(language)
    },
  }
  expose(ctx, handlers)
}
