// `rule backtest` over a generated history.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { writeFiles } from '../support/home.js'
import { withSidecar } from '../support/sidecar.js'
import { race, row } from './measure.js'

const [RULES, COMMITS, FILES, FILES_PER_COMMIT, LINES] = [20, 200, 500, 5, 300]

/** The input of `git fast-import`. The first commit has every file, and each later one changes a line in a few. */
function history(commits) {
  const files = Array.from({ length: FILES }, (_, file) =>
    Array.from({ length: LINES }, (__, line) => `value_${line} = compute(${file}, "text")`),
  )
  const commit = (number) => {
    const changed = Array.from(
      { length: number ? FILES_PER_COMMIT : FILES },
      (_, index) => (number * 37 + index) % FILES,
    )
    const blobs = changed.map((file) => {
      files[file][number % LINES] = number % 10 === 1 ? `forbidden_${number % RULES}(${number})` : `fine(${number})`
      const text = `${files[file].join('\n')}\n`
      return `M 644 inline src/${file % 25}/file_${file}.py\ndata ${text.length}\n${text}\n`
    })
    return `commit refs/heads/main\ncommitter Bench <bench@example.com> ${number + 1} +0000\ndata 0\n${blobs.join('')}`
  }
  return Array.from({ length: commits + 1 }, (_, number) => commit(number)).join('')
}

export default (binary) =>
  withSidecar(binary, async (_, folder) => {
    const cwd = path.join(folder, 'project')
    const rule = (index) => [
      `.dsh/rules/r${index}.md`,
      `---\nfiles: ['src/**']\nforbid: '\\bforbidden_${index}\\('\n---\nDo not call it.\n`,
    ]
    writeFiles(cwd, Object.fromEntries(Array.from({ length: RULES }, (__, index) => rule(index))))
    const run = (program, args, input) => execFileSync(program, args, { cwd, input, stdio: 'pipe', maxBuffer: 1 << 30 })
    run('git', ['init', '-q', '-b', 'main'])
    run('git', ['fast-import', '--quiet'], history(10 * COMMITS))
    run('git', ['reset', '-q', '--hard'])
    run('git', ['repack', '-adfq'])

    const backtest = (commits) => ['rule', 'backtest', '--json', '--commits', `${commits}`]
    const ours = () => assert.equal(JSON.parse(run(binary, backtest(COMMITS))).rules[0].commits.checked, COMMITS)
    const log = () => run('git', ['log', '-p', '--first-parent', `-n${COMMITS}`])
    const times = await race([ours, log], { rounds: 9 })
    return [row('backtest', `${RULES} rules over ${COMMITS} commits, against git log -p`, ...times, 3)]
  })
