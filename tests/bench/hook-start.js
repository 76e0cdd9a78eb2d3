// What `dsh-sidecar hook` adds to each tool call of another agent.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { Home } from '../support/home.js'
import { race, row } from './measure.js'

const FILES = 100_000
const GUARDS = 50
const HEADERS = [
  (index) => `paths: ['src/**/*.py']\nforbid: '(?i)\\bforbidden_${index}\\s*\\('`,
  (index) => `paths: ['src/**/*.py']\nforbidCode: 'banned_${index}($$$)'`,
  (index) => `paths: ['generated_${index}/**']\nreadOnly: true`,
  (index) => `forbidRun: 'tool_${index} push --force|-f'`,
  (index) => String.raw`forbidCommands: '^deploy_${index}\s+\w{2,20}'`,
]
const CONTENT = Array.from({ length: 100 }, (_, at) => `value_${at} = compute(value_${at - 1}, "text")\n`).join('')

export default async function hookStart(binary) {
  const name = (index) => `src/${Math.floor(index / 1000)}/${Math.floor(index / 20) % 50}/file_${index}.py`
  const sources = Array.from({ length: FILES }, (_, index) => [name(index), `value = ${index}\n`])
  const rules = Array.from({ length: GUARDS }, (_, index) => [
    `.dsh/rules/${index}.md`,
    `---\n${HEADERS[index % HEADERS.length](index)}\n---\nDo not do that.\n`,
  ])
  const home = new Home()
  const cwd = home.project(Object.fromEntries([...sources, ...rules]))
  const env = home.environment('')
  const hook = (tool_name, tool_input) => {
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd, tool_name, tool_input })
    return execFileSync(binary, ['hook', 'claude'], { cwd, env, input, encoding: 'utf8' })
  }
  const write = (line) => hook('Write', { file_path: name(7), content: CONTENT + line })
  const times = await race(
    [
      () => assert.equal(write('fine()'), ''),
      () => assert.equal(hook('Bash', { command: 'tool_48 push && git status' }), ''),
      () => assert.match(write('forbidden_45(); banned_46()'), /forbidden_45.*banned_46/),
      () => execFileSync(process.execPath, ['-e', '']),
    ],
    { rounds: 50 },
  )
  const node = times.pop()
  const description = 'the slowest of a write, a command and a refusal in another agent, against an empty Node start'
  return [row('hookStart', description, Math.max(...times), node, 0.25)]
}
