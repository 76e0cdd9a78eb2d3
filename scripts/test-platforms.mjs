// `npm run test:platforms [-- windows | arm64 | macos [test filter…]]` tries the other systems from Linux x64.
import path from 'node:path'
import { SKIPPED_UNDER_WINE } from './platform-skips.mjs'
import { CHECKOUT } from './setup/checkout.mjs'
import { crossCargo } from './setup/cross.mjs'
import { ensureArmRunners } from './setup/qemu.mjs'
import { ensureWine } from './setup/wine.mjs'

/** The crate has no other tests, and building its library a second time as a test would double the wait. */
const SUITE = ['--test', 'sidecar', '--']
/** Each case of a property test starts programs, which is slow here. */
const FEWER_CASES = { DSH_TEST_CASE_DIVISOR: process.env.DSH_TEST_CASE_DIVISOR ?? '8' }

/** @type {Record<string, (filters: string[]) => void>} */
const CHECKS = {
  windows(filters) {
    const { program, env } = ensureWine()
    // Wine needs some fixed addresses, and a program does not start if Linux has put something there at random.
    const runner = { CARGO_TARGET_X86_64_PC_WINDOWS_GNULLVM_RUNNER: `setarch --addr-no-randomize ${program}` }
    // insta would ask cargo, which a Windows program cannot start here.
    const snapshots = { INSTA_WORKSPACE_ROOT: path.win32.join('Z:', CHECKOUT) }
    for (const [reason, names] of Object.entries(SKIPPED_UNDER_WINE)) {
      console.log([`Skipping ${names.length} tests, because ${reason}:`, ...names].join('\n  '))
    }
    const skips = Object.values(SKIPPED_UNDER_WINE)
      .flat()
      .flatMap((name) => ['--skip', name])
    crossCargo('test', 'win32-x64', [...SUITE, ...skips, ...filters], {
      ...env,
      ...runner,
      ...snapshots,
      ...FEWER_CASES,
    })
  },
  arm64(filters) {
    const { emulator, suiteRunner } = ensureArmRunners()
    const runners = { CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER: suiteRunner, DSH_TEST_RUNNER: emulator }
    crossCargo('test', 'linux-arm64', [...SUITE, ...filters], { ...runners, ...FEWER_CASES })
  },
  macos() {
    // The syntax engine is C, which needs Apple's SDK.
    const args = ['--all-targets', '--no-default-features']
    crossCargo('check', 'darwin-x64', args)
    crossCargo('check', 'darwin-arm64', args)
  },
}

const [chosen, ...filters] = process.argv.slice(2)
if (chosen && !Object.hasOwn(CHECKS, chosen)) {
  console.error(`Usage: npm run test:platforms [-- ${Object.keys(CHECKS).join(' | ')} [test filter…]]`)
  process.exit(2)
}
const outcomes = (chosen ? [chosen] : Object.keys(CHECKS)).map((name) => {
  try {
    CHECKS[name](filters)
    return `${name}: passed`
  } catch (error) {
    process.exitCode = 1
    return `${name}: FAILED (${error instanceof Error ? error.message : error})`
  }
})
console.log(outcomes.join('\n'))
