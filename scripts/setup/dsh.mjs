import fs from 'node:fs'
import path from 'node:path'
import { EXE, SCRATCH, findOnPath, run } from './checkout.mjs'

const DISTRIBUTION = 'deepseek-harness-runtime-bin'
export const DSH_VERSION = '0.2.1rc2'

const VENV = path.join(SCRATCH, 'venv')
const VENV_BIN = path.join(VENV, process.platform === 'win32' ? 'Scripts' : 'bin')

function hasPinnedVersion() {
  const record = `${DISTRIBUTION.replaceAll('-', '_')}-${DSH_VERSION}.dist-info`
  const lib = path.join(VENV, process.platform === 'win32' ? 'Lib' : 'lib')
  if (!fs.existsSync(lib)) return false
  return ['.', ...fs.readdirSync(lib)].some((python) => fs.existsSync(path.join(lib, python, 'site-packages', record)))
}

/** @returns {string} the dsh program: `DSH_BIN`, or the pinned release, installed inside the checkout on first use */
export function ensureDsh() {
  if (process.env.DSH_BIN) return process.env.DSH_BIN
  const dsh = path.join(VENV_BIN, `dsh${EXE}`)
  if (fs.existsSync(dsh) && hasPinnedVersion()) return dsh

  const python = findOnPath('python3', 'python')
  if (!python) throw new Error('dsh is installed from PyPI: install Python 3, or set DSH_BIN to a dsh program.')
  console.error(`Installing dsh ${DSH_VERSION} into ${VENV}`)
  run(python, ['-m', 'venv', VENV])
  const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--pre']
  run(path.join(VENV_BIN, `python${EXE}`), [...pip, `${DISTRIBUTION}==${DSH_VERSION}`])
  return dsh
}

const INHERITED = ['PATH', 'LANG', 'LC_ALL', 'TMPDIR', 'TEMP', 'TMP', 'SystemRoot', 'ComSpec', 'PATHEXT']

/**
 * An environment in which dsh sees nothing of the user's own home, keys or settings.
 * @param {string} home a scratch folder that stands in for the user's home
 * @param {string} modelUrl
 * @returns {Record<string, string>}
 */
export function scratchEnvironment(home, modelUrl) {
  const inherited = INHERITED.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    USERPROFILE: home,
    DSH_HOME: path.join(home, '.dsh'),
    DSH_AGENTS_HOME: path.join(home, '.agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: modelUrl,
    NODE_COMPILE_CACHE: path.join(SCRATCH, 'compile-cache'),
  }
}
