// The two ways to install, by dsh's own `plugin add`, into homes outside the checkout.
import assert from 'node:assert/strict'
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { npmCommand, pathWithPnpm } from '../../scripts/setup/index.mjs'
import { CHECKOUT, Home, PACKAGE_NAME, SIDECAR, framedFiles, writeFiles } from '../support/index.js'

const PATCH = '- id: prompt-file-injector\n  config:\n    entries:\n      - { path: style.md, mode: system }\n'
const CONFIG = { entries: [{ path: 'ü.md', mode: 'system' }] }
const IS_WINDOWS = process.platform === 'win32'
const run = (program, args, options) =>
  execFileSync(program, args, { cwd: CHECKOUT, encoding: 'utf8', stdio: 'pipe', ...options })

function npm(args) {
  const [program, words, options] = npmCommand('npm', args)
  return run(program, words, options)
}

/** pnpm fetches the plugin's one dependency from the registry that npm is set to here. */
const REGISTRY = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(NODE_EXTRA_CA_CERTS|\w+_PROXY)$/i.test(name)),
  ),
  npm_config_registry: npm(['config', 'get', 'registry']).trim(),
}

async function assertInjects(home, source, env) {
  const options = {
    cwd: home.project({ 'style.md': 'Use tabs.' }),
    env: { ...REGISTRY, DSH_SIDECAR: undefined, ...env },
  }
  const added = await home.dsh(['plugin', '--profile', 'headless', 'add', source], options)
  assert.equal(added.code, 0, added.stdout + added.stderr)
  writeFiles(home.dshHome, { 'profiles/headless/cordis.patch.yml': PATCH })
  const { code, stderr, requests } = await home.dsh(['headless', 'hello'], options)
  assert.deepEqual([code, stderr, framedFiles(requests[0].system)], [0, '', ['Use tabs.']])

  assert.equal((await home.dsh(['plugin', '--profile', 'headless', 'remove', PACKAGE_NAME], options)).code, 0)
  const resumed = await home.dsh(['headless', '--session-id', requests[0].sessionId, 'again'], options)
  assert.deepEqual([resumed.code, resumed.requests[0].count('hello')], [0, 1])
}

let tarball
before(() => {
  const env = { ...process.env, DSH_SIDECAR: SIDECAR }
  tarball = run(process.execPath, ['scripts/dist.mjs', new Home().root], { env }).trim()
})

test('the tarball needs no Rust', async () => {
  assert.ok(tarball.endsWith(`-${process.platform}-${process.arch}.tgz`))
  await assertInjects(new Home(), tarball)
})

test("a global install of the tarball gives a command with the sidecar's arguments, stdin and exit codes", async () => {
  const home = new Home()
  const prefix = path.join(home.root, 'npm prefix')
  npm(['install', '--global', '--prefix', prefix, '--prefer-offline', '--no-audit', '--no-fund', tarball])
  const command = path.join(prefix, IS_WINDOWS ? 'dsh-sidecar.cmd' : 'bin/dsh-sidecar')
  const cwd = home.project({ 'a b/ü.md': 'Use tabs.', '.dsh/rules/bad.md': "---\nforbid: '('\n---\nNo.\n" })
  writeFiles(cwd, { 'config.json': JSON.stringify(CONFIG) })
  const environment = (DSH_SIDECAR) => home.environment('', { DSH_SIDECAR })
  function sidecar(args, { input, chosen } = {}) {
    const [program, words, options] = npmCommand(command, args)
    return spawnSync(program, words, { ...options, cwd, input, env: environment(chosen), encoding: 'utf8' })
  }

  const explained = sidecar(['explain', '--config', 'config.json', '--cwd', 'a b', '--json'])
  assert.deepEqual([explained.status, framedFiles(JSON.parse(explained.stdout).system)], [0, ['Use tabs.']])
  const input = JSON.stringify({ config: CONFIG, session: { cwd: path.join(cwd, 'a b') } })
  assert.deepEqual(framedFiles(JSON.parse(sidecar(['call', 'inject/explain', '-'], { input }).stdout).system), [
    'Use tabs.',
  ])
  const [failed, unusable] = [sidecar(['check']), sidecar(['check', '--nonsense'])]
  assert.deepEqual([failed.status, unusable.status], [1, 2])
  assert.match(failed.stdout, /bad-guard/)
  assert.match(unusable.stderr, /--nonsense/)

  const absent = sidecar(['--version'], { chosen: path.join(home.root, 'absent') })
  assert.equal(absent.status, 2)
  assert.match(absent.stderr, /could not be started .*unset DSH_SIDECAR/)
  if (IS_WINDOWS) return

  assert.match(sidecar(['--version'], { chosen: command }).stdout, /^dsh-sidecar \d/)
  const server = spawn(command, ['serve'], { env: environment(undefined) })
  server.stdin.write('{"jsonrpc": "2.0", "id": 1, "method": "sidecar/ping", "params": {}}\n')
  await once(server.stdout, 'data')
  server.kill('SIGTERM')
  // `close` comes only once the sidecar has let go of the pipes too.
  const [code, signal] = await once(server, 'close')
  assert.deepEqual([code, signal], [0, null])
})

test('a git URL works with the sidecar on PATH', async () => {
  const home = new Home()
  const repository = home.project()
  const tracked = run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0')
  for (const name of tracked.filter((file) => file && fs.existsSync(path.join(CHECKOUT, file)))) {
    fs.cpSync(path.join(CHECKOUT, name), path.join(repository, name))
  }
  const inRepository = { cwd: repository, env: home.environment('') }
  run('git', ['add', '.'], inRepository)
  run('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Release'], inRepository)

  const url = pathToFileURL(repository).href
  const root = path.join(home.root, 'cargo')
  if (process.env.DSH_TEST_CARGO_INSTALL) {
    // Unoptimised, and from the tests' own build folder, so that only our own crate is compiled again.
    const env = { ...process.env, CARGO_BUILD_BUILD_DIR: path.join(CHECKOUT, 'target') }
    const places = ['--root', root, '--target-dir', path.join(root, 'target')]
    run('cargo', ['install', '--git', url, '--locked', '--debug', ...places], { env })
  } else {
    fs.cpSync(SIDECAR, path.join(root, 'bin', path.basename(SIDECAR)))
  }
  await assertInjects(home, `git+${url}`, { PATH: path.join(root, 'bin') + path.delimiter + pathWithPnpm() })
})
