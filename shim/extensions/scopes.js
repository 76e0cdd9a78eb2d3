// What the scope picker's choice means in dsh: a folder, and the presets whose plugins apply there.
import { scopeChainOf, scopeOf } from '@deepseek-ai/dsh-scope'
import { workspaceById } from '../route.js'

/** @import { Context } from '../host.js' */

/**
 * @typedef {object} Scope
 * @property {string | undefined} cwd
 * @property {(object | undefined)[]} keys dsh's: the default preset, then the workspace's open main conversations
 */

/**
 * @template T
 * @param {Context} ctx
 * @param {string | undefined} workspaceId
 * @param {(scope: Scope) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function inScope(ctx, workspaceId, work) {
  const cwd = workspaceId ? workspaceById(ctx, workspaceId).path : undefined
  const agents = cwd ? (ctx.get('agents')?.list() ?? []) : []
  const open = agents.filter(({ session: { header } }) => header.cwd === cwd && header.origin !== 'subagent')
  const lease = await ctx.get('agentPresets')?.acquireScope()
  try {
    return await work({ cwd, keys: [lease?.key, ...open] })
  } finally {
    await lease?.[Symbol.asyncDispose]()
  }
}

/**
 * The distinct live configs of one of dsh's plugins in a scope; the default preset's comes first.
 * @param {Context} ctx
 * @param {string} plugin
 * @param {Scope} scope
 * @returns {Record<string, unknown>[]}
 */
export function configsOf(ctx, plugin, { keys }) {
  const fibers = [...ctx.registry.values()].filter(({ name }) => name === plugin).flatMap(({ fibers }) => [...fibers])
  const layers = keys.flatMap((key) => [...scopeChainOf(key), undefined])
  const configs = layers.flatMap((layer) => fibers.filter((fiber) => fiber.config && scopeOf(fiber.ctx) === layer))
  return [...new Map(configs.map(({ config }) => [JSON.stringify(config), config])).values()]
}
