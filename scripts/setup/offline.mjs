// Other agents run only in a network namespace that has nothing but loopback, and see none of the user's variables.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { CHECKOUT, findOnPath } from './checkout.mjs'

/** Holds the id of the namespace that `runOffline` made. */
const MARK = 'DSH_TEST_NAMESPACE'
const NAMESPACE = '/proc/self/ns/net'
const KEPT = /^(PATH|LANG|TMPDIR|DSH_BIN|DSH_SIDECAR|DSH_TEST_\w+)$/

/** @returns {string[]} the words that start a program in a new namespace; throws where none can be made */
export function offlinePrefix() {
  const refuse = (/** @type {string} */ cause) =>
    new Error(`Other agents run only in a network namespace without a way out, and ${cause}`)
  if (process.platform !== 'linux') throw refuse('only Linux has those. Use a Linux machine or container.')
  const unshare = findOnPath('unshare')
  const ip = findOnPath('ip') ?? ['/usr/sbin/ip', '/sbin/ip'].find(fs.existsSync)
  if (!unshare || !ip) throw refuse('that needs unshare and ip (sudo apt-get install util-linux iproute2).')
  const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user']
  const script = `"$0" link set lo up && ${MARK}=$(readlink ${NAMESPACE}) exec "$@"`
  const args = ['--net', ...asRoot, 'sh', '-c', script, ip]
  const trial = spawnSync(unshare, [...args, 'true'], { encoding: 'utf8' })
  if (trial.status !== 0)
    throw refuse(`this system refuses to make one: ${trial.error?.message ?? trial.stderr.trim()}`)
  return [unshare, ...args]
}

/**
 * Runs a program in the checkout, offline and with a scratch home.
 * @param {string[]} prefix from `offlinePrefix`
 * @param {string[]} command
 * @returns {number} the exit code
 */
export function runOffline(prefix, command) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'dsh-test-offline-'))
  const env = { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT.test(name))), HOME: home }
  const [program, ...args] = [...prefix, ...command]
  try {
    return spawnSync(program, args, { cwd: CHECKOUT, env, stdio: ['ignore', 'inherit', 'inherit'] }).status ?? 1
  } finally {
    fs.rmSync(home, { recursive: true, force: true })
  }
}

/** Throws unless this process was started by `runOffline`. */
export function assertOffline() {
  const isOurs = process.platform === 'linux' && process.env[MARK] === fs.readlinkSync(NAMESPACE)
  const addresses = Object.values(os.networkInterfaces()).flat()
  if (isOurs && addresses.every((address) => address?.internal)) return
  throw new Error('Other agents run only without a network. Start this test with `npm run test:agents -- FILE`.')
}
