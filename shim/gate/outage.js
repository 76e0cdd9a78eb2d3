// While the sidecar is down, guesses from the disk whether a call may have a guard.
// A wrong yes costs the user one question. Without the guess, an outage would either lift every guard or stop everyone.
import { existsSync } from 'node:fs'
import fs from 'node:fs/promises'
import os from 'node:os'
import path from 'node:path'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'
import { choicesFile } from '../project/changes.js'
import { placesOfEntry } from '../system.js'

/** @import { InjectConfig } from '../../schemas/protocol.js' */
/** @import { Context, ToolExecution } from '../host.js' */

/** Every key that can refuse a call starts in one of these ways. A file that is no plain text may hold any. */
const GUARD = { name: /\.mdc?$|rules$/i, content: /^\W*(forb|read[-_ ]?only|requi)\w*\W*[:：]|\0/im, depth: 4 }
const PERMISSION = { name: /^settings.*\.json$/i, content: /"(deny|ask)"\s*:\s*\[\s*"|\0/, depth: 1 }
/** Every agent keeps its rules in a file of instructions, or under a name that starts with a dot. */
const RULE_PLACE = /^\.(?!git$)|^(AGENTS|CLAUDE|GEMINI)\b/
const MAX_WORDS = 200
const MAX_NAMES = 3000
const MAX_FILE_BYTES = 1 << 20

/**
 * @param {Context} ctx
 * @param {InjectConfig} config
 * @param {ToolExecution} execution
 * @param {boolean} isGuarded the sidecar has said so
 * @returns {Promise<boolean>}
 */
export async function mayBeGuarded(ctx, config, { agent, name, arguments: input }, isGuarded) {
  const cwd = agent?.session.header.cwd
  if (!cwd) return false
  // Any word of the call may be a path into a folder with rules of its own.
  const here = ctx.get('workingDirectory')?.get(agent.session) ?? cwd
  const words = Object.values(input ?? {}).flatMap((value) => [
    `${value}`,
    ...`${value}`.split(/[\s"'<>;=|&()]+/, MAX_WORDS),
  ])
  const reached = [cwd, here, ...words.filter((word) => word.length < 1000).map((word) => path.resolve(here, word))]
  const folders = new Set(reached.flatMap((place) => foldersUpToRoot(place, cwd)))
  const hasChoices = existsSync(choicesFile())
  const homes = hasChoices ? [...folders, os.homedir()] : []
  if (
    await anyHolds(
      PERMISSION,
      homes.map((folder) => path.join(folder, '.claude')),
    )
  )
    return true
  // Only a list of permissions can refuse a tool that just reads.
  if (ctx.get('tools')?.get(name, agent)?.isConcurrencySafe?.(input)) return false

  const places = (config.entries ?? [])
    .map((entry) => String(entry?.path ?? '').trim())
    .filter(Boolean)
    .flatMap((typed) => placesOfEntry(typed, cwd))
  if (hasChoices)
    places.push(dshHomePath('rules'), ...['.claude', '.cursor'].map((tool) => path.join(os.homedir(), tool, 'rules')))
  for (const folder of config.projectRules || hasChoices ? folders : []) {
    const names = await fs.readdir(folder).catch(() => [])
    places.push(...names.filter((one) => RULE_PLACE.test(one)).map((one) => path.join(folder, one)))
  }
  return isGuarded || anyHolds(GUARD, places)
}

/**
 * @param {string} place
 * @param {string} cwd the top, for a place inside it that is in no repository
 * @returns {string[]}
 */
function foldersUpToRoot(place, cwd) {
  /** @type {string[]} */
  const folders = []
  for (let folder = place; folder !== folders.at(-1); folder = path.dirname(folder)) {
    folders.push(folder)
    if (existsSync(path.join(folder, '.git'))) return folders
  }
  return folders.slice(0, folders.indexOf(cwd) + 1)
}

/**
 * @param {typeof GUARD} sought
 * @param {string[]} places files and folders
 * @returns {Promise<boolean>}
 */
async function anyHolds({ name, content, depth }, places) {
  const waiting = places.map((place) => ({ place, levels: depth }))
  for (const [count, { place, levels }] of waiting.entries()) {
    const found = count < MAX_NAMES + places.length ? await fs.stat(place).catch(() => undefined) : undefined
    const isCandidate = found?.isFile() && found.size <= MAX_FILE_BYTES && name.test(path.basename(place))
    if (isCandidate && content.test(await fs.readFile(place, 'utf8').catch(() => ''))) return true
    const inside = found?.isDirectory() && levels ? await fs.readdir(place).catch(() => []) : []
    for (const one of inside) waiting.push({ place: path.join(place, one), levels: levels - 1 })
  }
  return false
}
