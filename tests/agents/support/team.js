// A team's repository with rules and an old violation, and the package's tarball.
import assert from 'node:assert/strict'
import { execFile, execFileSync } from 'node:child_process'
import path from 'node:path'
import { HOOK_PROGRAM_FOLDERS } from '../../../scripts/setup/commit-hooks.mjs'
import { CHECKOUT, Home, SIDECAR, writeFiles } from '../../support/index.js'

export const SENTENCE = /sql: Never drop a table\./
const FILES = {
  '.dsh/rules/sql.md': "---\npaths: ['*.sql']\nforbid: ['DROP TABLE']\n---\nNever drop a table.\n",
  '.dsh/rules/gen.md': "---\npaths: ['gen/**']\nreadOnly: true\n---\nIt is generated.\n",
  '.claude/skills/broken/SKILL.md': '---\ndisallowed-tools: [Write\n---\n',
  '.gitignore': 'node_modules/\n',
  'gen/api.ts': '',
  'old.sql': 'DROP TABLE legacy;\n',
}
const GIT_SETTINGS = '[user]\nname = Test\nemail = test@example.com\n[maintenance]\nauto = false\n'

export function makeTarball() {
  const options = { cwd: CHECKOUT, encoding: 'utf8', env: { ...process.env, DSH_SIDECAR: SIDECAR } }
  return execFileSync(process.execPath, ['scripts/dist.mjs', new Home().root], options).trim()
}

export class Team {
  home = new Home({ homeFiles: { '.gitconfig': GIT_SETTINGS } })
  cwd = this.home.project(FILES)
  /** It has no dsh-sidecar until a test adds one. */
  searchPath = [...HOOK_PROGRAM_FOLDERS, path.dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin']

  static async start(files = {}) {
    const team = new Team()
    team.write(files)
    await team.must('git add -A && git commit -qm Start')
    return team
  }

  write(files) {
    writeFiles(this.cwd, files)
  }

  /** As GitHub runs a step. Gives the exit code, and stdout with stderr. */
  run(script, { cwd = this.cwd, env } = {}) {
    const ours = { HOME: this.home.path, PATH: this.searchPath.join(path.delimiter), npm_config_offline: 'true' }
    const args = ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script]
    return new Promise((resolve) => {
      execFile('bash', args, { cwd, env: { ...ours, ...env } }, (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, output: stdout + stderr }),
      )
    })
  }

  async must(script, options) {
    const { code, output } = await this.run(script, options)
    assert.equal(code, 0, output)
    return output.trim()
  }
}
