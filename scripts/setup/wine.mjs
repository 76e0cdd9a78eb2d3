// A Wine prefix inside the checkout, with the git and the bash that the Windows tests need.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { run } from './checkout.mjs'
import { CROSS } from './cross.mjs'
import { ensureProgram } from './system.mjs'
import { ensureWindowsCompiler, ensureWindowsGit } from './windows-git.mjs'

const PREFIX = path.join(CROSS, 'wine')
const SOURCES = fileURLToPath(new URL('wine', import.meta.url))
/** Where Git for Windows installs itself, which is where the sidecar looks for bash. */
const GIT_FOLDER = ['Program Files', 'Git', 'bin']

/**
 * Compiles a file of `wine/`, unless the output is newer than it.
 * @param {string} compiler
 * @param {string} name
 * @param {string} output
 * @param {string[]} flags
 */
function compile(compiler, name, output, flags) {
  const source = path.join(SOURCES, name)
  const builtAt = fs.statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (builtAt < fs.statSync(source).mtimeMs) run(compiler, ['-O1', '-Wall', '-o', output, source, ...flags])
}

/** @returns {{ program: string, env: Record<string, string> }} */
export function ensureWine() {
  const program = ensureProgram('wine', ['wine', 'wine64'])
  const env = {
    WINEPREFIX: PREFIX,
    WINEDEBUG: '-all',
    // Without the overrides, a new prefix offers to download a .NET runtime and a browser engine.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
    WINEPATH: path.win32.join('C:', ...GIT_FOLDER),
    // Wine reads file names in the locale's encoding.
    LC_ALL: 'C.UTF-8',
  }
  const system = path.join(PREFIX, 'drive_c', 'windows', 'system32')
  /** @param {string[]} args */
  const wine = (...args) => run(program, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', 2] })
  fs.mkdirSync(PREFIX, { recursive: true })
  if (!fs.existsSync(system)) wine('wineboot', '--init')
  wine('reg', 'add', 'HKCU\\Software\\Wine', '/f', '/v', 'Version', '/d', 'win10')
  // On drive Z:, a Windows path is the Linux path with a letter in front, which `wine/bash.c` relies on.
  const temporary = path.win32.join('Z:', os.tmpdir())
  for (const name of ['TEMP', 'TMP']) wine('reg', 'add', 'HKCU\\Environment', '/f', '/v', name, '/d', temporary)
  const compiler = ensureWindowsCompiler()
  const library = path.join(system, 'bcryptprimitives.dll')
  if (!fs.existsSync(library)) compile(compiler, 'random.c', library, ['-shared', '-ladvapi32'])

  const programs = path.join(PREFIX, 'drive_c', ...GIT_FOLDER)
  const preload = path.join(PREFIX, 'paths.so')
  fs.mkdirSync(programs, { recursive: true })
  const places = [`-DWINE="${program}"`, `-DPREFIX="${PREFIX}"`, `-DTEMPORARY="${os.tmpdir()}"`]
  compile('cc', 'paths.c', preload, ['-shared', '-fPIC', ...places])
  for (const name of ['bash.exe', 'sh.exe']) {
    compile(compiler, 'bash.c', path.join(programs, name), ['-municode', `-DPRELOAD="${preload}"`])
  }
  ensureWindowsGit(path.join(programs, 'git.exe'))
  return { program, env }
}
