// The command /mcp, and the notices about servers that a session goes without.
import { failedCommand } from '../../errors.js'
import { userLanguage } from '../../language.js'
import { Notices } from '../../notices.js'
import { COMMANDS, LOST } from '../../wording.js'

/** @import { Agent, CommandResult, Context } from '../../host.js' */
/** @import { Connection as Sidecar } from '../../sidecar/connection.js' */
/** @import { Manager } from './manager.js' */
/** @import { Server } from './types.js' */

/** @param {Server} server */
function stateOf({ name, setup, enabled, problem, status, tools }) {
  return { name, path: setup?.path, enabled, problem, status, toolCount: tools.filter((tool) => tool.enabled).length }
}

/**
 * @param {Context} ctx
 * @param {Sidecar} sidecar
 * @param {Manager} manager
 */
export function reportInChats(ctx, sidecar, manager) {
  /** @param {Agent} agent */
  async function report(agent) {
    const overview = await manager.overview(userLanguage(), manager.workspaces.of(agent)?.servers)
    const { fileProblem, workspace, profileServers } = overview
    const params = {
      fileProblem,
      workspaceProblem: workspace?.fileProblem,
      warnings: [...overview.warnings, ...(workspace?.warnings ?? [])],
      servers: [...overview.servers, ...(workspace?.servers ?? [])].map(stateOf),
      profileServers,
    }
    return { fileProblem, ...(await sidecar.call('mcp/report', params, { repeatable: true })) }
  }

  /**
   * @param {Agent} agent
   * @returns {Promise<CommandResult>}
   */
  async function runCommand(agent) {
    try {
      const workspace = manager.workspaces.join(agent)
      await manager.apply()
      await workspace?.wake()
      const connections = [...manager.shared.connections, ...(workspace?.servers.connections ?? [])]
      await Promise.all(connections.map((connection) => connection.probe()))
      const { fileProblem, text } = await report(agent)
      return { kind: fileProblem ? 'error' : 'success', text }
    } catch (error) {
      return failedCommand(error)
    }
  }

  const notices = new Notices(ctx, {
    name: 'mcp',
    description: COMMANDS.mcp,
    handler: ({ agent }) => runCommand(agent),
  })

  /** @param {Agent} agent */
  async function tellFailures(agent) {
    if (manager.shared.isHealthy && manager.workspaces.of(agent)?.servers.isHealthy !== false) return
    try {
      for (const notice of (await report(agent)).notices) notices.fail(agent, '', notice)
    } catch (error) {
      notices.fail(agent, LOST.mcpServers, error)
    }
  }
  ctx.on('agent/pre-step', async ({ agent, step }, next) => {
    if (step === 1 && agent.session.header.origin !== 'subagent') await tellFailures(agent)
    return next()
  })
}
