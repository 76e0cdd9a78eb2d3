import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { agentProgram } from '../../../scripts/setup/agents.mjs'
import { assertOffline } from '../../../scripts/setup/offline.mjs'
import { writeFiles } from '../../support/home.js'
import { ScriptedModel } from '../../support/model.js'
import { spell } from '../../support/steps.js'
import { withDeadline } from '../../support/wait.js'
import { AGENTS } from './agents.js'

export { edit, read, shell, write } from '../../support/steps.js'

export const AGENT_NAMES = Object.keys(AGENTS)

const groups = new Set()
process.on('exit', () => groups.forEach(endGroup))

function endGroup(pid) {
  groups.delete(pid)
  try {
    process.kill(-pid, 'SIGKILL')
  } catch {
    // The group is empty.
  }
}

async function runToEnd(program, args, options) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'], detached: true })
  groups.add(child.pid)
  const output = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text
      if (process.env.DSH_TEST_VERBOSE) process.stderr.write(text)
    })
  }
  try {
    const [code] = await withDeadline(once(child, 'close'), () => `${program} did not exit:\n${output.stderr}`)
    return { code, ...output }
  } finally {
    endGroup(child.pid)
  }
}

/**
 * Runs one turn of the real `claude`, `codex`, `gemini` or `copilot` in the folder `cwd`, with the scratch `Home`.
 *
 * - `steps`: what the model does, from tests/support/steps.js; it says "Done." after the last
 * - `args`, `env`: more arguments and variables, such as another `PATH`
 * - `approved`: the tools that Claude Code may use without asking, joined by commas
 * - `prepare(model)`: adds scripts that come before `steps`, such as a subagent's
 *
 * Gives `{ code, stdout, stderr, requests, results }`. Each request has `text`, `newTexts` and `body`, and Claude
 * Code's are whole `ModelRequest`s. `results[i]` is the text that the model received in answer to step `i`.
 */
export async function runAgent(name, { home, cwd, prompt = 'go', steps = [], args = [], env, approved, prepare }) {
  assertOffline()
  const { api, start, calls } = AGENTS[name]
  const model = await ScriptedModel.start('Done.', api)
  try {
    const { replies, ends } = spell(steps, calls, cwd)
    prepare?.(model)
    model.script(() => true, replies)
    const launch = start({ prompt, url: model.url, cwd, approved })
    writeFiles(home.path, launch.homeFiles)
    const temporary = path.join(home.root, 'tmp')
    fs.mkdirSync(temporary, { recursive: true })
    const scratch = { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: home.path, TMPDIR: temporary }
    const options = { cwd, env: { ...scratch, ...launch.env, ...env } }
    const outcome = await runToEnd(agentProgram(name), [...launch.args, ...args], options)
    model.rethrow()
    const requests = model.steps()
    return { ...outcome, requests, results: ends.map((end) => requests[end]?.newTexts.join('\n')) }
  } finally {
    model.close()
  }
}
