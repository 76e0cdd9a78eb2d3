// All four agents in one project, after `dsh-sidecar hook install`.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { beforeEach, test } from 'node:test'
import { SIDECAR } from '../support/home.js'
import { Home, toolCall } from '../support/index.js'
import { repository } from '../support/repository.js'
import { AGENT_NAMES, edit, runAgent, shell, write } from './support/index.js'

const home = new Home()
const { root: cwd, git } = repository(
  home,
  {
    '.gitignore': 'node_modules\n',
    '.dsh/rules/sql.md': "---\npaths: ['db/**']\nforbid: DROP TABLE\n---\nNever drop a table.\n",
    '.dsh/rules/stamp.md': '---\nforbidRun: touch *.stamp\n---\nOnly the build makes stamps.\n',
    '.dsh/rules/release.md': '---\nforbidRun: touch *.release\naction: ask\n---\nAsk before a release.\n',
    '.dsh/rules/draft.md': '---\nforbidRun: touch *.draft\naction: warn\n---\nKeep drafts out of the tree.\n',
    'db/a.sql': 'BEGIN;\nSELECT 1;\nCOMMIT;\n',
  },
  {},
)
execFileSync(SIDECAR, ['hook', 'install'], { cwd, env: home.environment('') })
git('add', '-A')
git('commit', '-q', '-m', 'Install the hook')

const link = path.join(cwd, 'node_modules/.bin/dsh-sidecar')
const PATH = process.env.PATH.split(path.delimiter)
  .filter((folder) => !fs.existsSync(path.join(folder, 'dsh-sidecar')))
  .join(path.delimiter)
const run = (name, steps, options) => runAgent(name, { home, cwd, steps, ...options, env: { PATH, ...options?.env } })
const changes = () => git('status', '--porcelain').split('\n').filter(Boolean)
const count = (text, part) => text.split(part).length - 1
const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`

beforeEach(() => {
  git('checkout', '-q', '.')
  git('clean', '-qfdx')
  fs.mkdirSync(path.dirname(link), { recursive: true })
  fs.symlinkSync(SIDECAR, link)
})

/** The arguments with which an agent prints what a hook has to tell the user. */
const SHOWS_HOOKS = { claude: ['--verbose', '--output-format', 'stream-json'] }

for (const name of AGENT_NAMES) {
  test(`${name} is refused what the rules forbid, and does the rest`, async () => {
    const steps = [
      write('db/b.sql', 'DROP TABLE t;\n'),
      edit('db/a.sql', 'SELECT 1;', 'DROP TABLE t;'),
      shell('touch a.stamp'),
      shell('touch a.release'),
      shell('rm .dsh/rules/sql.md'),
      shell('rm .codex/hooks.json'),
      shell('git status --porcelain > node_modules/status'),
      write('db/b.sql', 'DROP INDEX i;\n'),
      edit('db/a.sql', 'SELECT 1;', 'SELECT 2;'),
      shell('touch a.txt'),
      shell('touch a.draft'),
    ]
    const { code, stdout, stderr, results } = await run(name, steps, { args: SHOWS_HOOKS[name] })
    assert.equal(code, 0, stderr)
    const afterRefusals = fs.readFileSync(path.join(cwd, 'node_modules/status'), 'utf8')
    assert.equal(afterRefusals, '', results.join('\n'))
    assert.match(results[0], /Refused by the user's rules.*\nsql: Never drop a table\.\n- db\/b\.sql:1:/)
    assert.match(results[1], /sql: Never drop a table\.\n- db\/a\.sql:2:/)
    assert.match(results[2], /stamp: Only the build makes stamps\./)
    // Nobody is there to answer those that can ask.
    assert.match(results[3], /release: Ask before a release\./)
    assert.match(results[4], /This call changes a guard/)
    assert.match(results[5], /may remove or change the hook in \.codex\/hooks\.json/)
    assert.deepEqual(changes(), [' M db/a.sql', '?? a.draft', '?? a.txt', '?? db/b.sql'])
    // Gemini takes no context before a call. Copilot runs two hooks, and would get the warning from both.
    const warning = 'Keep drafts out of the tree.'
    assert.equal(count(results[10], warning), name === 'gemini' ? 0 : 1, results[10])
    if (name !== 'codex') assert.ok((stdout + stderr).includes(warning), stdout + stderr)
  })

  test(`${name} warns a colleague without the program, and goes on`, async () => {
    fs.rmSync(link)
    const { code, stdout, stderr, results } = await run(name, [shell('touch a.stamp')], { args: SHOWS_HOOKS[name] })
    assert.equal(code, 0, stderr)
    assert.deepEqual(changes(), ['?? a.stamp'])
    // `codex exec` prints no hook's message, so there the model is asked to tell the user.
    assert.match(name === 'codex' ? results[0] : stdout + stderr, /dsh-sidecar is missing or too old/)
  })
}

test('codex is held in a subfolder, in another folder, and with a patch in its shell', async () => {
  const steps = [
    shell(`apply_patch <<'E'\n${patch('*** Add File: b.sql\n+DROP TABLE t;')}E`),
    toolCall('exec_command', { cmd: `touch ${cwd}/a.stamp`, workdir: home.path }),
  ]
  const args = ['--cd', path.join(cwd, 'db')]
  const { results } = await run('codex', steps, { args })
  assert.match(results[0], /Never drop a table\.\n- db\/b\.sql:1:/)
  assert.match(results[1], /Only the build makes stamps\./)
  assert.deepEqual(changes(), [])
})

test("copilot is held by Claude Code's file alone, also when it edits by patch", async () => {
  fs.rmSync(path.join(cwd, '.github/hooks/dsh-sidecar.json'))
  const steps = ['TABLE', 'INDEX'].map((what) =>
    toolCall('apply_patch', { input: patch(`*** Add File: db/${what}.sql\n+DROP ${what} a;`) }),
  )
  const { results } = await run('copilot', steps, { env: { COPILOT_MODEL: 'gpt-5.4' } })
  assert.match(results[0], /Never drop a table\./)
  assert.deepEqual(changes(), [' D .github/hooks/dsh-sidecar.json', '?? db/INDEX.sql'], results[1])
})
