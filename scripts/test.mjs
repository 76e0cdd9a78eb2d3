// `npm test` installs what it needs and runs every test. With file names, it runs only those JavaScript tests.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { CHECKOUT, ensureBubblewrap, ensureChromium, ensureDsh, ensureNodeModules, run } from './setup/index.mjs'

const FOLDERS = ['tests/shim', 'tests/host', 'tests/browser']
/** The other files script bash or Unix signals, and dsh has neither on Windows. */
const FOR_WINDOWS = /\/(system|session|settings-merge|install|powershell|replay|settings-file)\.test\.js$/
/** A dsh and its browser keep about one core busy, and calls to the sidecar have deadlines. */
const CONCURRENCY = Math.min(os.availableParallelism(), 4)

/** @param {string} folder */
const testsIn = (folder) =>
  fs
    .readdirSync(path.join(CHECKOUT, folder))
    .filter((name) => name.endsWith('.test.js'))
    .map((name) => `${folder}/${name}`)

function testsForThisSystem() {
  const all = FOLDERS.flatMap(testsIn)
  if (process.platform !== 'win32') return all
  console.error(`Not run on Windows: ${all.filter((file) => !FOR_WINDOWS.test(file)).join(', ')}`)
  return all.filter((file) => FOR_WINDOWS.test(file))
}

const named = process.argv.slice(2)
try {
  ensureNodeModules()
  ensureDsh()
  ensureBubblewrap()
  ensureChromium()
  // Either leaves the binary that the JavaScript tests use.
  run('cargo', [named.length ? 'build' : 'test', '--locked', '--quiet'])
  const { buildClient } = await import('./build-client.mjs')
  await buildClient()
  const files = named.length ? named : testsForThisSystem()
  run(process.execPath, ['--test', '--test-reporter=spec', `--test-concurrency=${CONCURRENCY}`, ...files])
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
}
