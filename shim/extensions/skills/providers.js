// Asking dsh's own skill provider. Its registry shows only the winner of each name, and only logs why it refuses a
// file, so we run private copies with the live configs.
import { FileSystemSkillProvider } from '@deepseek-ai/dsh-skill-filesystem'
import { configsOf } from '../scopes.js'

/** @import { Summary } from '@deepseek-ai/dsh-skill-filesystem' */
/** @import { Context } from '../../host.js' */
/** @import { Scope } from '../scopes.js' */

/**
 * Its file watcher is off, so it needs no disposing.
 * @param {object} config
 * @param {unknown} fs
 * @param {string[]} warnings receives what it logs
 */
function createProvider(config, fs, warnings) {
  const host = { get: () => fs, logger: { warn: (/** @type {string} */ text) => void warnings.push(text) } }
  const control = { invalidate() {}, signal: new AbortController().signal }
  return new FileSystemSkillProvider(host, control, { ...config, watch: false })
}

/**
 * @param {Context} ctx
 * @param {Scope} scope
 */
export function providersOf(ctx, scope) {
  /** @type {string[]} */
  const warnings = []
  const providers = configsOf(ctx, 'skill-filesystem', scope).map((config) =>
    createProvider(config, ctx.get('fs'), warnings),
  )
  const roots = async () => (await Promise.all(providers.map((provider) => provider.roots(scope.cwd)))).flat()
  return { providers, warnings, roots }
}

/**
 * What dsh makes of this text as a skill's file: the skill, or else the log lines that say why there is none.
 * @param {string} text
 * @returns {Promise<{ skill: (Summary & { content: string }) | undefined, warnings: string[] }>}
 */
export async function parseSkill(text) {
  const path = 'SKILL.md'
  const oneFile = {
    resolve: async () => path,
    stat: async () => ({ type: 'file' }),
    processPath: () => path,
    readText: async () => text,
  }
  /** @type {string[]} */
  const warnings = []
  const skill = await createProvider({}, oneFile, warnings).get({ locator: { path } }, {})
  return { skill, warnings }
}
