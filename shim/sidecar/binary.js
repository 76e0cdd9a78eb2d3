// Where the sidecar's binary is, and how to get the right one.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const packageRoot = fileURLToPath(new URL('../..', import.meta.url))
const fileName = process.platform === 'win32' ? 'dsh-sidecar.exe' : 'dsh-sidecar'

/** @type {string} */
export const version = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).version

/** @returns {{ path: string, remedy: string }} a bare name is looked up on PATH when it is started */
export function findBinary() {
  const build = existsSync(join(packageRoot, 'Cargo.toml'))
    ? `Run \`cargo build --release\` in ${packageRoot}`
    : "Run `cargo install --force --git URL` with the plugin's git URL"
  const chosen = process.env.DSH_SIDECAR?.trim()
  if (chosen) return { path: chosen, remedy: `${build}, then correct or unset DSH_SIDECAR.` }

  const packaged = join(packageRoot, 'bin', `${process.platform}-${process.arch}`, fileName)
  if (existsSync(packaged)) return { path: packaged, remedy: 'Install the tarball again with `dsh plugin add`.' }

  const built = join(packageRoot, 'target', 'release', fileName)
  return { path: existsSync(built) ? built : fileName, remedy: `${build}.` }
}
