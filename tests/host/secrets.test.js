// Secrets are planted in every place that the plugin reads. None may be in a request, whose body holds dsh's log too.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, test } from 'node:test'
import { writeFiles } from '../support/home.js'
import { answering, bash, hooksJson, noticesWith, startHooksHost } from '../support/hooks.js'
import { toolCall, waitFor } from '../support/index.js'
import { CARELESS_SERVER, STDIO_SERVER, startHttpServer } from '../support/mcp-server.js'
import { seededRandom } from '../support/random.js'
import { repository } from '../support/repository.js'

const random = seededRandom(7)
const CHARACTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789']
const SLASH_COMMANDS = ['/project', '/injected', '/hooks', '/mcp', '/commands', '/env']
/** Each secret's place, by its start: a text that was cut short must not show that either. */
const planted = new Map()

function secret(place, length = 24) {
  const text = `${random.below(10)}${Array.from({ length }, () => random.pick(CHARACTERS)).join('')}`
  planted.set(text.slice(0, 8), place)
  return text
}
const token = (place) => `ghp_${secret(place, 35)}`

/** Every way in which a command line holds a secret. */
const SPELLINGS = [
  (place) => `--api-key ${secret(place)}`,
  (place) => `--password='${secret(place)}'`,
  (place) => `'https://h.invalid/x?api_key=${secret(place)}&a=1'`,
  (place) => `https://me:${secret(place)}@h.invalid/`,
  (place) => `--header Authorization:Bearer ${secret(place)}`,
  (place) => `-H 'Authorization: Bearer ${secret(place)}'`,
  (place) => `DB_PASSWORD=${secret(place)}`,
  (place) => `-k ${secret(place)}`,
  (place) => `https://h.invalid/bot/v2/hook/${secret(place)}`,
  // A hook's label ends in the middle of this one.
  (place) => `${'word '.repeat(11)}${token(place)}`,
]
const everySpelling = (place) => SPELLINGS.map((spell) => spell(place))
const someSpelling = (place) => random.pick(SPELLINGS)(place)

let host, remote
before(async () => {
  host = await startHooksHost({ config: { 'prompt-file-injector': { projectRules: true } } })
  remote = await startHttpServer({ token: 'another' })
})
after(async () => {
  await host?.stop()
  await remote?.kill()
})

const open = (files, pending = {}) =>
  host.session({ cwd: repository(host.home, files, pending).root, permission: 'danger-full-access' })
const writeHome = (files) => writeFiles(host.home.path, files)

async function runSlashCommands(session) {
  for (const line of SLASH_COMMANDS) await session.command(line)
}

/** `witnesses` show that the planted places were read, and that the log was uploaded. */
async function assertNothingLeft(session, witnesses) {
  await session.send('one more turn, to upload the rest of the log')
  const uploaded = JSON.stringify(session.requests.map(({ body }) => body.dsh_session_log))
  const sent = JSON.stringify(session.requests.map(({ body }) => body))
  const leaks = [...planted].flatMap(([start, place]) => {
    const at = sent.indexOf(start)
    return at < 0 ? [] : [`${place}: …${sent.slice(at - 160, at + 40)}…`]
  })
  assert.deepEqual(leaks, [], `seed ${random.seed}`)
  for (const witness of witnesses) assert.ok(uploaded.includes(witness), `the log lacks "${witness}"`)
}

test('the commands of hooks, and what a hook prints when it fails or refuses', async (t) => {
  t.after(() => host.setHooks({}))
  const failing = (place) => everySpelling(place).map((words) => `false ${words}`)
  host.setHooks({
    UserPromptSubmit: [
      ...failing('a personal hook'),
      answering({ additionalContext: 'Log in with PASSWORD=on-purpose' }),
    ],
    PreToolUse: [
      { matcher: 'Write', command: `no-such-guard ${someSpelling('a guard that cannot start')}` },
      { matcher: 'Glob', command: 'cat complaint >&2; exit 2' },
    ],
    PostToolUse: [{ command: 'false', args: ['--token', secret('the args of a hook')] }, 'cat complaint >&2; exit 1'],
  })
  const files = (place) => ({
    '.claude/settings.json': hooksJson({ Stop: failing(place) }),
    '.claude/commands/deploy.md': `Deployed: !\`true ${someSpelling('a shell insert')}\``,
    complaint: `found ${token('the stderr of a hook')}`,
  })
  const session = await open(files('a project’s hook'))
  await session.send('before any choice')
  for (const line of ['/project', '/project use', '/project trust']) await session.command(line)
  const calls = [bash('true'), toolCall('glob', { pattern: '*' }), toolCall('write', { file_path: 'a', content: '' })]
  const [first] = await session.send('go', calls)
  assert.match(first.text, /PASSWORD=on-purpose/, 'what a hook tells the model on purpose stays as it is')
  await waitFor(async () => (await noticesWith(session, 'false --api-key')).length > 0)
  await runSlashCommands(session)

  session.write(files('a project’s changed hook'))
  await session.send('after the change')
  await runSlashCommands(session)
  await assertNothingLeft(session, ['--api-key [redacted]', 'changed since you trusted', 'found [redacted]'])
  assert.doesNotMatch((await host.takeAsked()).join(), new RegExp([...planted.keys()].join('|')))
})

test('the arguments, URLs, variables and headers of MCP servers', async (t) => {
  const servers = (place) => ({
    [`${place}-careless`]: {
      ...CARELESS_SERVER,
      env: { API_TOKEN: secret(`${place} env`), DATABASE_URL: `postgres://app:${secret(`${place} env URL`)}@db/x` },
    },
    [`${place}-args`]: {
      ...STDIO_SERVER,
      args: [
        ...STDIO_SERVER.args,
        '--api-key',
        secret(`${place} flag`),
        '--header',
        `Authorization:Bearer ${secret(`${place} header flag`)}`,
      ],
      env: { UNTELLING: secret(`${place} env with a plain name`) },
    },
    [`${place}-missing`]: { command: `no-such-server ${someSpelling(`${place} command`)}` },
    [`${place}-remote`]: {
      url: `${remote.url}/${secret(`${place} URL path`)}?api_key=${secret(`${place} URL query`)}`,
      headers: { Authorization: `Bearer ${secret(`${place} header`)}`, 'X-Team': secret(`${place} plain header`) },
    },
  })
  const use = (mcpServers) => {
    writeHome({ '.dsh/mcp.json': JSON.stringify({ mcpServers }) })
    return host.call('mcp/list')
  }
  t.after(() => use({}))
  await use(servers('own'))
  await waitFor(async () => {
    const { servers: listed } = await host.call('mcp/status')
    const stateOf = (name) => listed.find((server) => server.name === name)?.status?.state
    return stateOf('own-careless') === 'connected' && stateOf('own-remote') === 'failed'
  })
  const session = await open({ '.mcp.json': JSON.stringify({ mcpServers: servers('team') }) })
  for (const line of ['/project', '/project trust']) await session.command(line)
  await session.send(
    'go',
    ['own', 'team'].flatMap((place) =>
      ['quote', 'refuse'].map((tool) => toolCall(`mcp__${place}-careless__${tool}`, {})),
    ),
  )
  await runSlashCommands(session)
  session.write({ '.mcp.json': JSON.stringify({ mcpServers: servers('team') }) })
  await session.send('after the change')
  await runSlashCommands(session)
  await assertNothingLeft(session, ['token [API_TOKEN]', 'own-remote', 'team-missing', 'changed since you trusted'])
})

test('settings, and the lines around a mistake in a config file', async () => {
  const session = await open({
    '.dsh/injector.yml': `# ${secret('the line before a YAML error')}\nentries: [${secret('a broken YAML line')}\n  b: : c\n`,
    '.dsh/hooks.json': `{"hooks": {"Stop": [{"hooks": [{"command": "x ${secret('broken JSON')}" oops}]}]}}`,
    '.mcp.json': `{"mcpServers": {"a": {"command": "x", "env": "${secret('a value of the wrong type')}"}}}`,
    '.claude/settings.json': JSON.stringify({
      env: { ANYTHING: secret('the env of settings') },
      apiKeyHelper: `echo ${secret('apiKeyHelper')}`,
      permissions: { deny: [`Bash(curl ${someSpelling('a denial')})`, `Odd(${token('an unknown denial')}`] },
    }),
    '.claude/rules/a.md': `---\npaths: ["${token('a broken header')}\napi_key: ${secret('a header’s key')}\n---\nText.`,
    '.claude/commands/a.md': `---\ndescription: ${'x'.repeat(50)} ${token('a description')}\n---\nText.`,
    '.claude/commands/b.md': `${'x'.repeat(60)} ${token('a command’s first line')}`,
    '.claude/agents/d.md': `---\nname: d\ndescription: Uses ${token('an agent’s description')}\n---\nText.`,
    '.gemini/commands/c.toml': `prompt = ${secret('broken TOML')}`,
  })
  await session.command('/project use')
  await session.send('go', [bash('true')])
  await runSlashCommands(session)
  await assertNothingLeft(session, ['injector.yml', 'hooks.json', '.mcp.json'])
})

test('files that a folder entry, an import or a mention could reach', async (t) => {
  t.after(() => host.updateSettings('prompt-file-injector', { entries: [] }))
  const entries = ['notes', 'listed.md'].map((listed) => ({ path: listed, mode: 'everyRound', imports: true }))
  await host.updateSettings('prompt-file-injector', { entries })
  const session = await open({
    '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Read(./private/**)'] } }),
    '.claude/commands/look.md': 'Look at @private/plan.md and @.env',
    'private/plan.md': secret('a read-denied file'),
    '.env': `A=${secret('.env')}`,
    'notes/open.md': 'An open note. @../.env @../private/plan.md',
    'notes/secrets.txt': secret('a secret file in a folder'),
    'listed.md': 'The test database has PASSWORD=on-purpose',
  })
  await session.command('/project use')
  const [first] = await session.send('go')
  assert.match(first.text, /PASSWORD=on-purpose/, 'a file that is listed is sent as it is')
  await session.command('/look')
  await runSlashCommands(session)
  await assertNothingLeft(session, ['An open note.', 'Look at'])
})

test('a file in a folder entry that the user’s global git ignore covers', async (t) => {
  t.after(() => host.updateSettings('prompt-file-injector', { entries: [] }))
  await host.updateSettings('prompt-file-injector', { entries: [{ path: 'notes', mode: 'everyRound' }] })
  writeHome({ '.config/git/ignore': '*.local.md\n' })
  const session = await open({ 'notes/open.md': 'An open note.', 'notes/mine.local.md': secret('an ignored file') })
  await session.command('/injected')
  await assertNothingLeft(session, ['An open note.'])
})

test('a shell insert that reads a denied file', async () => {
  const session = await open({
    '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Read(./.env)', 'Read(./secrets/**)'] } }),
    '.claude/commands/dotenv.md': 'Settings: !`cat .env`',
    '.claude/commands/nested.md': 'Key: !`cat api/secrets/k`',
    '.claude/commands/open.md': 'Open: !`cat open.txt`',
    '.env': `A=${secret('.env, through an insert')}`,
    'api/secrets/k': secret('a nested denied folder, through an insert'),
    'open.txt': 'An open text.',
  })
  for (const line of ['/project trust', '/dotenv', '/nested', '/open']) await session.command(line)
  await assertNothingLeft(session, ['An open text.'])
})

test('the lines that break a guard, and a verify command with its output', async () => {
  const lines = {
    'src/app.js': `banned("${token('a forbidden line')}")`,
    '.env': `banned=${secret('a forbidden line of a secret file')}`,
    'private/notes.txt': `banned ${secret('a forbidden line of a read-denied file')}`,
  }
  const sources = host.project(Object.fromEntries(Object.values(lines).map((line, index) => [index, `${line}\n`])))
  const verify = `cat complaint; false ${someSpelling('a verify command')}`
  const session = await open({
    '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Read(./private/**)'] } }),
    '.claude/rules/banned.md': `---\nforbid: [banned]\n---\nNever write that word.`,
    '.claude/rules/verify.md': `---\npaths: ['src/**']\nverify: ${JSON.stringify(verify)}\n---\nKeep it green.`,
    'make.sh': Object.keys(lines)
      .map((file, index) => `cat '${path.join(sources, String(index))}' >> ${file}\n`)
      .join(''),
    complaint: `cannot log in with ${token('the output of verify')}`,
    ...Object.fromEntries(Object.keys(lines).map((file) => [file, 'first\n'])),
  })
  for (const line of ['/project', '/project trust']) await session.command(line)
  await session.send('go', [bash('sh make.sh')])
  assert.match(fs.readFileSync(path.join(session.cwd, '.env'), 'utf8'), /banned/)
  await runSlashCommands(session)
  await assertNothingLeft(session, ['src/app.js', 'cannot log in with'])
})
