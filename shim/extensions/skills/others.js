// Offers dsh the skills of other tools' folders and of plugins. The sidecar reads them; dsh's provider parses them.
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { choicesFile, onChoicesChanged } from '../../project/changes.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { LOST } from '../../wording.js'
import { tellFailure } from '../failures.js'
import { locationOf } from '../location.js'
import { useWatcher } from '../watcher.js'
import { parseSkill } from './providers.js'

/** @import { Agent, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Lookup } from './host.js' */

export const PROVIDER = 'extension-manager'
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

  /**
   * @param {string} path
   * @param {string} text
   */
  async function toSkill(path, text) {
    const { skill, warnings } = await parseSkill(text)
    if (!skill) return void tellFailure(undefined, `dsh does not load the skill ${path}.`, warnings.join(' '))
    const resourceBase = { kind: 'directory', path: dirname(path) }
    return { ...skill, path, resourceBase, locator: { path }, provider: PROVIDER, source: 'custom', rank: RANK }
  }

  /**
   * Never rejects: one provider that fails takes every skill from the model.
   * @param {Lookup} lookup
   */
  async function list({ cwd, scope }) {
    if (!existsSync(choicesFile())) return []
    try {
      const offer = await sidecar.call('skills/offer', { location: locationOf(ctx, cwd) }, READING)
      watched.delete(cwd)
      watched.set(cwd, offer.watch)
      if (watched.size > MAX_WATCHED_FOLDERS) watched.delete(watched.keys().next().value)
      watch([...watched.values()].flat())
      const skills = await Promise.all(offer.skills.map(({ path, header }) => toSkill(path, header)))
      return skills.filter((skill) => skill !== undefined)
    } catch (error) {
      const agent = scope && 'session' in scope ? /** @type {Agent} */ (scope) : undefined
      tellFailure(agent, LOST.skills, error)
      setTimeout(() => forgetSkills(), RETRY_MS).unref()
      return []
    }
  }

  ctx.skills.registerProvider(({ invalidate }) => {
    forgetSkills = invalidate
    return {
      name: PROVIDER,
      list,
      async get({ locator: { path } }, { cwd }) {
        const { text } = await sidecar.call('skills/load', { location: locationOf(ctx, cwd), path }, READING)
        return toSkill(path, text)
      },
    }
  })
  onChoicesChanged(ctx, () => forgetSkills())
  // A choice that was just made in a terminal holds for the next session, before any watcher has seen it.
  ctx.on('agent/created', ({ agent }) => {
    if (agent.session.header.origin !== 'subagent' && existsSync(choicesFile())) forgetSkills()
  })
  return () => forgetSkills()
}
