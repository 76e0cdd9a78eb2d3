// Offers dsh the skills of other tools' folders and of plugins, and Claude Code's commands. The sidecar reads them.
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { choicesFile, onChoicesChanged } from '../../project/changes.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { LOST } from '../../wording.js'
import { tellFailure } from '../failures.js'
import { folderOf, locationOf } from '../location.js'
import { useWatcher } from '../watcher.js'
import { repeatOvertakenListings } from './catalog.js'
import { PROVIDER, TOOL, lookupOf } from './fill.js'
import { noteTouchedFiles, touchedBy } from './touched.js'

/** @import { Agent, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Lookup } from './host.js' */

/** After all of dsh's own folders, whose ranks end at 600. */
const RANK = 700
const RETRY_MS = 5000
const MAX_WATCHED_FOLDERS = 128
const READING = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true }

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @returns {() => void} empties dsh's cache of all skills, which only a provider may do
 */
export function provideOtherSkills(ctx, sidecar) {
  let forgetSkills = () => {}
  const watch = useWatcher(ctx, () => forgetSkills())
  /** By session folder, the most recently listed last. @type {Map<string | undefined, string[]>} */
  const watched = new Map()
  /** The schema of `args`, for the sessions that have a skill of ours. @type {WeakMap<Agent, unknown>} */
  const parameters = new WeakMap()

  /**
   * Never rejects: one provider that fails takes every skill from the model.
   * @param {Lookup} lookup
   */
  async function list({ cwd, scope }) {
    if (!existsSync(choicesFile())) return []
    const agent = scope && 'session' in scope ? /** @type {Agent} */ (scope) : undefined
    try {
      const touched = agent && touchedBy(agent).kept
      const offer = await sidecar.call('skills/offer', { location: locationOf(ctx, cwd), touched }, READING)
      if (agent && offer.parameter) parameters.set(agent, offer.parameter)
      watched.delete(cwd)
      watched.set(cwd, offer.watch)
      if (watched.size > MAX_WATCHED_FOLDERS) watched.delete(watched.keys().next().value)
      watch([...watched.values()].flat())
      return offer.skills.map((skill) => {
        const resourceBase = { kind: 'directory', path: dirname(skill.path) }
        return {
          ...skill,
          resourceBase,
          locator: { path: skill.path },
          provider: PROVIDER,
          source: 'custom',
          rank: RANK,
        }
      })
    } catch (error) {
      tellFailure(agent, LOST.skills, error, 'skills')
      setTimeout(() => forgetSkills(), RETRY_MS).unref()
      return []
    }
  }

  ctx.skills.registerProvider(({ invalidate }) => {
    forgetSkills = invalidate
    return {
      name: PROVIDER,
      list,
      async get(skill, { cwd }) {
        const { path } = skill.locator
        const { text } = await sidecar.call('skills/load', { location: locationOf(ctx, cwd), path }, READING)
        return { ...skill, content: text }
      },
    }
  })

  /** @param {Agent} agent */
  async function offerForTouchedFiles(agent) {
    const touched = touchedBy(agent)
    const fresh = [...touched.fresh]
    touched.fresh.clear()
    if (fresh.length === 0 || !existsSync(choicesFile())) return
    const params = { location: locationOf(ctx, folderOf(ctx, agent)), touched: [...touched.kept, ...fresh] }
    const added = (await sidecar.call('skills/offer', params, READING)).touched.filter(
      (file) => !touched.kept.includes(file),
    )
    touched.kept.push(...added)
    if (added.length > 0) forgetSkills()
  }
  noteTouchedFiles(ctx)
  // dsh lists the skills after its own `next()`, and so after this.
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    await offerForTouchedFiles(agent).catch((error) => tellFailure(agent, LOST.skills, error, 'skills'))
    return next()
  })

  ctx.on('system-prompt/assemble', async (_draft, { agent }, next) => {
    const assembly = await next()
    if (!agent || !existsSync(choicesFile()) || !assembly.tools.some(({ name }) => name === TOOL)) return assembly
    if (!parameters.has(agent)) await ctx.skills.snapshot(lookupOf(ctx, agent)).catch(() => {})
    const args = parameters.get(agent)
    const tools = assembly.tools.map((tool) => {
      if (!args || tool.name !== TOOL) return tool
      const schema = Object(tool).parameters
      return { ...tool, parameters: { ...schema, properties: { ...schema.properties, args } } }
    })
    return { ...assembly, tools }
  })
  repeatOvertakenListings(ctx)
  // dsh keeps a list for each session, so a new one follows a choice that no watcher has seen yet.
  onChoicesChanged(ctx, () => forgetSkills())
  return () => forgetSkills()
}
