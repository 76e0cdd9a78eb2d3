// Running arm64 Linux programs on x64.
import fs from 'node:fs'
import path from 'node:path'
import { CROSS } from './cross.mjs'
import { ensureQemu } from './system.mjs'

/** The first bytes of an arm64 program, and which of their bits count, as `binfmt_misc` takes them. */
const MAGIC = String.raw`\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00`
const MASK = String.raw`\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff`

/**
 * @param {string} name
 * @param {string} body
 */
function writeScript(name, body) {
  const file = path.join(CROSS, name)
  fs.mkdirSync(CROSS, { recursive: true })
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 })
  return file
}

/**
 * A commit's hook scripts start the sidecar by its path, with no emulator before it. So the tests run in a namespace
 * of their own, in which Linux 6.7 and later can be told to start arm64 programs with qemu. The machine is not changed.
 * @returns {{ emulator: string, suiteRunner: string }} the words before the sidecar, and before a test binary
 */
export function ensureArmRunners() {
  // With GLib's own allocator, a child that qemu forks can wait for ever for a lock that another thread held.
  const emulator = ['/usr/bin/env', 'G_SLICE=always-malloc', ...ensureQemu()].join(' ')
  const interpreter = writeScript('run-arm64', `exec ${emulator} "$@"`)
  const register = writeScript(
    'register-arm64',
    `mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc &&
printf %s ':arm64:M::${MAGIC}:${MASK}:${interpreter}:' >/proc/sys/fs/binfmt_misc/register &&
exec "$@"`,
  )
  return { emulator, suiteRunner: `unshare --map-root-user --mount ${register} ${emulator}` }
}
