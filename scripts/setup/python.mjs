import fs from 'node:fs'
import path from 'node:path'
import { EXE, findOnPath, run } from './checkout.mjs'

const IS_WINDOWS = process.platform === 'win32'

/**
 * @param {string} venv
 * @returns {string[]} where its packages may be: right below `Lib` on Windows, and elsewhere below a version's folder
 */
export function sitePackages(venv) {
  const lib = path.join(venv, IS_WINDOWS ? 'Lib' : 'lib')
  return fs.existsSync(lib) ? ['.', ...fs.readdirSync(lib)].map((one) => path.join(lib, one, 'site-packages')) : []
}

/** On Windows, `python3` is usually a stub that opens the Microsoft Store, and `python` sometimes is. */
export const findPython = () => (IS_WINDOWS ? findOnPath('py', 'python') : findOnPath('python3', 'python'))

/**
 * @param {string} venv
 * @param {string} name
 * @param {string} version
 */
function isInstalled(venv, name, version) {
  const record = `${name.replaceAll('-', '_')}-${version}.dist-info`
  return sitePackages(venv).some((folder) => fs.existsSync(path.join(folder, record)))
}

/**
 * Installs programs from PyPI into a virtual environment, unless it has exactly these versions.
 * @param {string} venv
 * @param {Record<string, string>} packages versions by name
 * @returns {string} the folder that holds their programs
 */
export function ensurePythonPackages(venv, packages) {
  const programs = path.join(venv, IS_WINDOWS ? 'Scripts' : 'bin')
  const wanted = Object.entries(packages)
  if (wanted.every(([name, version]) => isInstalled(venv, name, version))) return programs

  const pins = wanted.map(([name, version]) => `${name}==${version}`)
  const python = findPython()
  if (!python) throw new Error(`Install Python 3: ${pins.join(' and ')} must be installed from PyPI.`)
  console.error(`Installing ${pins.join(' and ')} into ${venv}`)
  run(python, ['-m', 'venv', venv])
  const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--pre']
  run(path.join(programs, `python${EXE}`), [...pip, ...pins])
  return programs
}
