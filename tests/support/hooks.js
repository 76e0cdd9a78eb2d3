// What the tests of hooks share: a host whose questions are answered by the test, and looks at a session's folder.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { SIDECAR } from './home.js'
import { startHost, toolCall, waitFor } from './index.js'

/** The host also has `setHooks`, `choose`, `answerWith` and `takeAsked`. */
export async function startHooksHost(options) {
  const host = await startHost(options)
  // Stands in for the two panels. The row is restarted so that its listeners come first, as they do before the real ones.
  await host.run((ctx, _, { state }) => {
    state.asked = []
    const approve = async ({ reason }) => (state.asked.push(reason), state.saysYes ? 'allowed-once' : 'rejected')
    ctx.on('approval/request', approve, { prepend: true })
    const answer = async ({ agent, questions: [{ id, question, options: choices }] }) => {
      state.asked.push(`question in ${agent.id}: ${question}`)
      return { answers: [{ id, selected: [choices[state.saysYes ? 1 : 0].label] }] }
    }
    ctx.on('user-questions/request', answer, { prepend: true })
  })
  await host.setRowEnabled('extension-manager', false)
  await host.setRowEnabled('extension-manager', true)
  await waitFor(() => host.call('hooks/recent').catch(() => undefined))

  const file = path.join(host.home.dshHome, 'hooks.json')
  return Object.assign(host, {
    setHooks: (events) => fs.writeFileSync(file, hooksJson(events)),
    choose: (cwd, ...words) =>
      execFileSync(SIDECAR, ['project', ...words, '--cwd', cwd], { env: host.home.environment('') }),
    answerWith: (saysYes) => host.run((_, value, { state }) => void (state.saysYes = value), saysYes),
    takeAsked: () => host.run((_, __, { state }) => state.asked.splice(0)),
  })
}

/** Each event has a command, a hook's keys with its `matcher`, or a list of those. */
export function hooksJson(events) {
  const groupOf = (hook) => {
    const { matcher, ...keys } = typeof hook === 'string' ? { command: hook } : hook
    return { matcher, hooks: [{ type: 'command', ...keys }] }
  }
  const groups = Object.entries(events).map(([event, hooks]) => [event, [hooks].flat().map(groupOf)])
  return JSON.stringify({ hooks: Object.fromEntries(groups) })
}

export const answering = (output) => `echo '${JSON.stringify({ hookSpecificOutput: output })}'`
export const bash = (command) => toolCall('bash', { command, description: 'Run it' })
export const write = (name, content = 'x') => toolCall('write', { file_path: name, content })
export const has = ({ cwd }, name) => fs.existsSync(path.join(cwd, name))
export const read = (session, name) => (has(session, name) ? fs.readFileSync(path.join(session.cwd, name), 'utf8') : '')
/** The inputs that `cat >> log` has collected. */
export const logged = (session) => read(session, 'log').split('\n').filter(Boolean).map(JSON.parse)

export async function noticesWith(session, text) {
  const rows = await session.events('command/done')
  return rows.map(({ data }) => data.text ?? '').filter((row) => row.includes(text))
}

/** The rows of dsh's terminal tools, which no preset has. */
export const TERMINALS = {
  id: 'terminals',
  name: 'cordis:group',
  group: true,
  isolate: { terminals: true },
  config: ['terminal', 'terminal-bash', 'tool-terminal'].map((name) => ({
    id: `test-${name}`,
    name: `@deepseek-ai/dsh-${name}`,
  })),
}
