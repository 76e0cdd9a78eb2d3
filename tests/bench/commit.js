// A commit session's status and planning at 1,000 changed files, against 100.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { writeFiles } from '../support/home.js'
import { withSidecar } from '../support/sidecar.js'
import { race, row } from './measure.js'

const PARTS = 5

function repository(folder, count) {
  const cwd = path.join(folder, `repository-${count}`)
  const files = (mark) => {
    const text = (index) => `${mark}\n${`line of file ${index}\n`.repeat(100)}${mark}\n`
    return Object.fromEntries(
      Array.from({ length: count }, (_, index) => [`p${index % PARTS}/${index}.txt`, text(index)]),
    )
  }
  const git = (...args) => execFileSync('git', args, { cwd, env: process.env })
  writeFiles(cwd, files('old'))
  git('init', '-q')
  git('add', '.')
  git('commit', '-qm', 'Start')
  writeFiles(cwd, files('new'))
  return { cwd, session: `session-git-commit-${count}` }
}

export default (binary) =>
  withSidecar(binary, async (sidecar, folder) => {
    writeFiles(process.env.HOME, { '.gitconfig': '[user]\nname = Bench\nemail = bench@example.com\n' })
    const targets = [repository(folder, 1000), repository(folder, 100)]
    const compare = async (key, description, name, given, expected) => {
      const job = (target) => async () => {
        const params = { ...target, config: {}, name: `commit_agent_${name}`, arguments: given }
        assert.match((await sidecar.call('commit/tool', params, { timeoutMs: 120_000 })).text, expected)
      }
      return row(key, description, ...(await race(targets.map(job), { rounds: 7 })), 10)
    }
    const commits = Array.from({ length: PARTS }, (_, part) => ({ message: `Part ${part}`, paths: [`p${part}`] }))
    return [
      await compare('commitStatus', 'status of 1,000 changed files, against 100', 'status', {}, /p0\/0\.txt/),
      await compare('commitPlan', 'a plan of five commits for the same two', 'publish_plan', { commits }, /Part 4/),
    ]
  })
