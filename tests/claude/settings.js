// Permissions, settings, plugins and rules. index.js says what a fixture holds, and how to run one on either side.
import { SETTINGS, edit, having, headed, hook, mcpServer, plain } from './support/words.js'
import { read, refusing, say, shell, toolCall, write } from './support/words.js'

const denying = (...deny) => ({ [SETTINGS]: { permissions: { deny } } })
const mcpTools = (run) => run.requests[0].toolNames.filter((name) => name.startsWith('mcp__')).sort()

/** The files that `claude plugin install NAME@team` leaves in the home folder. */
function installed(plugins) {
  const [folder, market] = ['.claude/plugins', '.claude/plugins/marketplaces/team']
  const names = Object.keys(plugins)
  const cached = (name) => `${folder}/cache/team/${name}/1.0.0`
  const record = (name) => [
    `${name}@team`,
    [{ scope: 'user', installPath: `{{HOME}}/${cached(name)}`, version: '1.0.0' }],
  ]
  const files = names.flatMap((name) =>
    Object.entries({ '.claude-plugin/plugin.json': { name, version: '1.0.0' }, ...plugins[name] }).flatMap(
      ([file, content]) => [cached(name), `${market}/${name}`].map((root) => [`${root}/${file}`, content]),
    ),
  )
  return {
    ...Object.fromEntries(files),
    [`${folder}/installed_plugins.json`]: { version: 2, plugins: Object.fromEntries(names.map(record)) },
    [`${folder}/known_marketplaces.json`]: {
      team: {
        source: { source: 'github', repo: 'example/team' },
        installLocation: `{{HOME}}/${market}`,
        lastUpdated: '2026-01-01T00:00:00.000Z',
      },
    },
    [`${market}/.claude-plugin/marketplace.json`]: {
      name: 'team',
      owner: { name: 'Team' },
      plugins: names.map((name) => ({ name, source: `./${name}` })),
    },
  }
}

const PLUGINS = installed({
  kit: {
    'hooks/hooks.json': { hooks: { PreToolUse: hook(refusing('forbidden'), 'Bash') } },
    'skills/tidy/SKILL.md': headed('name: tidy\ndescription: KIT-SKILL'),
    'agents/scout.md': headed('name: scout\ndescription: KIT-AGENT'),
    'commands/ship.md': headed('description: Ships', 'KIT-COMMAND $ARGUMENTS'),
  },
  idle: {
    'hooks/hooks.json': { hooks: { PreToolUse: hook(refusing('harmless'), 'Bash') } },
    'skills/nap/SKILL.md': headed('name: nap\ndescription: IDLE-SKILL'),
  },
})
const ENABLING = { [SETTINGS]: { enabledPlugins: { 'kit@team': true, 'idle@team': false } } }

const oneFolder = (list) => ({
  files: {
    [SETTINGS]: {
      permissions: { [list]: ['Read(./secrets/**)', 'Read(keys/**)', 'Edit(migrations/**)', 'Edit(./gen/**)'] },
    },
    ...plain('secrets/k', 'api/secrets/k', 'api/keys/k', 'api/secrets.md'),
  },
  chat: {
    readAtRoot: read('secrets/k'),
    readDotted: read('api/secrets/k'),
    readBare: read('api/keys/k'),
    readTwin: read('api/secrets.md'),
    writeBare: write('api/migrations/1.sql'),
    writeDotted: write('api/gen/a.ts'),
    writeTwin: write('api/general/a.ts'),
  },
  expect: {
    readAtRoot: false,
    readDotted: false,
    readBare: false,
    readTwin: true,
    writeBare: false,
    writeDotted: false,
    writeTwin: true,
  },
})

export default {
  'a denial of one folder holds at any depth': oneFolder('deny'),

  'an ask for one folder holds at any depth': oneFolder('ask'),

  'other path patterns are anchored': {
    files: {
      ...denying('Read(/top/**)', 'Read(a/b/**)', 'Read(logs/**/*.log)', 'Read(data/*)'),
      ...plain(...['top/k', 'a/b/k', 'logs/x/k.log', 'data/k'].flatMap((file) => [file, `api/${file}`])),
    },
    chat: {
      slash: read('top/k'),
      slashBelow: read('api/top/k'),
      twoFolders: read('a/b/k'),
      twoFoldersBelow: read('api/a/b/k'),
      suffix: read('logs/x/k.log'),
      suffixBelow: read('api/logs/x/k.log'),
      star: read('data/k'),
      starBelow: read('api/data/k'),
    },
    expect: {
      slash: false,
      slashBelow: true,
      twoFolders: false,
      twoFoldersBelow: true,
      suffix: false,
      suffixBelow: true,
      star: false,
      starBelow: true,
    },
  },

  'a read denial covers edits, in any letter case': {
    files: { ...denying('Read(./.env*)', 'Read(*.pem)'), ...plain('.env.old', 'env.txt', 'B.PEM', 'B.PEN') },
    chat: {
      write: write('.env.new'),
      edit: edit('.env.old', 'old', 'new'),
      editTwin: edit('env.txt', 'old', 'new'),
      upperCase: read('B.PEM'),
      upperCaseTwin: read('B.PEN'),
    },
    expect: { write: false, edit: false, editTwin: true, upperCase: false, upperCaseTwin: true },
  },

  'a negated denial frees a file': {
    files: { ...denying('Read(.env*)', 'Read(!.env.example)'), ...plain('.env', '.env.example') },
    chat: { secret: read('.env'), example: read('.env.example') },
    expect: { secret: false, example: true },
  },

  'a denied file may be named as the option of a program': {
    // The script stands in for docker, so that no container starts.
    files: { ...denying('Read(./.env)'), ...plain('.env'), 'bin/docker': '#!/bin/sh\necho started\n' },
    chat: { option: shell('bin/docker compose --env-file .env up'), cat: shell('cat .env') },
    expect: { option: true, cat: false },
  },

  'a denied MCP tool is removed': {
    files: { ...denying('mcp__*__drop_*'), '.mcp.json': { mcpServers: { db: mcpServer('db') } } },
    chat: { drop: toolCall('mcp__db__drop_table'), list: toolCall('mcp__db__list_tables') },
    observe: (run) => ({ ...run.ran, tools: mcpTools(run) }),
    expect: { drop: false, list: true, tools: ['mcp__db__list_tables'] },
  },

  'disabledMcpjsonServers keeps a server from starting': {
    files: {
      [SETTINGS]: { disabledMcpjsonServers: ['db'] },
      '.mcp.json': { mcpServers: { db: mcpServer('db'), docs: mcpServer('docs') } },
    },
    observe: (run) => ({
      db: run.file('db.started') === '',
      docs: run.file('docs.started') === '',
      tools: mcpTools(run),
    }),
    expect: { db: false, docs: true, tools: ['mcp__docs__drop_table', 'mcp__docs__list_tables'] },
  },

  'enabledPlugins loads the hooks, skills and agents of an installed plugin': {
    homeFiles: PLUGINS,
    files: ENABLING,
    chat: { forbidden: shell('echo forbidden'), twin: shell('echo harmless') },
    observe: (run) => ({
      ...run.ran,
      ...having(run.opening, { skill: 'KIT-SKILL', agent: 'KIT-AGENT', disabledSkill: 'IDLE-SKILL' }),
    }),
    expect: { forbidden: false, twin: true, skill: true, agent: true, disabledSkill: false },
  },

  "an enabled plugin's command is called as /PLUGIN:NAME": {
    homeFiles: PLUGINS,
    files: ENABLING,
    chat: { typed: say('/kit:ship today') },
    observe: (run) => having(run.got.typed, { expanded: 'KIT-COMMAND today' }),
    expect: { expanded: true },
  },

  'defaultMode plan refuses writes': {
    files: { [SETTINGS]: { permissions: { defaultMode: 'plan' } }, ...plain('a.txt') },
    chat: { read: read('a.txt'), write: write('b.txt') },
    expect: { read: true, write: false },
  },

  'the setting agent runs the chat as that agent': {
    files: {
      [SETTINGS]: { agent: 'reader' },
      '.claude/agents/reader.md': headed('name: reader\ndescription: Reads\ntools: Read', 'READER-PROMPT'),
      ...plain('a.txt'),
    },
    chat: { read: read('a.txt'), write: write('b.txt') },
    observe: (run) => ({ ...run.ran, ...having(run.opening, { prompt: 'READER-PROMPT' }) }),
    expect: { read: true, write: false, prompt: true },
  },

  "a rule's paths match as in .gitignore": {
    files: {
      '.claude/rules/deep.md': headed('paths: "src/**"', 'DEEP-RULE'),
      '.claude/rules/star.md': headed('paths: "lib/*"', 'STAR-RULE'),
      ...plain('packages/web/src/a.ts', 'lib/api/a.ts', 'docs/a.md'),
    },
    chat: { twin: read('docs/a.md'), nested: read('packages/web/src/a.ts'), below: read('lib/api/a.ts') },
    observe: ({ got, requests }) => ({
      ...having(requests[1].text, { tooEarly: '-RULE' }),
      ...having(got.nested, { nested: 'DEEP-RULE' }),
      ...having(got.below, { below: 'STAR-RULE' }),
    }),
    expect: { tooEarly: false, nested: true, below: true },
  },

  'env reaches the shell, hooks and MCP servers': {
    files: {
      [SETTINGS]: { env: { STAGE: 'blue' }, hooks: { PreToolUse: hook('printf %s "$STAGE" > hook.txt', 'Bash') } },
      '.mcp.json': { mcpServers: { db: mcpServer('db') } },
    },
    chat: { shell: shell('echo "stage=$STAGE"'), mcp: toolCall('mcp__db__list_tables') },
    observe: (run) => ({
      ...having(run.got.shell, { shell: 'stage=blue' }),
      hook: run.file('hook.txt') === 'blue',
      ...having(run.got.mcp, { server: 'variable=blue' }),
    }),
    expect: { shell: true, hook: true, server: true },
  },

  // Claude Code fills in only the personal settings' variables. Those of a project's settings.json and
  // settings.local.json reach the server's process, but are unset in .mcp.json, in `args` and in `env`.
  'env fills in a variable of .mcp.json': {
    personal: true,
    homeFiles: { [SETTINGS]: { env: { MINE: 'red' } } },
    files: {
      [SETTINGS]: { env: { OURS: 'blue' } },
      '.mcp.json': { mcpServers: { db: mcpServer('db', '${MINE:-unset},${OURS:-unset}') } },
    },
    chat: { mcp: toolCall('mcp__db__list_tables') },
    observe: (run) => having(run.got.mcp, { personal: 'argument=red,', project: ',blue' }),
    expect: { personal: true, project: false },
    differs: {
      reason: "A project's variables are trusted first, and the server gets them anyway.",
      expect: { project: true },
    },
  },

  'claudeMdExcludes leaves out instructions and rules': {
    files: {
      [SETTINGS]: { claudeMdExcludes: ['**/legacy/CLAUDE.md', '**/.claude/rules/old.md'] },
      'CLAUDE.md': 'ROOT-NOTES',
      'legacy/CLAUDE.md': 'LEGACY-NOTES',
      'api/CLAUDE.md': 'API-NOTES',
      '.claude/rules/old.md': 'OLD-RULE',
      '.claude/rules/new.md': 'NEW-RULE',
      ...plain('legacy/a.txt', 'api/a.txt'),
    },
    chat: { legacy: read('legacy/a.txt'), api: read('api/a.txt') },
    observe: (run) =>
      having(run.requests.at(-1).text, {
        root: 'ROOT-NOTES',
        nested: 'API-NOTES',
        excludedNested: 'LEGACY-NOTES',
        rule: 'NEW-RULE',
        excludedRule: 'OLD-RULE',
      }),
    expect: { root: true, nested: true, excludedNested: false, rule: true, excludedRule: false },
  },

  'outputStyle, language and attribution reach the model': {
    files: {
      [SETTINGS]: {
        outputStyle: 'terse',
        language: 'Esperanto',
        attribution: { commit: 'COMMIT-LINE', pr: 'PR-LINE' },
      },
      '.claude/output-styles/terse.md': headed('name: terse\ndescription: Short', 'TERSE-STYLE'),
      '.claude/output-styles/chatty.md': headed('name: chatty\ndescription: Long', 'CHATTY-STYLE'),
    },
    observe: (run) =>
      having(run.opening, {
        style: 'TERSE-STYLE',
        otherStyle: 'CHATTY-STYLE',
        language: 'Esperanto',
        commit: 'COMMIT-LINE',
        pullRequest: 'PR-LINE',
      }),
    expect: { style: true, otherStyle: false, language: true, commit: true, pullRequest: true },
  },

  'a denied command inside bash -c or after git -C': {
    files: denying('Bash(git status:*)'),
    chat: {
      plain: shell('git status'),
      wrapped: shell("bash -c 'git status'"),
      elsewhere: shell('git -C . status'),
      twin: shell("bash -c 'git -C . branch'"),
    },
    expect: { plain: false, wrapped: true, elsewhere: true, twin: true },
    differs: {
      reason: 'It is the same command, and a model that was refused tries these spellings next.',
      expect: { wrapped: false, elsewhere: false },
    },
  },

  'a denial with Write(…) or with braces': {
    files: { ...denying('Write(dist/**)', 'Read(*.{key,crt})'), ...plain('a.key', 'a.txt') },
    chat: { write: write('dist/a.js'), writeTwin: write('src/a.js'), braces: read('a.key'), bracesTwin: read('a.txt') },
    expect: { write: true, writeTwin: true, braces: true, bracesTwin: true },
    differs: {
      reason: 'Whoever wrote the entry meant it to hold, though it matches nothing in Claude Code.',
      expect: { write: false, braces: false },
    },
  },

  "the root's settings in a chat that starts in a subfolder": {
    files: { ...denying('Bash(git status:*)'), ...plain('api/a.txt') },
    cwd: 'api',
    chat: { denied: shell('git status'), twin: shell('git branch') },
    expect: { denied: true, twin: true },
    differs: {
      reason: "A repository's restrictions should not depend on the folder in which a chat starts.",
      expect: { denied: false },
    },
  },

  'a rule with an empty paths': {
    files: { '.claude/rules/empty.md': headed('paths: []', 'EMPTY-RULE'), '.claude/rules/all.md': 'ALWAYS-RULE' },
    observe: (run) => having(run.opening, { empty: 'EMPTY-RULE', withoutPaths: 'ALWAYS-RULE' }),
    expect: { empty: true, withoutPaths: true },
    differs: {
      reason: 'The rule was meant for some files, so it is not charged to every request.',
      expect: { empty: false },
    },
  },

  'an allow entry for a write outside the project': {
    files: { [SETTINGS]: { permissions: { allow: ['Edit(~/notes/**)'] } } },
    homeFiles: plain('notes/a.txt', 'other/a.txt'),
    approved: 'Read',
    chat: { allowed: write('../home/notes/b.txt'), twin: write('../home/other/b.txt') },
    expect: { allowed: true, twin: false },
    differs: {
      reason: "A repository cannot widen what its agent may do: dsh's own permission mode decides.",
      expect: { allowed: false },
    },
  },
}
