import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { findOnPath } from './checkout.mjs'

/** Browsers that are installed without being on PATH. */
const USUAL_BROWSERS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  `${process.env.ProgramFiles}\\Google\\Chrome\\Application\\chrome.exe`,
  `${process.env['ProgramFiles(x86)']}\\Microsoft\\Edge\\Application\\msedge.exe`,
]

/**
 * Installs Debian packages if that is possible without asking for a password.
 * @param {string[]} names
 */
function tryAptInstall(names) {
  if (!findOnPath('apt-get')) return
  const [program, ...prefix] = process.getuid?.() === 0 ? ['apt-get'] : ['sudo', '-n', 'apt-get']
  /** @param {string[]} args */
  const apt = (...args) =>
    spawnSync(program, [...prefix, '-qq', ...args], {
      stdio: ['ignore', 'ignore', 'inherit'],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    })
  console.error(`Installing ${names.join(' and ')} with apt`)
  apt('update')
  apt('install', '-y', '--no-install-recommends', ...names)
}

/**
 * @param {() => string | undefined} find
 * @param {string[]} aptPackages
 * @param {string} remedy
 */
function ensure(find, aptPackages, remedy) {
  if (!find()) tryAptInstall(aptPackages)
  const program = find()
  if (!program) throw new Error(remedy)
  return program
}

/** @returns {string} a Chromium program: `CHROMIUM_PATH`, one on PATH, or one installed with apt */
export function ensureChromium() {
  // The headless shell is Chromium without its own windows, and takes a fifth less CPU.
  const find = () =>
    process.env.CHROMIUM_PATH ||
    findOnPath('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome') ||
    USUAL_BROWSERS.find(fs.existsSync)
  if (!find()) tryAptInstall(['chromium-headless-shell'])
  return ensure(
    find,
    ['chromium'],
    'The browser tests need Chromium: install it (sudo apt-get install chromium), or set CHROMIUM_PATH.',
  )
}

/** On Linux, dsh runs shell commands only inside bubblewrap. Other systems bring their own sandbox. */
export function ensureBubblewrap() {
  if (process.platform !== 'linux') return
  ensure(
    () => findOnPath('bwrap'),
    ['bubblewrap'],
    "dsh's shell tool needs bubblewrap: install it (sudo apt-get install bubblewrap).",
  )
}

/**
 * @param {string} name
 * @param {string[]} aptPackages
 * @returns {string} the program's path
 */
export function ensureProgram(name, aptPackages) {
  return ensure(() => findOnPath(name), aptPackages, `Install ${name} (sudo apt-get install ${aptPackages.join(' ')}).`)
}

/** @returns {string[]} the words that run an arm64 Linux program on x64 */
export function ensureQemu() {
  const libraries = '/usr/aarch64-linux-gnu'
  const findLibraries = () => (fs.existsSync(`${libraries}/lib/libc.so.6`) ? libraries : undefined)
  ensure(findLibraries, ['libc6-arm64-cross'], 'Install the arm64 C library (sudo apt-get install libc6-arm64-cross).')
  return [ensureProgram('qemu-aarch64', ['qemu-user']), '-L', libraries]
}
