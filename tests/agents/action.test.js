// action.yml: its own scripts, run with the variables and the shallow clone that a GitHub job has.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import { createRequire } from 'node:module'
import path from 'node:path'
import { before, test } from 'node:test'
import { HOOK_MODULES } from '../../scripts/setup/commit-hooks.mjs'
import { findOnPath } from '../../scripts/setup/index.mjs'
import { CHECKOUT, SIDECAR } from '../support/index.js'
import { SENTENCE, Team, makeTarball } from './support/team.js'

const TEXT = fs.readFileSync(path.join(CHECKOUT, 'action.yml'), 'utf8')
const YAML = createRequire(HOOK_MODULES + path.sep)('yaml')
const ACTION = YAML.parse(TEXT)
const NO_COMMIT = '0'.repeat(40)

/** A branch `work` with a violation and a later commit, and a `main` that has moved on. */
async function teamWithBranch() {
  const team = await Team.start()
  await team.must(`git switch -qc work; echo 'DROP TABLE orders;' > new.sql; git add -A; git commit -qm Drop
    git commit -q --allow-empty -m More; git switch -q main; echo 1 > gen/api.ts; git commit -qam Generate
    git switch -q --detach; git merge -q --no-edit work; git update-ref refs/pull/1/merge HEAD`)
  return team
}

/** `github` has the context's values by their paths, such as `event.before`. */
async function runAction(team, ref, { inputs = {}, github = {}, variables } = {}) {
  const cwd = team.home.project()
  const checkOut = 'git remote add origin "$URL"; git fetch -q --depth=1 origin "$REF"; git checkout -q FETCH_HEAD'
  await team.must(checkOut, { cwd, env: { URL: `file://${team.cwd}`, REF: ref } })
  const temporary = team.home.project({ path: '' }, { git: false })
  const runner = {
    GITHUB_PATH: path.join(temporary, 'path'),
    GITHUB_REF_NAME: ref,
    RUNNER_TEMP: temporary,
    RUNNER_OS: 'Linux',
    RUNNER_ARCH: process.arch.toUpperCase(),
    ...variables,
  }
  const context = { 'event.repository.default_branch': 'main', ...github }
  function valueOf(expression) {
    const [, scope, name] = /(inputs|github)\.([\w.-]+)/.exec(expression)
    return scope === 'inputs' ? (inputs[name] ?? ACTION.inputs[name].default) : context[name]
  }
  let result
  for (const step of ACTION.runs.steps) {
    const own = Object.entries(step.env).map(([name, text]) => [name, text.split('||').map(valueOf).find(Boolean)])
    const PATH = [fs.readFileSync(runner.GITHUB_PATH, 'utf8').trim(), ...team.searchPath].filter(Boolean).join(':')
    result = await team.run(step.run, { cwd, env: { ...runner, ...Object.fromEntries(own), PATH } })
    if (result.code) break
  }
  return { ...result, cwd, annotated: [...result.output.matchAll(/^::error file=([^,]+)/gm)].map(([, file]) => file) }
}

let tarball
before(() => {
  tarball = makeTarball()
})

test('it judges what a pull request or a push brings', async () => {
  const team = await teamWithBranch()
  team.searchPath.push(path.dirname(SIDECAR))
  const pull = await runAction(team, 'refs/pull/1/merge', { variables: { GITHUB_BASE_REF: 'main' } })
  assert.deepEqual([pull.code, pull.annotated], [1, ['new.sql']], pull.output)
  assert.match(pull.output, SENTENCE)

  for (const [ref, earlier, annotated] of [
    ['work', await team.must('git rev-parse work~'), []],
    ['work', await team.must('git rev-parse work~2'), ['new.sql']],
    ['work', NO_COMMIT, ['new.sql']],
    ['main', NO_COMMIT, ['.claude/skills/broken/SKILL.md', 'old.sql']],
    ['main', undefined, ['.claude/skills/broken/SKILL.md']],
  ]) {
    const push = await runAction(team, ref, { github: { 'event.before': earlier } })
    assert.deepEqual([push.code, push.annotated], [Math.min(annotated.length, 1), annotated], push.output)
  }
})

test('its inputs become flags, and stay text', async () => {
  const team = await teamWithBranch()
  team.searchPath.push(path.dirname(SIDECAR))
  const inputs = { since: 'origin/main', allow: 'gen, sql\n', strict: 'true', verify: 'true', 'max-tokens': '500' }
  const allowed = await runAction(team, 'work', { inputs })
  assert.deepEqual([allowed.code, /0 verify commands/.test(allowed.output)], [0, true], allowed.output)

  assert.ok(ACTION.runs.steps.every((step) => !step.run.includes('${{')))
  for (const name of Object.keys(ACTION.inputs).filter((input) => input !== 'working-directory')) {
    const { code, cwd, output } = await runAction(team, 'work', { inputs: { [name]: '"; touch ran; "$(touch ran)' } })
    assert.deepEqual([code > 0, fs.existsSync(path.join(cwd, 'ran'))], [true, false], `${name}: ${output}`)
  }
})

test('it takes the sidecar from a tarball, or from its own release', async (t) => {
  const release = '/o/r/releases/download/v1.2.3/dsh-prompt-file-injector-1.2.3.tgz'
  const server = http.createServer((request, response) =>
    request.url === release ? fs.createReadStream(tarball).pipe(response) : response.writeHead(404).end(),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close())
  const GITHUB_SERVER_URL = `http://127.0.0.1:${server.address().port}`
  const team = await teamWithBranch()
  const variables = { GITHUB_SERVER_URL, GITHUB_BASE_REF: 'main' }
  for (const source of [
    { inputs: { tarball } },
    { inputs: { tarball: GITHUB_SERVER_URL + release } },
    { github: { action_repository: 'o/r', action_ref: 'v1.2.3' } },
  ]) {
    const { annotated, output } = await runAction(team, 'work', { ...source, variables })
    assert.deepEqual(annotated, ['new.sql'], output)
  }
})

const actionlint = findOnPath('actionlint')
test('actionlint accepts it', { skip: !actionlint && 'actionlint is not on PATH' }, async () => {
  // actionlint reads only the outline of an action, so its steps also stand in a workflow.
  const inputs = Object.fromEntries(Object.keys(ACTION.inputs).map((name) => [name, { type: 'string' }]))
  const use = { uses: './', with: Object.fromEntries(Object.keys(inputs).map((name) => [name, 'x'])) }
  const job = { 'runs-on': 'ubuntu-24.04', steps: [use, ...ACTION.runs.steps] }
  const workflow = YAML.stringify({ on: { workflow_call: { inputs } }, jobs: { job } })
  const team = await Team.start({ 'action.yml': TEXT, '.github/workflows/use.yml': workflow })
  team.searchPath.push(path.dirname(actionlint))
  await team.must('actionlint')
})
