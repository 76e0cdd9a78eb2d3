import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { THIS_SYSTEM, findProgram } from '../../shim/system.js'

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url)).replace(/[\\/]$/, '')
/** Everything that set-up installs or caches lives here. */
export const SCRATCH = path.join(CHECKOUT, '.scratch')
export const EXE = process.platform === 'win32' ? '.exe' : ''

/**
 * Runs a program in the checkout with its output shown, and throws when it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').ExecFileSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  execFileSync(program, args, { cwd: CHECKOUT, stdio: 'inherit', ...options })
}

/**
 * @param {string[]} names programs, the preferred one first
 * @returns {string | undefined} the full path of the first one on PATH
 */
export function findOnPath(...names) {
  return names.map((name) => findProgram(name)).find(Boolean)
}

/**
 * On Windows, npm and the commands that it installs are `.cmd` files, which only a shell can start.
 * @param {string} program
 * @param {string[]} args without `"` or `%`
 * @returns {[string, string[], { shell: boolean }]} for the functions of `node:child_process`
 */
export function npmCommand(program, args, system = THIS_SYSTEM) {
  if (system.platform !== 'win32') return [program, args, { shell: false }]
  // A `.cmd` file that is called by a bare name in quotes looks for its own files in the current folder.
  const words = [program, ...args].map((word) => (/^[\w-]+$/.test(word) ? word : `"${word}"`))
  return [words.join(' '), [], { shell: true }]
}

/** @returns {string} PATH with the checkout's pnpm first, which `dsh plugin add` needs */
export function pathWithPnpm() {
  return [path.join(CHECKOUT, 'node_modules', '.bin'), process.env.PATH].join(path.delimiter)
}

/** Installs the npm packages unless every one that package.json names is there. */
export function ensureNodeModules() {
  const manifest = JSON.parse(fs.readFileSync(path.join(CHECKOUT, 'package.json'), 'utf8'))
  const names = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })
  if (names.every((name) => fs.existsSync(path.join(CHECKOUT, 'node_modules', name)))) return
  const [program, args, options] = npmCommand('npm', ['ci', '--no-audit', '--no-fund'])
  // `npm run dist` keeps stdout for the tarball's path.
  run(program, args, { ...options, stdio: ['ignore', process.stderr, 'inherit'] })
}

/**
 * @param {'dev' | 'release'} profile `dev` compiles sooner, and `release` runs faster
 * @returns {string} the path of `DSH_SIDECAR`, or of a fresh build
 */
export function ensureSidecar(profile) {
  if (process.env.DSH_SIDECAR) return path.resolve(process.env.DSH_SIDECAR)
  if (!findOnPath('cargo')) throw new Error('Install Rust 1.90 or later and a C compiler to build the sidecar.')
  console.error('Building the sidecar; the first build takes a few minutes.')
  const target = path.join(CHECKOUT, 'target')
  run('cargo', ['build', '--profile', profile, '--locked', '--target-dir', target])
  return path.join(target, profile === 'dev' ? 'debug' : profile, `dsh-sidecar${EXE}`)
}
