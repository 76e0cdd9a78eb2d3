// forbidRun, except, changedBy and requires: each catches its mistake and lets the harmless twin through.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { answerQuestions, bash, contentOf, exists, news, python, read, write } from '../support/guards.js'
import { Home, SIDECAR, startHost } from '../support/index.js'
import { repository } from '../support/repository.js'

let host, recording
before(async () => {
  const env = {}
  const home = new Home({ config: { 'prompt-file-injector': { projectRules: true, holdWrites: false } }, env })
  recording = env.DSH_SIDECAR_RECORD = path.join(home.root, 'calls.jsonl')
  host = await startHost({ home })
})
after(() => host?.stop())

async function open(keys, files = {}) {
  const project = repository(host.home, { '.dsh/rules/team.md': `---\n${keys}\n---\nFollow the team.\n`, ...files }, {})
  const session = await host.session({ cwd: project.root, permission: 'danger-full-access' })
  return { ...project, session, asked: await answerQuestions(session, 1) }
}

/** The result of each call. The turn must end when the model first says so. */
async function run(session, calls) {
  const requests = await session.send('go', [...calls, 'Done.'])
  assert.equal(requests.length, calls.length + 1)
  return requests.at(-1).toolResults.slice(-calls.length)
}

const errors = (results) => results.map(({ isError }) => Boolean(isError))

test('forbidRun refuses a flag in a group, and runs a commit whose message names the flag', async () => {
  const { session, subjects } = await open("forbidRun: ['git commit --no-verify|-n']")
  const results = await run(session, [
    bash("env A=1 git -C . commit --allow-empty -nm 'Skip the hooks'"),
    bash('git commit --allow-empty -m --no-verify'),
  ])
  assert.deepEqual(errors(results), [true, false])
  assert.match(results[0].text, /team: Follow the team\.\n.*forbidden pattern `git commit --no-verify\|-n`/)
  assert.deepEqual(subjects(), ['Start', '--no-verify'])
})

test('except lets a dry run and one version through, and nothing else', async () => {
  const { session } = await open("forbidRun: git clean\nforbid: zod\nexcept: ['^git clean -[a-z]*n', 'zod 3$']")
  const results = await run(session, [
    write('a.txt', 'zod 3\n'),
    write('b.txt', 'zod 3\nzod 4\n'),
    bash('git clean -fn'),
    bash('git clean -fn && git clean -f'),
  ])
  assert.deepEqual(errors(results), [false, true, false, true])
  assert.match(results[1].text, /b\.txt:2: the line `zod 4`/)
  assert.match(results[2].text, /Would remove a\.txt/)
  assert.deepEqual([exists(session, 'a.txt'), exists(session, 'b.txt')], [true, false])
})

test('changedBy lets npm write its lock file, refuses a hand edit, and asks about another program', async () => {
  const { session, asked } = await open("files: [package-lock.json]\nreadOnly: true\nchangedBy: ['npm install|i']", {
    'package.json': '{ "name": "shop" }\n',
    'package-lock.json': '{}\n',
    'cart/package.json': '{ "name": "cart", "version": "1.0.0" }\n',
  })
  const results = await run(session, [
    bash('npm i ./cart --offline --package-lock-only --no-audit --no-fund --no-update-notifier'),
    write('package-lock.json', '{}'),
    bash("echo '{}' > package-lock.json"),
  ])
  assert.deepEqual(errors(results), [false, true, true])
  assert.match(results[1].text, /package-lock\.json: the file may be changed only by `npm install\|i`/)
  assert.match(contentOf(session, 'package-lock.json'), /node_modules\/cart/)
  assert.deepEqual(await asked(), [])

  await run(session, [python('package-lock.json', ' ')])
  assert.match((await asked()).join(), /Keep them\?[^]*package-lock\.json/)
})

test("requires holds up a commit and the turn's end until the migration is there, but not for the user's change", async () => {
  const { session, subjects, git } = await open('files: [schema.sql]\nrequires: migrations/*.sql', {
    'schema.sql': 'a\n',
  })
  const commit = bash('git add -A && git commit -qm Widen')
  const lack = /schema\.sql: changing it requires a change of a file that matches `migrations\/\*\.sql`/
  const requests = await session.send('go', [
    read('schema.sql'),
    write('schema.sql', 'b\n'),
    commit,
    'Done.',
    write('migrations/2.sql', 'b\n'),
    bash('git config alias.ci commit'),
    bash('git ci -qam Widen'),
    commit,
    'Done.',
  ])
  assert.equal(requests.length, 9)
  assert.deepEqual(errors(requests[8].toolResults), [false, false, true, false, false, true, false])
  assert.match(requests[7].toolResults.at(-1).text, /If it is made, stage it/)
  assert.match(requests[3].toolResults.at(-1).text, lack)
  assert.match(news(requests[4]), lack)
  assert.deepEqual(subjects(), ['Start', 'Widen'])
  assert.equal(git('show', '--name-only', '--format='), 'migrations/2.sql\nschema.sql\n')

  fs.writeFileSync(path.join(session.cwd, 'schema.sql'), 'mine\n')
  assert.deepEqual(errors(await run(session, [python('notes', 'x')])), [false])
})

test('the recording of these chats replays the same, although their files have changed since', async () => {
  await host.stop()
  assert.match(fs.readFileSync(recording, 'utf8'), /changes in .*alias ci in /s)
  const replay = spawnSync(SIDECAR, ['replay', recording], {
    env: host.home.environment(''),
    encoding: 'utf8',
  })
  assert.equal(replay.status, 0, replay.stdout + replay.stderr)
  assert.match(replay.stdout, /Calls replayed: \d\d+\. Answers that differ: 0/)
})
