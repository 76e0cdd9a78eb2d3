// Where the sidecar's binary is, and how to get the right one.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { joinTexts } from '../language.js'
import { THIS_SYSTEM, findProgram, programFile } from '../system.js'
import { REMEDY } from '../wording.js'

/** @import { Bilingual } from '../language.js' */

const NAME = 'dsh-sidecar'
const packageRoot = fileURLToPath(new URL('../..', import.meta.url))

/** @type {string} */
export const version = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).version

/**
 * @returns {{ path: string, remedy: Bilingual, isChosenOrOwn: boolean }} `isChosenOrOwn` is false for one from PATH, and
 *   when there is none. The path is then where a tarball would have it
 */
export function findBinary(system = THIS_SYSTEM, root = packageRoot) {
  const target = `${system.platform}-${system.arch}`
  const build = existsSync(join(root, 'Cargo.toml')) ? REMEDY.build(root) : REMEDY.install(target)
  const packaged = system.path.join(root, 'bin', target, programFile(NAME, system))
  const isPackaged = system.isProgram(packaged) || existsSync(packaged)
  const chosen = system.env.DSH_SIDECAR?.trim()
  if (chosen) {
    const remedy = isPackaged ? REMEDY.fixVariable : joinTexts([build, REMEDY.thenFixVariable], '')
    return { path: chosen, remedy, isChosenOrOwn: true }
  }

  if (isPackaged) {
    return { path: packaged, remedy: REMEDY.reinstall, isChosenOrOwn: true }
  }
  const built = system.path.join(root, 'target', 'release', programFile(NAME, system))
  const isBuilt = system.isProgram(built)
  const path = isBuilt ? built : (findProgram(NAME, system) ?? packaged)
  return { path, remedy: joinTexts([build, REMEDY.fullStop], ''), isChosenOrOwn: isBuilt }
}
