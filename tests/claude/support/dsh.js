import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { SIDECAR, startHost, toolCall } from '../../support/index.js'
import { Session } from '../../support/session.js'
import { HOMES, observe } from './run.js'

const CALLS = {
  read: ({ file }) => toolCall('read', { file_path: file }),
  write: ({ file, content }) => toolCall('write', { file_path: file, content }),
  edit: ({ file, from, to }) => [
    toolCall('read', { file_path: file }),
    toolCall('edit', { file_path: file, old_string: from, new_string: to }),
  ],
  shell: ({ command }) => toolCall('bash', { command, description: 'Run it' }),
  skill: ({ name, args }) => toolCall('skill', { name, args }),
  agent: ({ name }) => toolCall('start_agent', { agent: name, description: 'Work', prompt: 'Do it.' }),
  verdict: ({ answer }) => JSON.stringify(answer),
}

/** These rows of dsh's cost time at every turn, and change nothing that the model or a hook gets. */
const BOOKKEEPING = [
  'session-checkpoint-policy',
  'session-log-deepseek',
  'session-projection-cache',
  'session-title-llm',
  'workspace-changes',
]

/** A host whose user says no to every question, which is what `claude -p` does. */
export async function startFixtureHost() {
  const host = await startHost({ parent: HOMES, patch: BOOKKEEPING.map((id) => ({ id, disabled: true })) })
  await host.run((ctx) => {
    const firstChoice = ({ id, options }) => ({ id, selected: [options[0].label] })
    ctx.on('approval/request', async () => 'rejected', { prepend: true })
    ctx.on('user-questions/request', async ({ questions }) => ({ answers: questions.map(firstChoice) }), {
      prepend: true,
    })
  })
  return host
}

/** A chat of the default preset that can be closed. The web app's stay open, and each new trust reloads them all. */
async function openSession(host, cwd) {
  const id = await host.run(async (ctx, folder, { state }) => {
    state.chat = await ctx.get('agents').create({
      sessionId: `session-${crypto.randomUUID()}`,
      meta: { cwd: folder, agentPreset: 'standard' },
      agentOptions: ctx.get('agentDefaultModel').currentSelection(),
      setup: async (scope) => void (await ctx.get('agentPresets').mount(scope, 'standard')),
    })
    return state.chat.agent.id
  }, cwd)
  return new Session(host, id, cwd)
}

/** As the web app's composer does: a line that names a command runs it, and any other line is a prompt. */
async function type(session, line) {
  if (!line.startsWith('/')) return session.send(line)
  return session.command(line).catch((error) => {
    if (!error.message.startsWith('Unknown command')) throw error
    return session.send(line, [], { allowError: true })
  })
}

/** Gives a fixture's facts on dsh. Fixtures share the host's home, so run one at a time. */
export async function observeDsh(host, fixture) {
  const { home, model } = host
  const choose = (cwd, ...words) => execFileSync(SIDECAR, ['project', ...words], { cwd, env: home.environment('') })
  async function open(cwd) {
    if (fixture.personal) choose(cwd, 'use', '--personal')
    choose(cwd, 'trust')
    const session = await openSession(host, cwd)
    return {
      isSubagent: (request) => request.sessionId !== session.id,
      async turn(prompt, prepare) {
        const before = model.steps().length
        prepare(model)
        await type(session, prompt)
        await session.run(async (ctx, agent) => (await ctx.get('subagents').waitForChildren(agent), agent.whenIdle()))
        return model.steps().slice(before)
      },
    }
  }
  try {
    return await observe({ home, calls: CALLS, open }, fixture)
  } finally {
    await host.run(async (_, __, { state }) => void (await state.chat?.dispose()))
    if (fixture.personal) choose(home.root, 'forget', '--personal')
    const personal = fs.readdirSync(home.path).filter((name) => name !== path.basename(home.dshHome))
    for (const name of personal) fs.rmSync(path.join(home.path, name), { recursive: true, force: true })
  }
}
