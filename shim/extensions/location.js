/** @import { SetupLocation } from '../../schemas/protocol.js' */
/** @import { Agent, Context } from '../host.js' */

/**
 * The folder that the session is in now.
 * @type {(ctx: Context, agent: Agent) => string | undefined}
 */
export const folderOf = (ctx, agent) => ctx.get('workingDirectory')?.get(agent.session) ?? agent.session.header.cwd

/**
 * What the sidecar needs to find a folder's setup. The injector's `allowedRoots` widens the project boundary here too.
 * @param {Context} ctx
 * @param {string | undefined} cwd
 * @returns {SetupLocation}
 */
export function locationOf(ctx, cwd) {
  const rows = [...(ctx.get('loader')?.entries() ?? [])]
  const roots = rows.find(({ options }) => options.id === 'prompt-file-injector')?.options.config?.allowedRoots
  return { cwd, allowedRoots: Array.isArray(roots) ? roots.filter((root) => typeof root === 'string') : [] }
}
