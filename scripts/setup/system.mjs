import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { findOnPath } from './checkout.mjs'

const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'

/**
 * Installs a Debian package if that is possible without asking for a password.
 * @param {string} name
 */
function tryAptInstall(name) {
  if (!findOnPath('apt-get')) return
  const [program, ...prefix] = process.getuid?.() === 0 ? ['apt-get'] : ['sudo', '-n', 'apt-get']
  /** @param {string[]} args */
  const apt = (...args) =>
    spawnSync(program, [...prefix, '-qq', ...args], {
      stdio: ['ignore', 'ignore', 'inherit'],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    })
  console.error(`Installing ${name} with apt`)
  apt('update')
  apt('install', '-y', '--no-install-recommends', name)
}

/**
 * @param {() => string | undefined} find
 * @param {string} aptPackage
 * @param {string} remedy
 */
function ensure(find, aptPackage, remedy) {
  if (!find()) tryAptInstall(aptPackage)
  const program = find()
  if (!program) throw new Error(remedy)
  return program
}

/** @returns {string} a Chromium program: `CHROMIUM_PATH`, one on PATH, or one installed with apt */
export function ensureChromium() {
  return ensure(
    () =>
      process.env.CHROMIUM_PATH ||
      findOnPath('chromium', 'chromium-browser', 'google-chrome') ||
      (fs.existsSync(MAC_CHROME) ? MAC_CHROME : undefined),
    'chromium',
    'The browser tests need Chromium: install it (sudo apt-get install chromium), or set CHROMIUM_PATH.',
  )
}

/** On Linux, dsh runs shell commands only inside bubblewrap. Other systems bring their own sandbox. */
export function ensureBubblewrap() {
  if (process.platform !== 'linux') return
  ensure(
    () => findOnPath('bwrap'),
    'bubblewrap',
    "dsh's shell tool needs bubblewrap: install it (sudo apt-get install bubblewrap).",
  )
}
