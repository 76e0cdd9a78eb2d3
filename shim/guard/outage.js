// While the sidecar has never answered for a session, guesses from the disk whether a call may have a guard.
// A wrong yes costs the user one question. Without the guess, an outage would either lift every guard or stop everyone.
import fs from 'node:fs/promises'
import { existsSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'
import { choicesFile } from '../project/changes.js'
import { placesOfEntry } from '../system.js'

/** @import { InjectConfig } from '../../schemas/protocol.js' */
/** @import { Context, ToolExecution } from '../host.js' */

const GUARD_KEY = /^["']?(forbid|forbid[-_]?commands|read[-_]?only)["']?\s*:/im
const PERMISSION_KEY = /"(deny|ask)"\s*:\s*\[\s*"/
const MAX_DEPTH = 4
const MAX_NAMES = 3000
const MAX_FILE_BYTES = 1 << 20

/**
 * @param {Context} ctx
 * @param {InjectConfig} config
 * @param {ToolExecution} execution
 * @returns {Promise<boolean>}
 */
export async function mayHaveGuards(ctx, config, { agent, name, arguments: input }) {
  const cwd = agent?.session.header.cwd
  if (!cwd) return false
  const folders = foldersUpToRoot(cwd)
  const hasChoices = existsSync(choicesFile())
  for (const folder of hasChoices ? [...folders, os.homedir()] : []) {
    if (await new Search().finds(path.join(folder, '.claude'), /^settings.*\.json$/i, PERMISSION_KEY, 1)) return true
  }
  // Only a list of permissions can refuse a tool that just reads.
  if (ctx.get('tools')?.get(name, agent)?.isConcurrencySafe?.(input)) return false

  const listed = (config.entries ?? []).map((entry) => String(entry?.path ?? '').trim()).filter(Boolean)
  const places = listed.flatMap((typed) => placesOfEntry(typed, cwd))
  if (hasChoices)
    places.push(
      dshHomePath('rules'),
      path.join(os.homedir(), '.claude/rules'),
      path.join(os.homedir(), '.cursor/rules'),
    )
  // Every agent keeps its rules in a file or folder whose name starts with a dot.
  for (const folder of config.projectRules || hasChoices ? folders : []) {
    const names = await fs.readdir(folder).catch(() => [])
    places.push(
      ...names.filter((name) => name.startsWith('.') && name !== '.git').map((name) => path.join(folder, name)),
    )
  }
  for (const place of places) if (await new Search().finds(place, /\.mdc?$|rules$/i, GUARD_KEY, MAX_DEPTH)) return true
  return false
}

/**
 * @param {string} cwd
 * @returns {string[]} only `cwd` where no folder around it is a repository
 */
function foldersUpToRoot(cwd) {
  /** @type {string[]} */
  const folders = []
  for (let folder = cwd; folder !== folders.at(-1); folder = path.dirname(folder)) {
    folders.push(folder)
    if (existsSync(path.join(folder, '.git'))) return folders
  }
  return [cwd]
}

class Search {
  #names = 0

  /**
   * @param {string} place a file or a folder
   * @param {RegExp} fileName
   * @param {RegExp} content
   * @param {number} depth
   * @returns {Promise<boolean>}
   */
  async finds(place, fileName, content, depth) {
    const found = ++this.#names > MAX_NAMES ? undefined : await fs.stat(place).catch(() => undefined)
    if (found?.isFile() && found.size <= MAX_FILE_BYTES && fileName.test(path.basename(place))) {
      // Without its zero bytes, UTF-16 spells a key as UTF-8 does. Windows PowerShell's `>` writes it.
      return content.test((await fs.readFile(place, 'latin1').catch(() => '')).replaceAll('\0', ''))
    }
    for (const name of found?.isDirectory() && depth ? await fs.readdir(place).catch(() => []) : []) {
      if (await this.finds(path.join(place, name), fileName, content, depth - 1)) return true
    }
    return false
  }
}
