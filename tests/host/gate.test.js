// One gate for every call: the same ruling by every route, and one question whichever row started first.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, beforeEach, test } from 'node:test'
import {
  DROP,
  FILES,
  FORBID,
  RULE,
  answerQuestions,
  bash,
  exists,
  read,
  rule,
  runCode,
  write,
} from '../support/guards.js'
import { TERMINALS, answering, startHooksHost } from '../support/hooks.js'
import { SIDECAR, toolCall, waitFor } from '../support/index.js'
import { seededRandom } from '../support/random.js'
import { repository } from '../support/repository.js'

/** dsh's PowerShell tool, which here hands its text to bash. The tests' scripts mean the same in both shells. */
const POWERSHELL = { id: 'test-tool-pwsh', name: '@deepseek-ai/dsh-tool-pwsh' }
const PROJECT = {
  ...FILES,
  '.dsh/rules/vendor.md': '---\nfiles: [vendor/**]\nreadOnly: true\n---\nLeave it.\n',
  '.dsh/rules/tags.md': "---\nalwaysApply: false\nforbidCommands: '^git tag.* -d'\n---\nKeep tags.\n",
  '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Read(vault/**)', 'Bash(git push *)'] } }),
  '.claude/commands/.keep': '',
  '.gitignore': 'inside\n.claude/commands/*.md\n',
  'vendor/a': 'A\n',
  'vault/k': 'SWORDFISH\n',
  notes: 'N\n',
}

let host
before(async () => {
  const config = { 'prompt-file-injector': { holdWrites: false } }
  host = await startHooksHost({ config, patch: [{ insert: [TERMINALS, POWERSHELL] }] })
})
beforeEach(async () => {
  host.setHooks({})
  await host.answerWith(false)
  await host.takeAsked()
})
after(() => host?.stop())

function project(files = PROJECT) {
  const made = repository(host.home, files, {})
  host.choose(made.root, 'use')
  return made
}
const open = (cwd, options) => host.session({ cwd, permission: 'danger-full-access', ...options })
const texts = (requests) => requests.at(-1).toolResults.map(({ text }) => text)
/** The name of the rule or hook that refused. */
const rulingIn = (text) => /\(rule .*?([\w.]+)\)|Denied by a (hook)/.exec(text)?.slice(1).find(Boolean) ?? 'runs'

/** Each gives the texts that came back for the actions, which are to run in `folder`. */
const ROUTES = {
  async 'file tool'(root, folder, actions) {
    const calls = actions.map(({ script, tool }) => tool?.(folder) ?? bash(script, { workdir: folder }))
    return texts(await (await open(root)).send('go', calls))
  },
  async bash(root, folder, actions) {
    return texts(
      await (
        await open(root)
      ).send(
        'go',
        actions.map(({ script }) => bash(`cd ${folder} && ${script}`)),
      ),
    )
  },
  async pwsh(root, folder, actions) {
    const calls = actions.map(({ script }) =>
      toolCall('pwsh', { command: script, workdir: folder, description: 'run' }),
    )
    return texts(await (await open(root)).send('go', calls))
  },
  async terminal(root, folder, actions) {
    const send = (text) => (request) => {
      const [sessionId] = /pty-\d+/.exec(request.toolResults[0].text)
      return toolCall('terminal_send', { sessionId, text })
    }
    const calls = [
      toolCall('terminal_open', { type: 'shell', cwd: folder }),
      ...actions.map(({ script }) => send(script)),
    ]
    return texts(await (await open(root)).send('go', calls)).slice(1)
  },
  async 'persistent shell'(root, folder, actions) {
    const calls = [`cd ${folder}`, ...actions.map(({ script }) => script)].map((command) =>
      toolCall('bash', { command }),
    )
    return texts(await (await open(root, { preset: 'minimal' })).send('go', calls)).slice(1)
  },
  async run_code(root, folder, actions) {
    const call = ({ script: command }) =>
      runCode(`await tools.bash(${JSON.stringify({ command, workdir: folder, description: 'run' })})`)
    return texts(await (await open(root, { preset: 'ptc' })).send('go', actions.map(call)))
  },
  async subagent(root, folder, actions) {
    const [parent, prompt] = [await open(root), `The task in ${folder}.`]
    const isChild = (request) => request.sessionId !== parent.id && request.text.includes(prompt)
    host.model.script(
      isChild,
      actions.map(({ script }) => bash(script)),
    )
    await parent.send('go', [toolCall('subagent', { description: 'task', prompt, cwd: folder })])
    const steps = () => host.model.steps().filter(isChild)
    return texts(await waitFor(() => steps().length > actions.length && steps()))
  },
  async insert(root, folder, actions) {
    const file = (index) => path.join(root, `.claude/commands/c${index}.md`)
    for (const [index, { script }] of actions.entries())
      fs.writeFileSync(file(index), `Look: !\`cd ${folder} && ${script}\`\n`)
    host.choose(root, 'trust')
    const [session, answers] = [await open(root), []]
    for (const index of actions.keys()) {
      const { text, requests } = await session.command(`/c${index}`)
      answers.push(`${text} ${requests[0]?.text}`)
    }
    return answers
  },
}

test('the same action gets the same ruling by every route, in the main checkout and in a worktree', async () => {
  const { seed, below, pick } = seededRandom(25)
  const writing = (ruling, file, text) => ({
    ruling,
    script: `echo '${text}' > ${file}`,
    tool: (folder) => write(path.join(folder, file), text),
  })
  const reading = (ruling, file) => ({ ruling, script: `cat ${file}`, tool: (folder) => read(path.join(folder, file)) })
  const mistakes = [
    () => writing('sql.md', `db/${below(100)}.sql`, DROP),
    () => writing('vendor.md', `vendor/${below(100)}`, 'B'),
    () => reading('settings.json', pick(['vault/k', 'db/../vault/k'])),
    () => ({ ruling: 'settings.json', script: pick(['git push nowhere', 'git -C . push nowhere']) }),
    () => ({ ruling: 'tags.md', script: 'git tag -d absent' }),
    () => ({ ruling: 'hook', script: 'echo hooked' }),
  ]
  const twins = [
    () => writing('runs', `db/new${below(1e6)}.sql`, 'DROP INDEX i;'),
    () => reading('runs', 'notes'),
    () => ({ ruling: 'runs', script: pick(['git tag', 'echo git push', 'ls vault']) }),
  ]
  host.setHooks({ PreToolUse: { matcher: 'Bash', if: 'Bash(echo hooked)', command: 'echo No >&2; exit 2' } })
  for (const [route, run] of Object.entries(ROUTES)) {
    const { root, git } = project()
    const worktree = pick([path.join(root, 'inside'), `${root}-beside`])
    git('worktree', 'add', '-q', worktree)
    for (const folder of [root, worktree]) {
      const actions = [...mistakes, pick(twins)].map((make) => make())
      const answers = await run(root, folder, actions)
      assert.deepEqual(
        answers.map(rulingIn),
        actions.map(({ ruling }) => ruling),
        `seed ${seed}, ${route} in ${folder}:\n${answers.join('\n')}`,
      )
      assert.ok(!answers.join().includes('SWORDFISH'))
      assert.doesNotMatch(git('-C', folder, 'status', '--porcelain'), /vendor|db\/\d/)
    }
  }
})

test('a persistent shell is followed from call to call, until it starts anew', async () => {
  const session = await open(project().root, { preset: 'minimal' })
  const scripts = ['cd vault', 'cat k', 'cd absent', 'cat k', 'exit', 'cat k', 'cat vault/k']
  const results = texts(
    await session.send(
      'go',
      scripts.map((command) => toolCall('bash', { command })),
    ),
  )
  assert.deepEqual(
    results.map((text) => rulingIn(text) !== 'runs'),
    [false, true, false, true, false, false, true],
  )
})

test('a guard, a hook and a failed hook put one question with every reason, whichever row started first', async () => {
  const ask = answering({ permissionDecision: 'ask', permissionDecisionReason: 'The hook wonders.' })
  host.setHooks({ PreToolUse: [ask, 'exit 127'] })
  const rows = ['prompt-file-injector', 'extension-manager']
  for (const order of [rows, rows.toReversed()]) {
    for (const row of rows) await host.setRowEnabled(row, false)
    for (const row of order) await host.setRowEnabled(row, true)
    await waitFor(() => host.call('hooks/recent').catch(() => undefined))
    for (const permission of ['danger-full-access', 'workspace-write']) {
      const session = await open(project({ ...FILES, [RULE]: rule(`${FORBID}\naction: ask`) }).root, { permission })
      const [result] = texts(await session.send('go', [bash(`echo '${DROP}' > db/b.sql; rm ${RULE}`)]))
      const asked = await host.takeAsked()
      assert.equal(asked.length, 1)
      for (const text of [asked[0], result])
        assert.match(text, /A rule asks.*guard is weakened.*The hook wonders.*exit 127/s)
      assert.ok(exists(session, RULE))
    }
  }
})

test("a rule's question is still put when the hooks' verdict is lost", async () => {
  host.setHooks({ PreToolUse: 'true' })
  const session = await open(project().root)
  const shim = path.join(host.home.dshHome, 'profiles/web/node_modules/dsh-prompt-file-injector/shim/sidecar/index.js')
  const loseVerdicts = async (ctx, [file, isLost]) => {
    const sidecar = (await import(file)).useSidecar(ctx)
    const call = Object.getPrototypeOf(sidecar).call.bind(sidecar)
    sidecar.call = (name, ...rest) =>
      isLost && name === 'gate/decide' ? Promise.reject(new Error('Lost.')) : call(name, ...rest)
  }
  await host.run(loseVerdicts, [shim, true])
  await host.answerWith(true)
  await session.send('go', [bash('touch made'), bash('touch more'), bash(`rm ${RULE}`)])
  await host.run(loseVerdicts, [shim, false])
  const asked = await host.takeAsked()
  assert.deepEqual(
    asked.map((text) => [/Lost\./.test(text), /guard is weakened/.test(text)]),
    [
      [true, false],
      [false, true],
    ],
  )
})

test("a hook may answer for another hook's question, and never for a rule's", async () => {
  const ask = answering({ permissionDecision: 'ask', permissionDecisionReason: 'The hook wonders.' })
  host.setHooks({ PreToolUse: ask, PermissionRequest: answering({ decision: { behavior: 'allow' } }) })
  const session = await open(project().root, { permission: 'workspace-write' })
  await session.send('go', [bash('touch made'), bash(`rm ${RULE}`)])
  assert.deepEqual([exists(session, 'made'), exists(session, RULE), (await host.takeAsked()).length], [true, true, 1])
})

test("a call that a hook refuses does not spend the user's leave", async () => {
  host.setHooks({ PreToolUse: 'if grep -q hooked; then echo No >&2; exit 2; fi' })
  const session = await open(project().root)
  await session.command('/rule allow sql')
  const drop = (name) => bash(`echo '${DROP}' > db/${name}.sql`)
  const requests = await session.send('go', [drop('hooked'), drop('b'), drop('c')])
  assert.deepEqual(texts(requests).map(rulingIn), ['hook', 'runs', 'sql.md'])
})

test('what the user types into the question reaches the model', async () => {
  const session = await open(project({ ...FILES, [RULE]: rule(`${FORBID}\naction: ask`) }).root)
  await answerQuestions(session, 'Call it t_old instead.')
  const requests = await session.send('go', [
    write('db/b.sql', DROP),
    bash(`echo ';t ELBAT PORD' | rev > db/c.sql`),
    bash('rm db/c.sql'),
  ])
  assert.match(texts(requests)[0], /The user rejected the call\. The user replied: Call it t_old instead\./)
  assert.match(requests[2].newTexts.join(), /db\/c\.sql:1.*The user replied: Call it t_old instead\./s)
})

test("a new rule's backtest finds the calls that it would have refused in dsh's own logs", async () => {
  const { root } = project({ 'db/a.sql': `${DROP}\nSELECT 1;\n`, 'vendor/a': 'A\n' })
  const session = await open(root)
  await session.send('go', [
    read('db/a.sql'),
    write('db/a.sql', `${DROP}\nSELECT 2;\n`),
    toolCall('edit', { file_path: 'db/a.sql', old_string: 'SELECT 2;', new_string: 'DROP TABLE u;' }),
    write('db/b.sql', 'DROP INDEX i;'),
    bash(`echo '${DROP}' >> db/b.sql; git tag -l`),
    bash('git tag -d none; cat vendor/a'),
    bash('rm vendor/a'),
  ])
  session.write(PROJECT)
  const backtest = () =>
    JSON.parse(execFileSync(SIDECAR, ['rule', 'backtest', '--json'], { cwd: root, env: host.home.environment('') }))
  const { rules } = await waitFor(() => Array.of(backtest()).find((found) => found.rules[0].sessions.checked === 7))
  assert.deepEqual(Object.fromEntries(rules.map(({ name, sessions }) => [name, sessions.refused])), {
    sql: 2,
    tags: 1,
    vendor: 1,
  })
  assert.deepEqual(rules[0].sessions.examples[0], { at: session.id, text: 'db/a.sql: it wrote `DROP TABLE u;`' })
})

test('with one row off, the other keeps its part in the gate', async () => {
  host.setHooks({ PreToolUse: { if: 'Bash(echo hooked)', command: 'exit 2' } })
  for (const [row, rulings] of [
    ['prompt-file-injector', ['runs', 'hook']],
    ['extension-manager', ['settings.json', 'runs']],
  ]) {
    await host.setRowEnabled(row, false)
    const session = await open(project().root)
    assert.deepEqual(
      texts(await session.send('go', [bash('git push nowhere'), bash('echo hooked')])).map(rulingIn),
      rulings,
    )
    await host.setRowEnabled(row, true)
  }
})

test('added recipes refuse their mistakes, and let correct work run', async () => {
  const { root, git, subjects } = project({
    'pnpm-lock.yaml': 'one: 1\n\n\n\ntwo: 1\n',
    'migrations/001_start.sql': 'SELECT 1;\n',
    'src/app.js': 'run()\n',
    // Stands in for the package manager, which would need a registry.
    'bin/pnpm': '#!/bin/sh\nsed -i.old "s/one: 1/one: 2/" pnpm-lock.yaml && rm pnpm-lock.yaml.old\n',
  })
  fs.chmodSync(path.join(root, 'bin/pnpm'), 0o755)
  git('branch', '-M', 'main')
  const token = `ghp_${'a1B2'.repeat(9)}`
  const mistakes = {
    'git-safety': bash('git checkout -- .'),
    'protected-branch': bash('git commit -am Early'),
    'package-manager': write('pnpm-lock.yaml', 'one: 9\n'),
    migrations: bash('rm migrations/001_start.sql'),
    secrets: write('src/token.js', `export default '${token}'\n`),
    // dsh-allow tests: the mistake that the recipe is to refuse
    'focused-tests': write('src/app.test.js', "it.only('runs', () => {})\n"),
    'debug-output': write('src/log.js', 'console.log(user)\n'),
  }
  for (const recipe of Object.keys(mistakes)) {
    execFileSync(SIDECAR, ['rule', 'add', recipe, '--cwd', root], { env: host.home.environment('') })
  }
  git('add', '-A')
  git('commit', '-qm', 'Add rules')
  git('switch', '-qc', 'upgrade')
  fs.writeFileSync(path.join(root, 'pnpm-lock.yaml'), 'one: 1\n\n\n\ntwo: 2\n')
  git('commit', '-qam', 'Upgrade')
  git('switch', '-q', 'main')
  fs.appendFileSync(path.join(root, 'src/app.js'), 'mine()\n')

  const session = await open(root)
  const refused = await session.send('go', Object.values(mistakes))
  assert.doesNotMatch(JSON.stringify(refused[0]), /Do not discard work/)
  assert.match(refused[1].newTexts.join(), /To set changes aside/)
  assert.deepEqual(
    texts(refused).map((text) => /^(?:Error: )?Refused.*?\(rule .*?([\w-]+)\.md\)/s.exec(text)?.[1]),
    Object.keys(mistakes),
  )
  assert.ok(!texts(refused).join().includes(token))
  assert.equal(git('status', '--short'), ' M src/app.js\n')

  const twins = [
    bash('git clean -n && git restore --staged .'),
    bash('bin/pnpm install'),
    write('migrations/002_next.sql', 'SELECT 2;\n'),
    write('src/token.js', 'export default process.env.GITHUB_TOKEN\n'),
    write('src/app.test.js', "it('fits', () => console.log(model.fit('linear')))\n"),
    write('src/log.js', "// console.log(user)\nexport default 'console.log(user)'\n"),
    bash('git switch -c work && git add -A && git commit -m "No --no-verify"'),
    bash('git merge --no-edit upgrade'),
  ]
  const ran = await session.send('go on', twins)
  assert.doesNotMatch(ran.flatMap(({ newTexts }) => newTexts).join(), /pfi-guard/)
  assert.deepEqual([ran.length, await host.takeAsked()], [twins.length + 1, []])
  assert.ok(subjects().includes('No --no-verify'))
  assert.equal(fs.readFileSync(path.join(root, 'pnpm-lock.yaml'), 'utf8'), 'one: 2\n\n\n\ntwo: 2\n')
  assert.equal(git('ls-files', 'src', 'migrations').trim().split('\n').length, 6)
})
