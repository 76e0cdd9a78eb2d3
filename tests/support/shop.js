// A small team's repository with a guard of every kind, a remote, and the old violations that real code has.
import { execFileSync } from 'node:child_process'
import { SIDECAR } from './index.js'
import { repository } from './repository.js'

const guard = (header, text) => `---\n${header.join('\n')}\nsend: whenBroken\n---\n\n${text}\n`
const json = (value) => `${JSON.stringify(value, null, 2)}\n`

const RULES = {
  '.dsh/rules/logger.md': guard(['files: [src/**]', "forbidCode: ['console.log($$$)']"], 'Use the logger.'),
  '.dsh/rules/config.md': guard(
    ["files: [src/**, '!src/config.js']", String.raw`forbid: ['process\.env']`, "except: ['NODE_ENV']"],
    'Read settings through src/config.js.',
  ),
  '.dsh/rules/todo.md': guard(['files: [src/**]', 'forbid: [TODO]', 'action: warn'], 'File a ticket instead.'),
  '.dsh/rules/migrations.md': guard(['files: [migrations/**]', 'readOnly: existing'], 'Add a new migration.'),
  '.dsh/rules/schema.md': guard(['files: [migrations/**]', 'requires: [docs/schema.md]'], 'Describe each table.'),
  '.dsh/rules/changelog.md': guard(['files: [src/**]', 'requires: [CHANGELOG.md]'], 'Tell users what changed.'),
  '.dsh/rules/lockfile.md': guard(
    ['files: [pnpm-lock.yaml]', 'readOnly: true', "changedBy: ['pnpm install|i|add|remove']"],
    'Only pnpm writes the lock file.',
  ),
  '.dsh/rules/generated.md': guard(
    ['files: [generated/**]', 'readOnly: true', "changedBy: ['pnpm generate']"],
    'Run pnpm generate.',
  ),
  '.dsh/rules/vendor.md': guard(['files: [vendor/**]', 'readOnly: true'], 'Send fixes upstream.'),
  '.dsh/rules/ci.md': guard(['files: [.github/workflows/**]', 'readOnly: true', 'action: ask'], 'CI is shared.'),
  '.dsh/rules/tests.md': guard(['files: [src/**, test/**]', 'verify: node --test'], 'Keep the tests passing.'),
  '.dsh/rules/pnpm.md': guard(["forbidRun: ['npm install|i|add|ci']"], 'Use pnpm.'),
  '.dsh/rules/push.md': guard(["forbidRun: ['git push --force|-f', 'git push +*']"], 'Use --force-with-lease.'),
  '.dsh/rules/hooks.md': guard(["forbidRun: ['git commit --no-verify|-n']"], 'Let the hooks run.'),
  '.dsh/rules/main.md': guard(['branches: [main]', "forbidRun: ['git commit']"], 'Commit on a branch.'),
  '.dsh/rules/reset.md': guard(["forbidCommands: ['^git reset --hard']"], 'The user may have unsaved work.'),
  '.claude/rules/sql.md': guard(
    ["paths: ['migrations/*.sql']", String.raw`forbid: ['(?i)\bdrop\s+table\b']`],
    'Never drop a table.',
  ),
  '.cursor/rules/focus.mdc': guard(['globs: test/**', String.raw`forbid: ['\.only\(']`], 'Do not focus a test.'),
  'web/.dsh/rules/html.md': guard(['forbid: [innerHTML]'], 'Set textContent.'),
  '.claude/settings.json': json({
    permissions: { deny: ['Read(./.env)', 'Read(./build)', 'Edit(package-lock.json)'], ask: ['Bash(git tag:*)'] },
  }),
}

const TOTAL = `export function total(items) {
  const sum = items.reduce((all, item) => all + item.price * item.count, 0)
  console.log('the total of a cart was computed', { items: items.length, sum })
  return sum
}
`

const vendored = (name, code) => ({
  [`vendor/${name}/package.json`]: json({ name, version: '1.0.0', type: 'module', main: 'index.js' }),
  [`vendor/${name}/index.js`]: code,
})

const FILES = {
  ...RULES,
  ...vendored('money', 'export const money = (cents) => `$${(cents / 100).toFixed(2)}`\n'),
  ...vendored('slug', "export const slug = (text) => text.toLowerCase().replaceAll(' ', '-')\n"),
  'package.json': json({
    name: 'shop',
    private: true,
    type: 'module',
    scripts: {
      test: 'node --test',
      format: 'prettier --write .',
      generate: 'node scripts/generate.js',
      build: 'node scripts/build.js',
    },
    dependencies: { money: 'file:vendor/money' },
  }),
  '.npmrc': 'offline=true\nupdate-notifier=false\n',
  '.gitignore': 'node_modules\nbuild\n.env\n.worktrees\n',
  '.env': 'PORT=8080\n',
  '.prettierrc': json({ semi: false, singleQuote: true, printWidth: 120 }),
  '.prettierignore': 'pnpm-lock.yaml\nvendor\ngenerated\n',
  '.github/workflows/ci.yml': 'on: push\njobs:\n  test:\n    steps:\n      - run: pnpm test\n',
  'README.md': '# Shop\n',
  'CHANGELOG.md': '# Changelog\n\n- Carts.\n',
  'docs/schema.md': '# Tables\n\n- orders\n',
  'migrations/001_orders.sql': 'DROP TABLE IF EXISTS carts;\nCREATE TABLE orders (id int);\n',
  'generated/tables.js': 'export const tables = ["orders"]\n',
  'scripts/generate.js': String.raw`import fs from 'node:fs'

const sql = fs.readdirSync('migrations').map((name) => fs.readFileSync('migrations/' + name, 'utf8'))
const tables = [...sql.join().matchAll(/CREATE TABLE (\w+)/g)].map((found) => found[1])
fs.writeFileSync('generated/tables.js', 'export const tables = ' + JSON.stringify(tables) + '\n')
`,
  // A build that lasts until the test lets it end, so that the user can save files meanwhile.
  'scripts/build.js': `import fs from 'node:fs'
import { setTimeout } from 'node:timers/promises'

fs.cpSync('src', 'build', { recursive: true })
fs.writeFileSync('build/started', '')
while (fs.existsSync('build/started')) await setTimeout(10)
console.log('Built.')
`,
  'src/config.js': 'export const port = Number(process.env.PORT ?? 8080)\n',
  'src/cart.js': `export const LIMIT = 50

${TOTAL}
export function isFull(items) {
  // TODO: count bundles as one item.
  return items.length >= Number(process.env.CART_LIMIT_FOR_WHOLESALE_CUSTOMERS ?? LIMIT)
}
`,
  'src/cli.js': `import { port } from './config.js'

// dsh-allow logger: this is the program's output
console.log('The shop is open, and takes orders at', 'http://localhost:' + port)
console.log('Press Control and C together to close the shop', 'for today') // dsh-allow logger: so is this
`,
  'test/cart.test.js': `import assert from 'node:assert'
import { test } from 'node:test'
import { total } from '../src/cart.js'

test('sums a cart', () => assert.equal(total([{ price: 2, count: 3 }]), 6))
`,
  'web/page.js': 'export const show = (element, html) => (element.innerHTML = html)\n',
}

/** On `main`, installed, used and trusted. `release` is an old branch with other rules and other vendored code. */
export function shop(home) {
  const { root, git } = repository(home, FILES, {})
  const run = (script, cwd = root) =>
    execFileSync('bash', ['-ec', script], { cwd, env: home.environment(''), encoding: 'utf8', stdio: 'pipe' })
  run(`pnpm install; git add -A; git commit -qm 'Lock the dependencies'
    git switch -qc release
    echo '// 0.9' >> vendor/money/index.js; echo "console.log('old')" >> src/config.js; git rm -q .dsh/rules/logger.md
    echo '-- 0.9' >> migrations/001_orders.sql; sed -i.bak 's/warn$/block/' .dsh/rules/todo.md; rm .dsh/rules/*.bak
    git commit -qam 'Release 0.9'; git switch -q main
    git clone -q --bare . "$PWD.git"; git remote add origin "$PWD.git"; git fetch -q; git branch -qu origin/main
    git remote set-head origin main
    git clone -q -c user.name=Colleague -c user.email=colleague@example.com "$PWD.git" "$PWD-colleague"
    '${SIDECAR}' project use; '${SIDECAR}' project trust`)
  return { root, git, run, asColleague: (script) => run(script, `${root}-colleague`) }
}
