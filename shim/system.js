// What differs between Windows and other systems. Each function takes the system, so that a test can pass another.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

/**
 * @typedef {object} System
 * @property {string} platform as in `process.platform`
 * @property {string} arch
 * @property {path.PlatformPath} path
 * @property {Record<string, string | undefined>} env
 * @property {string} home
 * @property {(file: string) => boolean} isProgram
 */

/** @type {System} */
export const THIS_SYSTEM = {
  platform: process.platform,
  arch: process.arch,
  path,
  get env() {
    return process.env
  },
  get home() {
    return os.homedir()
  },
  isProgram(file) {
    try {
      fs.accessSync(file, fs.constants.X_OK)
      return fs.statSync(file).isFile()
    } catch {
      return false
    }
  },
}

const QUOTED = /^(?:"(.*)"|'(.*)'|“(.*)”|‘(.*)’)$/s

/**
 * Drops the spaces and quotes that come with a pasted path, as from Explorer's "Copy as path".
 * @param {string} typed
 */
const unquote = (typed) => typed.trim().replace(QUOTED, '$1$2$3$4').trim()

/**
 * A name by which variables can be compared: Windows ignores letter case, and usually spells PATH as `Path`.
 * @param {string} name
 */
export const variableKey = (name, system = THIS_SYSTEM) => (system.platform === 'win32' ? name.toUpperCase() : name)

/**
 * @param {string} name in capitals
 * @returns {Record<string, string | undefined>} the environment without that variable
 */
export function environmentWithout(name, system = THIS_SYSTEM) {
  return Object.fromEntries(Object.entries(system.env).filter(([key]) => variableKey(key, system) !== name))
}

/** @param {string} name */
export const programFile = (name, system = THIS_SYSTEM) => (system.platform === 'win32' ? `${name}.exe` : name)

/**
 * Given a bare name, Windows would look in the current folder first, which may be a repository that was just cloned.
 * So this takes only the absolute folders of PATH.
 * @param {string} name without `.exe`
 * @returns {string | undefined} the program's full path
 */
export function findProgram(name, system = THIS_SYSTEM) {
  const [, list = ''] = Object.entries(system.env).find(([key]) => variableKey(key, system) === 'PATH') ?? []
  return list
    .split(system.path.delimiter)
    .map((folder) => (system.platform === 'win32' ? folder.replaceAll('"', '') : folder))
    .filter((folder) => system.path.isAbsolute(folder))
    .map((folder) => system.path.join(folder, programFile(name, system)))
    .find((file) => system.isProgram(file))
}

/**
 * The full path for one that the user typed, as the sidecar reads it.
 * @param {string} typed
 * @param {string} base where a relative path starts
 */
export function resolveTyped(typed, base, system = THIS_SYSTEM) {
  const bare = unquote(typed)
  const startsAtHome = bare === '~' || bare.startsWith('~/') || bare.startsWith(`~${system.path.sep}`)
  return system.path.resolve(base, startsAtHome ? system.home + bare.slice(1) : bare)
}

/**
 * Where an entry's files can lie, without a look at the disk: `[`, `{` and `#` may be syntax or part of a name.
 * @param {string} typed a file, a section, a folder or a glob
 * @param {string} base
 * @returns {string[]} files or folders
 */
export function placesOfEntry(typed, base, system = THIS_SYSTEM) {
  const full = resolveTyped(typed, base, system)
  // The `?` of `\\?\C:\` is no wildcard, and neither is anything in the name of a folder that was not typed.
  const fixed = [base, system.home].filter((folder) => full.startsWith(folder))
  const start = Math.max(system.path.parse(full).root.length, ...fixed.map((folder) => folder.length))
  /** @param {RegExp} mark */
  const before = (mark) => {
    const at = full.slice(start).search(mark)
    return at < 0 ? [] : [full.slice(0, start + at)]
  }
  const globFolders = before(/[*?[{]/).map((part) => system.path.dirname(`${part}_`))
  return [full, ...before(/#/), ...globFolders]
}
