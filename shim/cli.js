#!/usr/bin/env node
// The package's `bin`: runs the sidecar that the tarball holds for this system.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { constants } from 'node:os'
import { messageOf } from './errors.js'
import { findBinary } from './sidecar/binary.js'

const UNUSABLE = 2
const SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])

/**
 * @param {string} problem
 * @returns {never}
 */
function fail(problem) {
  console.error(`dsh-sidecar: ${problem}`)
  process.exit(UNUSABLE)
}

/**
 * Whether this is the `bin` of some copy of the package, as after `DSH_SIDECAR=$(which dsh-sidecar)`.
 * @param {string} program
 */
function isLauncher(program) {
  return fs.existsSync(program) ? fs.realpathSync(program).endsWith('cli.js') : program === 'dsh-sidecar'
}

// A launcher would start this script again, without end. So might a program from PATH.
if (isLauncher(process.env.DSH_SIDECAR?.trim() ?? '')) delete process.env.DSH_SIDECAR
const binary = findBinary()
if (!binary.isChosenOrOwn)
  fail(`this package has no binary for ${process.platform}-${process.arch}. ${binary.remedy.en}`)

try {
  const child = spawn(binary.path, process.argv.slice(2), { stdio: 'inherit' })
  for (const signal of SIGNALS) process.on(signal, () => child.kill())
  const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, 'exit'))
  // As a shell reports it.
  process.exitCode = code ?? 128 + constants.signals[signal]
} catch (error) {
  fail(`${binary.path} could not be started (${messageOf(error)}). ${binary.remedy.en}`)
}
