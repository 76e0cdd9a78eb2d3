// The ast-grep program, and projects that hold the same patterns as its rules and as ours.
import { execFileSync, spawnSync } from 'node:child_process'
import path from 'node:path'
import { resolveBinaryPath } from '@ast-grep/cli/postinstall.js'
import { writeFiles } from './home.js'

/** The native program, without Node in front of it. */
export const AST_GREP = resolveBinaryPath()

const run = (cwd, program, args) => {
  const { stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 1 << 30 })
  if (!stdout) throw new Error(`${program}: ${stderr}`)
  return JSON.parse(stdout)
}

/** Each is named by its number. A pattern in Go that is a call needs a function around it there. */
export function astGrepRules(language, patterns) {
  const written = (pattern) =>
    language === 'go' && /^[\w$.]+\(.*\)$/.test(pattern)
      ? { context: `func _() { ${pattern} }`, selector: 'call_expression' }
      : pattern
  const rules = patterns.map((pattern, id) => ({ id: `${id}`, language, rule: { pattern: written(pattern) } }))
  return rules.map((rule) => JSON.stringify(rule)).join('\n---\n')
}

/** Commits a rule for each pattern, and leaves `files` as new ones. */
export function codeProject(cwd, patterns, files) {
  const rule = (pattern) => `---\nfiles: [src/]\nforbidCode: '${pattern.replaceAll("'", "''")}'\n---\nDo not.\n`
  writeFiles(cwd, Object.fromEntries(patterns.map((pattern, id) => [`.dsh/rules/${id}.md`, rule(pattern)])))
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd })
  git('init', '-q')
  git('add', '-A')
  git('commit', '-qm', 'Start')
  writeFiles(cwd, files)
}

const distinct = (places) => [...new Set(places)].sort()

/** What `check` finds, as `file:line pattern's number`, or with a finding's code in place of the number. */
export function checked(cwd, sidecar) {
  const { findings } = run(cwd, sidecar, ['check', '--since', 'HEAD', '--format', 'json'])
  const what = ({ rule, code }) => (rule ? path.basename(rule, '.md') : code)
  return distinct(findings.map((finding) => `${finding.path}:${finding.line} ${what(finding)}`))
}

/** What `ast-grep scan` finds, in the same form. */
export function scanned(cwd, language, patterns) {
  const matches = run(cwd, AST_GREP, [
    'scan',
    '--inline-rules',
    astGrepRules(language, patterns),
    '--json=compact',
    'src',
  ])
  return distinct(matches.map(({ file, range, ruleId }) => `${file}:${range.start.line + 1} ${ruleId}`))
}
