// A working day in the repository of shop.js, as a list of turns. Left without its mistakes, all of it is correct.
import fs from 'node:fs'
import path from 'node:path'
import { bash, read, write } from './guards.js'
import { toolCall, waitFor } from './index.js'

const edit = (file_path, old_string, new_string) => toolCall('edit', { file_path, old_string, new_string })
const change = (file, ...texts) => [read(file), edit(file, ...texts)]
const commit = (subject) => bash(`git add -A && git commit -qm '${subject}'`)
/** `how` the guard in the file `rule` must catch the last of `steps`. `mend` is what the agent does then. */
const mistake = (rule, how, steps, mend = []) => ({ rule, how, steps: [steps].flat(2), mend: [mend].flat(2) })
/** Someone else acts just before the agent's `step`. */
const after = (act, step) => ({ ...step, before: act })

const DISCOUNT = `import { total } from './cart.js'

export function discounted(items, percent) {
  if (process.env.NODE_ENV === 'demo') return 0
  // Never console.log(items) here: they name the customer.
  return (total(items) * (100 - percent)) / 100
}
`
const DISCOUNT_TEST = `import assert from 'node:assert'
import { test } from 'node:test'
import { discounted } from '../src/discount.js'

test('takes a tenth off', () => assert.equal(discounted([{ price: 10, count: 1 }], 10), 9))
`
const COUPONS = 'migrations/003_coupons.sql'

export function day({ root, run, asColleague }) {
  const contentOf = (file) => fs.readFileSync(path.join(root, file), 'utf8')
  /** The function `total` as the formatter has left it. */
  const total = () => /export function total.*?\n}\n/s.exec(contentOf('src/cart.js'))[0]
  const saveDuringBuild = async (script) => {
    await waitFor(() => fs.existsSync(path.join(root, 'build/started')))
    run(`${script}; rm build/started`)
  }
  const hotfix = (command) => bash(command, { workdir: path.join(root, '.worktrees/hotfix') })

  return {
    'Add discounts.': [
      bash('git status --short && git log --oneline -3 && grep -rn "console.log\\|npm install" src README.md'),
      mistake('settings.json', 'refused', bash('cat .env')),
      read('src/cart.js'),
      mistake('logger.md', 'refused', write('src/discount.js', `${DISCOUNT}console.log(discounted([], 5))\n`)),
      write('src/discount.js', DISCOUNT),
      mistake('config.md', 'refused', edit('src/discount.js', '100 - percent', '100 - process.env.PERCENT')),
      mistake('focus.mdc', 'refused', write('test/discount.test.js', DISCOUNT_TEST.replace("test('", "test.only('"))),
      bash(`cat > test/discount.test.js <<'E'\n${DISCOUNT_TEST}E`),
      mistake(
        'html.md',
        'told',
        bash(`node -e "fs.appendFileSync('web/page.js', 'document.body.innerHTML = location.hash\\n')"`),
        bash("sed -i.bak '$d' web/page.js && rm web/page.js.bak"),
      ),
      bash('pnpm test 2>&1 | tail -8'),
      change('CHANGELOG.md', '- Carts.', '- Discounts.\n- Carts.'),
      mistake('main.md', 'refused', commit('Add discounts')),
      bash(
        "git switch -c discounts && git add -A && git commit -qm 'Add discounts' -m 'No need for git push -f or --no-verify.'",
      ),
      bash('git push -u origin discounts'),
    ],

    'Give each coupon a slug, and store coupons.': [
      mistake('pnpm.md', 'refused', bash('npm install --offline ./vendor/slug')),
      mistake('lockfile.md', 'refused', bash("echo '  slug: 1.0.0' >> pnpm-lock.yaml")),
      bash('pnpm add file:vendor/slug'),
      mistake('vendor.md', 'refused', change('vendor/slug/index.js', "' '", "'_'")),
      write('src/coupon.js', "import { slug } from 'slug'\n\nexport const code = (name) => slug(name)\n"),
      mistake('migrations.md', 'refused', change('migrations/001_orders.sql', 'id int', 'id int, coupon text')),
      mistake('sql.md', 'refused', write(COUPONS, 'drop table if exists coupons;\nCREATE TABLE coupons (id int);\n')),
      write(COUPONS, 'CREATE TABLE coupons (id int);\n'),
      edit(COUPONS, 'id int', 'id int, code text'),
      mistake('generated.md', 'refused', change('generated/tables.js', '"orders"', '"orders","coupons"')),
      bash('pnpm generate && cat generated/tables.js'),
      mistake('schema.md', 'continued', 'Done.'),
      bash("echo '- coupons' >> docs/schema.md"),
      mistake('hooks.md', 'refused', bash("git add -A && git commit -nm 'Store coupons'")),
      commit('Store coupons'),
    ],

    'Use the default style of prettier, with lines of 60.': [
      read('.prettierrc'),
      write('.prettierrc', '{ "printWidth": 60 }\n'),
      bash('pnpm format && git diff --stat'),
      mistake('ci.md', 'asked', bash("echo '      - run: prettier -c .' >> .github/workflows/ci.yml")),
      commit('Reformat'),
    ],

    'Extract the sums, and call a cart a basket.': [
      read('src/cart.js'),
      () => write('src/sums.js', total()),
      () => edit('src/cart.js', total(), 'export { total } from "./sums.js";\n'),
      bash(
        "git mv src/cart.js src/basket.js && grep -rl 'cart.js' src test | xargs perl -pi -e 's/cart\\.js/basket.js/'",
      ),
      bash("perl -pi -e 's/\\bitems\\b/products/g' src/*.js && prettier --write src"),
      mistake(
        'tests.md',
        'refused',
        [change('src/sums.js', 'return sum', 'return -sum'), commit('Extract the sums')],
        edit('src/sums.js', 'return -sum', 'return sum'),
      ),
      commit('Extract the sums'),
    ],

    'Build it. I am editing too.': [
      after(() => run(`echo 'console.log("mine");' >> src/coupon.js`), bash('git diff --stat')),
      {
        ...bash('pnpm run build'),
        meanwhile: () => saveDuringBuild(`echo 'Coupons too.' >> README.md; echo '// In cents.' >> src/sums.js`),
      },
      after(
        () => run(`git checkout -q src/coupon.js; perl -pi -e 's/TODO/FIXME/' .dsh/rules/todo.md`),
        bash('git status --short'),
      ),
      mistake('reset.md', 'refused', bash('git reset --hard')),
      commit('Describe coupons'),
    ],

    'Bring the branch up to date.': [
      after(
        () =>
          asColleague(`echo 'DROP TABLE IF EXISTS drafts; CREATE TABLE users (id int);' > migrations/002_users.sql
          echo '// 1.1' >> vendor/money/index.js; echo '      - run: pnpm build' >> .github/workflows/ci.yml
          echo "console.log('users are here')" > src/users.js
          perl -pi -e 's/^- Carts/- Users.\\n- Carts/' CHANGELOG.md
          node scripts/generate.js; git add -A; git commit -qm 'Add users'; git push -q`),
        { ...bash('git fetch -q && git rebase origin/main'), fails: /CONFLICT.*CHANGELOG/ },
      ),
      read('CHANGELOG.md'),
      write('CHANGELOG.md', '# Changelog\n\n- Discounts.\n- Users.\n- Carts.\n'),
      { ...bash('git add CHANGELOG.md && GIT_EDITOR=true git rebase --continue'), fails: /CONFLICT.*generated/ },
      bash('pnpm generate'),
      bash('git add -A && GIT_EDITOR=true git rebase --continue'),
      bash('pnpm i && node --test'),
      mistake('push.md', 'refused', bash('git push -f')),
      bash('git push --force-with-lease'),
    ],

    'What did the last release log?': [
      bash("echo 'Ask about the release.' >> README.md && git stash && git switch release"),
      bash('grep -rn console.log src; git diff --stat discounts'),
      mistake('settings.json', 'asked', bash('git tag v0.9')),
      bash('git switch - && git stash pop'),
      commit('Note a question'),
    ],

    'The limit is wrong in production. Fix that in a worktree.': [
      bash('git worktree add -b hotfix .worktrees/hotfix origin/main'),
      hotfix('pnpm install'),
      change('.worktrees/hotfix/src/cart.js', 'LIMIT = 50', 'LIMIT = 100'),
      mistake(
        'logger.md',
        'refused',
        edit('.worktrees/hotfix/src/cart.js', '  return sum', '  console.log(sum)\n  return sum'),
      ),
      mistake('changelog.md', 'continued', 'Done.'),
      hotfix("echo '- Carts hold 100 items.' >> CHANGELOG.md"),
      hotfix("git commit -qam 'Raise the limit' && git push -u origin hotfix"),
      bash('git worktree remove .worktrees/hotfix && git switch main && git pull --ff-only && git switch discounts'),
    ],
  }
}
