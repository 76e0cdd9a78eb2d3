// `forbidCode` against the ast-grep program with the same patterns.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { AST_GREP, astGrepRules, checked, codeProject, scanned } from '../support/ast-grep.js'
import { withSidecar } from '../support/sidecar.js'
import { race, row } from './measure.js'

/** The first six have all their words in every file, so that no file can be skipped. */
const PATTERNS = [
  'console.log($$$)',
  '$X.findUnique($A, $B)',
  'JSON.parse(JSON.stringify($X))',
  'throw $A + $B',
  '$A === $A',
  'await $X.map($$$)',
  '$X as any',
  'eval($$$)',
  '$T.only($$$)',
  'debugger',
]

/** Ten lines that break no rule. */
const part = (number) => `export async function load${number}(db: Database, ids: number[]): Promise<Row[]> {
  // Never console.log a row.
  const rows = await Promise.all(ids.map((id) => db.table${number}.findUnique({ where: { id } })))
  if (rows.length === ${number}) {
    throw new Error(\`nothing for \${JSON.stringify(ids)}\`)
  }
  console.error('loaded', rows.length)
  return rows.map((row) => ({ ...row, data: JSON.parse(row.text) }))
}

`
const source = (lines, first = 0) => Array.from({ length: lines / 10 }, (_, index) => part(first + index)).join('')

async function codeGuardCall(sidecar, cwd, rounds) {
  const calls = Array.from({ length: 40 }, (_, index) => `db.table${index}.${index % 2 ? 'drop' : 'map'}($$$)`)
  const patterns = [...PATTERNS, ...calls]
  const text = (edit) => `${source(1000)}const edit = ${edit}\n`
  codeProject(cwd, patterns, { 'src/a.ts': text(0) })

  const guards = { config: { projectRules: true }, session: { id: 'bench', cwd }, chat: 'bench', stored: '' }
  const ours = async (from, to) => {
    const input = { file_path: 'src/a.ts', old_string: `edit = ${from}`, new_string: `edit = ${to}` }
    const { chat, ruling } = await sidecar.call('gate/before', { guards, call: { id: `${to}`, name: 'edit', input } })
    Object.assign(guards, { guards: chat.guards ?? guards.guards, state: chat.state, stored: chat.stored })
    return ruling?.reason
  }
  const args = ['scan', '--stdin', '--inline-rules', astGrepRules('typescript', patterns), '--json=compact']
  const theirs = (edit) => JSON.parse(spawnSync(AST_GREP, args, { cwd, input: text(edit) }).stdout).length
  assert.match(await ours(0, 'db.table39.drop()'), /src\/a\.ts:1001/)
  assert.equal(theirs('db.table39.drop()'), 1)

  // As in a chat, each edit starts from the text that the last one left, and makes a text that is new.
  let edit
  const before = (round) => fs.writeFileSync(path.join(cwd, 'src/a.ts'), text((edit = round)))
  const jobs = [async () => assert.ok(!(await ours(edit, edit + 1))), () => assert.equal(theirs(edit + 1), 0)]
  const times = await race(jobs, { rounds, before })
  return row('codeGuardCall', 'an edit of 1,000 lines against 50 syntax patterns, against ast-grep', ...times, 0.5)
}

async function codeCheck(binary, cwd, count, rounds) {
  const file = (index) => source(100, index) + (index % 50 ? '' : 'console.log(1)\n')
  const files = Array.from({ length: count }, (_, index) => [`src/${index % 100}/${index}.ts`, file(index)])
  codeProject(cwd, PATTERNS, Object.fromEntries(files))
  const jobs = [() => checked(cwd, binary), () => scanned(cwd, 'typescript', PATTERNS)]
  assert.deepEqual(jobs[0](), jobs[1]())
  const description = `check of ${count.toLocaleString('en')} new files against 10 syntax patterns, against ast-grep scan`
  return row('codeCheck', description, ...(await race(jobs, { rounds, warmUp: 0 })), 1.1)
}

export default (binary, { files = 5000, calls = 50, checks = 3 } = {}) =>
  withSidecar(binary, async (sidecar, folder) => [
    await codeGuardCall(sidecar, path.join(folder, 'call'), calls),
    await codeCheck(binary, path.join(folder, 'check'), files, checks),
  ])
