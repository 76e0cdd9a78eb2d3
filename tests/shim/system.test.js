// The path logic of the shim and the scripts, for Windows on any system.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { npmCommand } from '../../scripts/setup/checkout.mjs'
import { runtimeFile, scratchEnvironment } from '../../scripts/setup/dsh.mjs'
import { findBinary } from '../../shim/sidecar/binary.js'
import { environmentWithout, findProgram, placesOfEntry, resolveTyped } from '../../shim/system.js'

const r = String.raw
const system =
  (facts) =>
  (env = {}, programs = []) => ({ ...facts, env, isProgram: (file) => programs.includes(file) })
const windows = system({ platform: 'win32', arch: 'x64', path: path.win32, home: r`C:\Users\$& [me]` })
const mac = system({ platform: 'darwin', arch: 'arm64', path: path.posix, home: '/Users/me' })
const SHOP = r`D:\C# [1]\shop`

test('a typed path may have quotes, either slash, a drive, a share or a tilde', () => {
  for (const [typed, full] of [
    [r` "C:\Program Files\rules" `, r`C:\Program Files\rules`],
    ['“docs/style.md”', r`${SHOP}\docs\style.md`],
    [r`..\web/a.md`, r`D:\C# [1]\web\a.md`],
    [r`\rules`, r`D:\rules`],
    [r`\\server\share\a.md`, r`\\server\share\a.md`],
    [r`~\.claude`, r`C:\Users\$& [me]\.claude`],
    ['~/.claude', r`C:\Users\$& [me]\.claude`],
    ['~draft.md', r`${SHOP}\~draft.md`],
  ]) {
    assert.equal(resolveTyped(typed, SHOP, windows()), full)
  }
  assert.equal(resolveTyped(r`~\a`, '/shop', mac()), r`/shop/~\a`)
})

test("an entry's places are the path itself, a section's file and a glob's folder", () => {
  for (const [typed, ...others] of [
    [r`.claude\rules`],
    [r`~\.claude\rules`],
    [r`\\?\C:\rules`],
    [r`.claude\rules\sql-*.md`, r`${SHOP}\.claude\rules`],
    [r`".claude/rules/{a,b}.md"`, r`${SHOP}\.claude\rules`],
    [r`**\*.mdc`, SHOP],
    [r`E:\*.md`, 'E:\\'],
    [r`.dsh\rules\a.md#SQL`, r`${SHOP}\.dsh\rules\a.md`],
  ]) {
    assert.deepEqual(placesOfEntry(typed, SHOP, windows()), [resolveTyped(typed, SHOP, windows()), ...others], typed)
  }
})

test('a program is looked for in the absolute folders of PATH, however that is spelt', () => {
  const programs = ['git.exe', r`bin\git.exe`, r`C:\npm\git.cmd`, r`C:\Program Files\Git\git.exe`]
  const env = { Path: r`;.;bin;C:\npm;"C:\Program Files\Git"` }
  assert.equal(findProgram('git', windows(env, programs)), programs[3])
  assert.equal(findProgram('git', mac({ Path: '/bin' }, ['/bin/git'])), undefined)
  assert.equal(findProgram('git', mac({ PATH: ':/bin' }, ['git', '/bin/git'])), '/bin/git')
})

test("the sidecar is the package's, a build's or PATH's, and never one in the current folder", () => {
  const root = r`C:\plugin`
  const order = [r`${root}\bin\win32-x64`, r`${root}\target\release`, r`C:\cargo`].map((at) => r`${at}\dsh-sidecar.exe`)
  const found = (programs) => findBinary(windows({ Path: r`.;C:\cargo` }, [...programs, 'dsh-sidecar.exe']), root).path
  assert.deepEqual(
    [0, 1, 2, 3].map((gone) => found(order.slice(gone))),
    [...order, order[0]],
  )
})

test('only Windows ignores letter case in the name of the key that the sidecar must not get', () => {
  const env = { DeepSeek_Api_Key: 'secret', Path: 'x' }
  assert.deepEqual(environmentWithout('DEEPSEEK_API_KEY', windows(env)), { Path: 'x' })
  assert.deepEqual(environmentWithout('DEEPSEEK_API_KEY', mac({ ...env, DEEPSEEK_API_KEY: 'secret' })), env)
})

test("a scratch home on Windows has one PATH, the system's folders and none of the user's", () => {
  const own = { Path: 'p', SystemRoot: 's', ProgramFiles: 'f', APPDATA: 'mine', USERPROFILE: 'mine', GH_TOKEN: 'mine' }
  const env = scratchEnvironment(r`C:\t`, 'url', windows(own))
  assert.deepEqual([env.PATH, env.Path, env.SYSTEMROOT, env.PROGRAMFILES], ['p', undefined, 's', 'f'])
  assert.deepEqual([env.DSH_HOME, env.APPDATA], [r`C:\t\.dsh`, r`C:\t\AppData\Roaming`])
  assert.ok(!Object.values(env).includes('mine'))
})

test("dsh's executable and npm's commands are named as each system needs", () => {
  assert.match(runtimeFile(windows()), /\\runtime\\deepseek-harness-sdk-runtime-win-x64\.exe$/)
  assert.match(runtimeFile(mac()), /\/runtime\/deepseek-harness-sdk-runtime-macos-arm64$/)
  const args = ['install', r`C:\a b\c.tgz`]
  assert.deepEqual(npmCommand('npm', args, windows()), [r`npm install "C:\a b\c.tgz"`, [], { shell: true }])
  assert.deepEqual(npmCommand('npm', args, mac()), ['npm', args, { shell: false }])
})
