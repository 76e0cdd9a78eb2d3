// `forbidCode` finds what the ast-grep program finds, in the code of this project's dependencies.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { test } from 'node:test'
import { checked, codeProject, scanned } from '../support/ast-grep.js'
import { SIDECAR } from '../support/index.js'

const MODULES = path.join(import.meta.dirname, '../../node_modules')
const CRATES = path.join(process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo'), 'registry/src')
const MAX_FILE_BYTES = 60_000
const FILES = 80

const SCRIPT = [
  'require($M)',
  '$X.push($$$)',
  'throw new $E($$$)',
  'typeof $A === $B',
  '$A && $A.$B',
  'if ($C) return $V',
  'for (const $A of $B) { $$$ }',
  '$F($$$, true)',
  'this',
]
const TYPES = [
  'import { $$$ } from "$M"',
  'type $A = $B',
  'interface $A extends $B { $$$ }',
  'export { $$$ }',
  'undefined',
]
const RUST = [
  '$X.unwrap()',
  'unsafe { $$$ }',
  'assert_eq!($$$)',
  'Some($A)',
  'impl $T for $U { $$$ }',
  'let mut $A = $B;',
  '$A as usize',
  '#[derive($$$)]',
  '$A?',
]
const inTheLock = () => {
  const lock = fs.readFileSync(path.join(import.meta.dirname, '../../Cargo.lock'), 'utf8')
  const crates = [...lock.matchAll(/name = "(.+)"\r?\nversion = "(.+)"/g)].map(([, name, at]) => `${name}-${at}`)
  return fs.readdirSync(CRATES).flatMap((registry) => crates.map((crate) => path.join(CRATES, registry, crate)))
}

/** Files from all over the folders. */
function sample(folders, extension) {
  const all = folders
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)))
    .filter((file) => file.endsWith(extension) && fs.statSync(file).isFile() && fs.statSync(file).size < MAX_FILE_BYTES)
    .sort()
  const texts = all
    .filter((_, index) => index % Math.ceil(all.length / FILES) === 0)
    .map((file) => fs.readFileSync(file))
  // The program obeys such a comment, and we do not.
  const plain = texts.filter((text) => !text.includes('ast-grep-ignore'))
  return Object.fromEntries(plain.map((text, index) => [`src/${index}${extension}`, text]))
}

for (const [language, extension, patterns, folders] of [
  ['javascript', '.js', SCRIPT, () => [MODULES]],
  ['typescript', '.ts', [...SCRIPT, ...TYPES], () => [MODULES]],
  ['rust', '.rs', RUST, inTheLock],
]) {
  test(`check and ast-grep find the same places in ${language} that others wrote`, (t) => {
    const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'dsh-code-'))
    t.after(() => fs.rmSync(cwd, { recursive: true, maxRetries: 3 }))
    codeProject(cwd, patterns, sample(folders(), extension))
    const expected = scanned(cwd, language, patterns)
    assert.ok(expected.length > 100, `only ${expected.length} places`)
    assert.deepEqual(checked(cwd, SIDECAR), expected)
    t.diagnostic(`${expected.length} places`)
  })
}
