// The real pre-commit, lefthook and husky, set up as docs/check.md says.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { before, test } from 'node:test'
import { CHECKOUT, SIDECAR } from '../support/index.js'
import { SENTENCE, Team, makeTarball } from './support/team.js'

let tarball
before(() => {
  tarball = makeTarball()
})

/** There is no registry here, so the package's one dependency comes from the checkout. */
async function addDevDependency(team) {
  team.write({ 'package.json': '{ "private": true }' })
  const env = { TARBALL: tarball, DEPENDENCY: path.join(CHECKOUT, 'node_modules/json-rpc-2.0') }
  await team.must('npm install --save-dev --no-audit --no-fund --ignore-scripts "$DEPENDENCY" "$TARBALL"', { env })
}

async function assertGuardsCommits(team) {
  const commit = () => team.run('git add -A && git commit -m Work')
  const refusal = async () => {
    const head = await team.must('git rev-parse HEAD')
    const { code, output } = await commit()
    assert.deepEqual([code, await team.must('git rev-parse HEAD')], [1, head], output)
    await team.must('git reset -q --hard')
    return output
  }
  team.write({ 'README.md': 'Hello.\n', 'old.sql': 'SELECT 1;\nDROP TABLE legacy;\n', '--odd name.sql': 'SELECT 2;\n' })
  const harmless = await commit()
  assert.equal(harmless.code, 0, harmless.output)

  team.write({ 'old.sql': 'SELECT 1;\nDROP TABLE legacy;\n', 'new.sql': 'DROP TABLE orders;\n' })
  const output = await refusal()
  assert.match(output, SENTENCE)
  assert.match(output, /new\.sql:1:1/)
  assert.doesNotMatch(output, /old\.sql|SKILL/)

  fs.rmSync(path.join(team.cwd, 'gen/api.ts'))
  assert.match(await refusal(), /gen: It is generated\./)
}

test('pre-commit refuses what a commit brings, and with --all-files what was committed', async () => {
  const hooks = await Team.start({ '.pre-commit-hooks.yaml': fs.readFileSync(`${CHECKOUT}/.pre-commit-hooks.yaml`) })
  const repos = [{ repo: hooks.cwd, rev: await hooks.must('git rev-parse HEAD'), hooks: [{ id: 'dsh-check' }] }]
  const team = await Team.start({ '.pre-commit-config.yaml': JSON.stringify({ repos }) })
  team.searchPath.push(path.dirname(SIDECAR))
  await team.must('pre-commit install')
  await assertGuardsCommits(team)

  const all = await team.run('pre-commit run --all-files')
  assert.equal(all.code, 1, all.output)
  assert.match(all.output, /SKILL\.md[^]*old\.sql:2:1/)
  await team.must('pre-commit run --from-ref HEAD~ --to-ref HEAD')
  await team.must('git rm -qr old.sql .claude && git commit -qm Mend && pre-commit run --all-files')
})

test("a local hook of pre-commit's runs the devDependency, also when it is passed no files", async () => {
  const entry = 'node_modules/.bin/dsh-sidecar check --staged'
  const hook = { id: 'rules', name: 'rules', entry, language: 'system', always_run: true, pass_filenames: false }
  const config = JSON.stringify({ repos: [{ repo: 'local', hooks: [hook] }] })
  const team = await Team.start({ '.pre-commit-config.yaml': config })
  await addDevDependency(team)
  await team.must('pre-commit install')
  await assertGuardsCommits(team)
  const all = await team.run('pre-commit run --all-files')
  assert.deepEqual([all.code, SENTENCE.test(all.output)], [1, true], all.output)
})

test('lefthook runs the devDependency', async () => {
  const config = 'pre-commit:\n  commands:\n    rules:\n      run: node_modules/.bin/dsh-sidecar check --staged\n'
  const team = await Team.start({ 'lefthook.yml': config })
  await addDevDependency(team)
  await team.must('lefthook install')
  await assertGuardsCommits(team)
})

test('husky runs the devDependency', async () => {
  const team = await Team.start({ '.husky/pre-commit': 'dsh-sidecar check --staged\n' })
  await addDevDependency(team)
  await team.must('husky')
  await assertGuardsCommits(team)
})
