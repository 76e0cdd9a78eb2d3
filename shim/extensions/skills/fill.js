// From a call of one of our skills to its text, with its arguments, shell inserts and mentioned files.
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { Outage, WordedError } from '../../errors.js'
import { textOf } from '../../messages.js'
import { choicesFile } from '../../project/changes.js'
import { LOST, MISSING } from '../../wording.js'
import { runInserts } from '../commands/send.js'
import { tellFailure } from '../failures.js'
import { folderOf, locationOf } from '../location.js'
import { touchedBy } from './touched.js'

/** @import { CommandEffect, SkillCaller } from '../../../schemas/protocol.js' */
/** @import { Agent, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** @typedef {{ agent: Agent, name: string, input?: string, signal: AbortSignal }} SkillCall */

export const PROVIDER = 'extension-manager'
/** dsh's tool. A preset without it has no skills. */
export const TOOL = 'skill'

/** @type {(ctx: Context, agent: Agent) => import('./host.js').Lookup} */
export const lookupOf = (ctx, agent) => ({ cwd: folderOf(ctx, agent), scope: agent })

/**
 * A skill in the words in which dsh's own reach the model.
 * @type {(ctx: Context, agent: Agent, skill: object) => string}
 */
export const renderSkill = (ctx, agent, skill) =>
  textOf(ctx.get('tools')?.get(TOOL, agent)?.output.render({}, skill) ?? [])

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {SkillCaller} caller
 * @param {SkillCall} call
 * @returns {Promise<{ skill: { name: string, content: string }, effect: CommandEffect, note?: string | null } | undefined>}
 *   `skill` has the shape of the tool's result. Undefined when the name is dsh's to answer. Rejects if it may not load.
 */
export async function fillSkill(ctx, sidecar, caller, call) {
  const { agent, name, input } = call
  if (!existsSync(choicesFile()) || !ctx.get('tools')?.get(TOOL, agent)) return undefined
  const lookup = lookupOf(ctx, agent)
  const listed = (await ctx.get('skills')?.snapshot(lookup))?.skills.find((skill) => skill.name === name)
  if (listed && !listed.path) return undefined
  const { kept, fresh } = touchedBy(agent)
  const params = { location: locationOf(ctx, lookup.cwd), touched: [...kept, ...fresh], listed: listed?.path }
  const found = await runInserts(ctx, call, (round, options) =>
    sidecar.call('skills/run', { ...params, name, caller, input, ...round }, options),
  ).catch((error) => {
    // dsh's own skills work without the sidecar.
    if (!(error instanceof Outage) || listed?.provider === PROVIDER) throw error
    tellFailure(agent, LOST.skills, error, 'skills')
  })
  if (!found?.name || !found.effect) return undefined
  const { effect, note } = found
  const resourceBase = { kind: 'directory', path: dirname(effect.file) }
  const skill = { name: found.name, provider: PROVIDER, resourceBase, content: found.text }
  return { skill, effect, note }
}

/**
 * For an agent's `skills`, which may also name one of dsh's own.
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {SkillCall} call
 */
export async function preloadSkill(ctx, sidecar, call) {
  const { agent, name } = call
  const filled = await fillSkill(ctx, sidecar, 'agent', call)
  if (filled) return { text: renderSkill(ctx, agent, filled.skill), effect: filled.effect }
  const skill = await ctx.get('skills')?.get(name, lookupOf(ctx, agent))
  if (!skill?.invocation.modelInvocable) throw new WordedError(MISSING.agentSkill)
  return { text: renderSkill(ctx, agent, skill) }
}
