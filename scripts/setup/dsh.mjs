import fs from 'node:fs'
import path from 'node:path'
import { THIS_SYSTEM, programFile, variableKey } from '../../shim/system.js'
import { SCRATCH } from './checkout.mjs'
import { ensurePythonPackages, sitePackages } from './python.mjs'

const DISTRIBUTION = 'deepseek-harness-runtime-bin'
export const DSH_VERSION = '0.2.1rc2'
const VENV = path.join(SCRATCH, 'venv')

/** @returns {string} the folder of the command `dsh`, installed inside the checkout on first use */
export function ensureDshCommand() {
  if (process.env.DSH_BIN) return path.dirname(process.env.DSH_BIN)
  return ensurePythonPackages(VENV, { [DISTRIBUTION]: DSH_VERSION })
}

/** Where the executable lies in `site-packages`. */
export function runtimeFile(system = THIS_SYSTEM) {
  const name = { darwin: 'macos', win32: 'win' }[system.platform] ?? system.platform
  const file = programFile(`deepseek-harness-sdk-runtime-${name}-${system.arch}`, system)
  return system.path.join('deepseek_harness_runtime', 'runtime', file)
}

/**
 * The command `dsh` is a Python script. On Windows it stays between us and dsh, and passes on neither a kill nor the
 * tests' channel, so this gives the executable behind it.
 * @returns {string} `DSH_BIN`, or the pinned release
 */
export function ensureDsh() {
  if (process.env.DSH_BIN) return process.env.DSH_BIN
  const command = path.join(ensureDshCommand(), programFile('dsh'))
  // Under emulation, Python and Node may differ in their processor.
  return (
    sitePackages(VENV)
      .map((folder) => path.join(folder, runtimeFile()))
      .find(fs.existsSync) ?? command
  )
}

const INHERITED = ['PATH', 'LANG', 'LC_ALL', 'TMPDIR', 'TEMP', 'TMP']
/** Without these, programs do not start, and neither PowerShell nor Git's bash is found. */
const INHERITED_ON_WINDOWS = [
  'SYSTEMROOT',
  'SYSTEMDRIVE',
  'WINDIR',
  'COMSPEC',
  'PATHEXT',
  'PROGRAMFILES',
  'PROGRAMDATA',
]

/**
 * An environment in which dsh sees nothing of the user's own home, keys or settings.
 * @param {string} home a scratch folder that stands in for the user's home
 * @param {string} modelUrl
 * @returns {Record<string, string>}
 */
export function scratchEnvironment(home, modelUrl, system = THIS_SYSTEM) {
  const { join } = system.path
  const isWindows = system.platform === 'win32'
  const names = isWindows ? [...INHERITED, ...INHERITED_ON_WINDOWS] : INHERITED
  // In one spelling, so that a caller's PATH replaces the inherited `Path`.
  const variables = Object.entries(system.env).map(([name, value]) => [variableKey(name, system), value])
  return {
    ...Object.fromEntries(variables.filter(([name = '', value]) => value && names.includes(name))),
    ...(isWindows && { APPDATA: join(home, 'AppData', 'Roaming'), LOCALAPPDATA: join(home, 'AppData', 'Local') }),
    HOME: home,
    USERPROFILE: home,
    DSH_HOME: join(home, '.dsh'),
    DSH_AGENTS_HOME: join(home, '.agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: modelUrl,
    NODE_COMPILE_CACHE: path.join(SCRATCH, 'compile-cache'),
  }
}
