// Gives a subagent that was started from an agent file that file's prompt, and holds it to its tools and its turns.
import { messageOf } from '../../errors.js'
import { userMessage } from '../../messages.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { LOST } from '../../wording.js'
import { activateAgentFile } from '../active.js'
import { tellFailure } from '../failures.js'
import { locationOf } from '../location.js'
import { agentNameOf } from './ids.js'

/** @import { AgentDescribeResult, AgentTools, AgentTurns } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, Disposer } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** dsh's name for the section that opens a system prompt. */
const PERSONA = 'deployment:persona-prefix'

/** The agent file that the settings name for a chat. @type {WeakMap<Agent, string | undefined>} */
const chatAgents = new WeakMap()
/** While the feature runs. @type {((chat: Agent) => Promise<void>) | undefined} */
let equipAgain

/**
 * Gives a chat the prompt and the tools of an agent file, or with no name takes them away.
 * @param {Agent} chat
 * @param {string | undefined} name
 */
export async function runAsAgent(chat, name) {
  if (chatAgents.get(chat) === name) return
  chatAgents.set(chat, name)
  await equipAgain?.(chat)
}

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 */
export async function equipSubagents(ctx, sidecar) {
  /** @type {Map<Agent, Disposer[]>} */
  const equipped = new Map()

  /** @param {Agent} child */
  async function adopt(child) {
    const name = agentNameOf(child) ?? chatAgents.get(child)
    if (!name || equipped.has(child)) return
    equipped.set(child, [])
    const parent = ctx.agents.get(child.session.header.parentSession ?? '')
    const location = locationOf(ctx, (parent ?? child).session.header.cwd)
    const description = await sidecar
      .call('agents/describe', { location, name }, { timeoutMs: PAGE_DEADLINE_MS, repeatable: true })
      .catch((error) => {
        tellFailure(parent, LOST.agentTools(name), error, 'agents')
        return /** @type {AgentDescribeResult} */ ({
          prompt: '',
          tools: { allow: [], deny: [] },
          denial: messageOf(error),
          skills: [],
        })
      })
    const { file, limit, tools, maxTurns } = description
    equipped
      .get(child)
      ?.push(
        ...equip(child, description),
        ...(file ? [activateAgentFile(child, { file, limit, hasToolList: Boolean(tools), lasts: 'session' })] : []),
        ...(maxTurns && agentNameOf(child) ? [limitTurns(child, parent, maxTurns)] : []),
      )
  }

  equipAgain = (chat) => {
    for (const dispose of equipped.get(chat) ?? []) void dispose()
    equipped.delete(chat)
    return adopt(chat)
  }
  ctx.on('agent/created', ({ agent }) => adopt(agent))
  ctx.on('agent/disposed', ({ agent }) => void equipped.delete(agent))
  // What is registered through an agent outlives the plugin.
  ctx.effect(() => () => {
    for (const [child, disposers] of equipped) {
      // Once we unload, nothing would limit its tools, so it is stopped.
      if (child.status === 'running') child.cancel({ kind: 'disposed' })
      for (const dispose of disposers) void dispose()
    }
    equipped.clear()
    equipAgain = undefined
  })
  await Promise.all(ctx.agents.list().map(adopt))
}

/**
 * @param {Agent} child
 * @param {AgentDescribeResult} description
 * @returns {Disposer[]}
 */
function equip(child, { prompt, tools, denial }) {
  const { ctx } = child
  const order = ctx.systemPrompt.getSectionOrder('DEPLOYMENT_PERSONA_PREFIX')
  const persona = prompt ? [ctx.systemPrompt.section({ name: PERSONA, order, interpolate: false, text: prompt })] : []
  if (!tools) return persona
  /** @param {{ name: string }} tool */
  const isAllowed = ({ name }) => matches(tools.allow, name) && !matches(tools.deny, name)
  return [
    ...persona,
    // This also keeps dsh from sending what belongs to a tool, such as the list of skills.
    ...ctx.tools.schemas(child).flatMap((tool) => (isAllowed(tool) ? [] : restrict(ctx, tool.name))),
    // These two cover what `restrict` does not: tools that appear later, and those registered on this very agent.
    ctx.tools.guard((call) => (isAllowed(call) ? undefined : denial)),
    ctx.tools.presentAs('native'),
    ctx.on(
      'system-prompt/assemble',
      async (_draft, _request, next) => {
        const assembly = await next()
        const advice = new Set(assembly.tools.filter((tool) => !isAllowed(tool)).map(({ name }) => `tool:${name}`))
        const sections = assembly.sections.filter(({ name }) => !advice.has(name))
        return { ...assembly, sections, tools: assembly.tools.filter(isAllowed) }
      },
      { prepend: true },
    ),
  ]
}

/**
 * Claude Code's turn is dsh's step.
 * @param {Agent} child
 * @param {Agent | undefined} parent
 * @param {AgentTurns} turns
 * @returns {Disposer}
 */
function limitTurns(child, parent, { count, report }) {
  return child.ctx.on('agent/pre-step', async ({ agent, step }, next) => {
    if (agent !== child || step <= count) return next()
    parent?.inject(userMessage(report, { kind: 'agent-turn-limit' }))
    // A step that is only rejected is reported as "declined the task".
    child.cancel({ kind: 'parent' })
    return { kind: 'reject' }
  })
}

/**
 * @param {Context} ctx the agent's
 * @param {string} tool
 * @returns {Disposer[]} none for a tool that dsh does not let a plugin restrict
 */
function restrict(ctx, tool) {
  try {
    return [ctx.tools.restrict({ deny: [tool] })]
  } catch {
    return []
  }
}

/**
 * @param {AgentTools['allow']} patterns
 * @param {string} name
 */
const matches = (patterns, name) =>
  patterns.some((pattern) => (pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern))
