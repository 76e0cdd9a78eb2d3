// The row `extension-manager`: independent features that share one switch.
import { messageOf } from '../errors.js'
import { printOnce } from '../notices.js'
import { unlessEnabled } from '../rivals.js'

/** @import { Context } from '../host.js' */
/** @import { Feature } from './host.js' */

export const name = 'extension-manager'

/** The plugin that this row replaces. It reads the same files: with both running, every hook would run twice. */
const ORIGINAL = 'dsh-extensions'

/**
 * Each is imported and mounted alone, so that one that fails leaves the others running.
 * @type {Record<string, () => Promise<Feature>>}
 */
const FEATURES = {
  active: () => import('./active.js'),
  commands: () => import('./commands/index.js'),
  hooks: () => import('./hooks/index.js'),
  mcp: () => import('./mcp/index.js'),
  skills: () => import('./skills/index.js'),
  agents: () => import('./agents/index.js'),
  settings: () => import('./settings/index.js'),
  instructions: () => import('./instructions/index.js'),
}

/** @param {Context} ctx */
export const apply = (ctx) => unlessEnabled(ctx, name, ORIGINAL, { apply: mountFeatures })

/** @param {Context} ctx */
async function mountFeatures(ctx) {
  const mounting = Object.entries(FEATURES).map(async ([feature, load]) => {
    try {
      const { inject, apply: start } = await load()
      await ctx.plugin({ name: `${name}/${feature}`, inject, apply: start })
    } catch (error) {
      printOnce(`The feature "${feature}" could not start: ${messageOf(error)}`)
    }
  })
  await Promise.all(mounting)
}
