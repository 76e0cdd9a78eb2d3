// The two ways to install, by dsh's own `plugin add`, into homes outside the checkout.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { pathWithPnpm } from '../../scripts/setup/index.mjs'
import { CHECKOUT, Home, PACKAGE_NAME, SIDECAR, framedFiles, writeFiles } from '../support/index.js'

const PATCH = '- id: prompt-file-injector\n  config:\n    entries:\n      - { path: style.md, mode: system }\n'
const run = (program, args, options) =>
  execFileSync(program, args, { cwd: CHECKOUT, encoding: 'utf8', stdio: 'pipe', ...options })

/** pnpm fetches the plugin's one dependency from the registry that npm is set to here. */
const REGISTRY = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(NODE_EXTRA_CA_CERTS|\w+_PROXY)$/i.test(name)),
  ),
  npm_config_registry: run('npm', ['config', 'get', 'registry']).trim(),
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

test('the tarball needs no Rust', async () => {
  const home = new Home()
  const env = { ...process.env, DSH_SIDECAR: SIDECAR }
  const tarball = run(process.execPath, ['scripts/dist.mjs', home.root], { env }).trim()
  assert.ok(tarball.endsWith(`-${process.platform}-${process.arch}.tgz`))
  await assertInjects(home, tarball)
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

  // Unoptimised, and from the tests' own build folder, so that only our own crate is compiled again.
  const url = pathToFileURL(repository).href
  const root = path.join(home.root, 'cargo')
  const env = { ...process.env, CARGO_BUILD_BUILD_DIR: path.join(CHECKOUT, 'target') }
  run(
    'cargo',
    ['install', '--git', url, '--locked', '--debug', '--root', root, '--target-dir', path.join(root, 'target')],
    { env },
  )
  await assertInjects(home, `git+${url}`, { PATH: path.join(root, 'bin') + path.delimiter + pathWithPnpm() })
})
