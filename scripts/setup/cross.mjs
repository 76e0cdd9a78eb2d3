// Building for another system from this one. Zig compiles the C and links, since it has each system's C library.
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { CHECKOUT, EXE, SCRATCH, findOnPath, run } from './checkout.mjs'
import { ensurePythonPackages } from './python.mjs'

const ZIG_PACKAGES = { 'cargo-zigbuild': '0.24.1', ziglang: '0.15.2' }
/** That of Debian 10 and Red Hat 8. A binary runs on the glibc that it was linked for, and on every later one. */
const GLIBC = '2.28'
export const CROSS = path.join(SCRATCH, 'cross')

/** Rust's name for each platform, by the name that Node gives it. Linking for macOS needs a Mac. */
export const TARGETS = {
  'linux-x64': 'x86_64-unknown-linux-gnu',
  'linux-arm64': 'aarch64-unknown-linux-gnu',
  'win32-x64': 'x86_64-pc-windows-gnullvm',
  'darwin-x64': 'x86_64-apple-darwin',
  'darwin-arm64': 'aarch64-apple-darwin',
}
/** @typedef {keyof typeof TARGETS} Platform */

/** @returns {string} the folder of `cargo-zigbuild`, and of the Python that has Zig as a module */
export const ensureZig = () => ensurePythonPackages(path.join(CROSS, 'venv'), ZIG_PACKAGES)

/** @param {string[]} args */
const rustc = (...args) => execFileSync('rustc', args, { cwd: CHECKOUT, encoding: 'utf8' }).trim()

/** @param {string[]} args */
const tryRustup = (...args) => spawnSync('rustup', args, { cwd: CHECKOUT, stdio: 'ignore' }).status === 0

/**
 * The toolchain to use when the standard library must be compiled too, which needs its source.
 * @returns {string} a `rustc`
 */
function ensureRustSource() {
  const sysroot = rustc('--print', 'sysroot')
  const source = path.join('lib', 'rustlib', 'src')
  if (fs.existsSync(path.join(sysroot, source)) || tryRustup('component', 'add', 'rust-src')) return 'rustc'

  // Cargo looks for the source inside the toolchain, and the user's own is not ours to change.
  const version = rustc('--version').split(' ')[1]
  const copy = path.join(CROSS, `rust-${version}`)
  if (!fs.existsSync(path.join(copy, source))) {
    const micromamba = findOnPath('micromamba')
    if (!micromamba) throw new Error('Cross-building needs `rustup target add`, or micromamba to fetch rust-src.')
    const fetched = path.join(CROSS, 'rust-src')
    run(micromamba, ['create', '-qy', '--no-deps', '-p', fetched, '-c', 'conda-forge', `rust-src=${version}`])
    for (const name of ['bin', 'lib']) fs.cpSync(path.join(sysroot, name), path.join(copy, name), { recursive: true })
    fs.renameSync(path.join(fetched, source), path.join(copy, source))
    fs.rmSync(fetched, { recursive: true })
  }
  return path.join(copy, 'bin', `rustc${EXE}`)
}

/**
 * @param {string} target
 * @returns {{ args: string[], env: Record<string, string> }} what cargo needs to have that target's standard library
 */
function ensureStandardLibrary(target) {
  const isInstalled = fs.existsSync(path.join(rustc('--print', 'sysroot'), 'lib', 'rustlib', target))
  if (isInstalled || tryRustup('target', 'add', target)) return { args: [], env: {} }
  return { args: ['-Zbuild-std'], env: { RUSTC_BOOTSTRAP: '1', RUSTC: ensureRustSource() } }
}

/**
 * Runs a cargo command for another platform, and throws when it fails.
 * @param {'build' | 'test' | 'check'} command
 * @param {Platform} platform
 * @param {string[]} args
 * @param {Record<string, string>} [moreEnv]
 * @returns {string} the folder that has a subfolder of output for each profile
 */
export function crossCargo(command, platform, args, moreEnv = {}) {
  const target = TARGETS[platform]
  const library = ensureStandardLibrary(target)
  const output = path.join(CHECKOUT, 'target', 'cross')
  const env = { ...process.env, ...library.env, ...moreEnv, CARGO_TARGET_DIR: output }
  if (command === 'check') {
    run('cargo', ['check', '--locked', '--target', target, ...library.args, ...args], { env })
  } else {
    const tools = ensureZig()
    const versioned = platform.startsWith('linux') ? `${target}.${GLIBC}` : target
    const zigArgs = [command === 'build' ? 'zigbuild' : command, '--locked', '--target', versioned, ...library.args]
    const zigEnv = { CARGO_ZIGBUILD_PYTHON_PATH: path.join(tools, `python${EXE}`), CARGO_ZIGBUILD_CACHE_DIR: CROSS }
    run(path.join(tools, `cargo-zigbuild${EXE}`), [...zigArgs, ...args], { env: { ...env, ...zigEnv } })
  }
  return path.join(output, target)
}
