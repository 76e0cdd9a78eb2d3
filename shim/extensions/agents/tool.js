// Gives each conversation the tool that starts its project's agents, and keeps their list in step with the files.
import { existsSync } from 'node:fs'
import { choicesFile, onChoicesChanged } from '../../project/changes.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { LOST } from '../../wording.js'
import { tellFailure } from '../failures.js'
import { locationOf } from '../location.js'
import { useQueue } from '../queue.js'
import { useWatcher } from '../watcher.js'
import { canDelegate, describeAgent, hasSubagents, startAgent } from './start.js'

/** @import { AgentListResult, AgentStartTool } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, Disposer, ToolDefinition } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** @typedef {{ declaration?: string, list?: string, withdraw?: Disposer, paths: string[], hasFailed?: boolean }} Offer */

const READING = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true }
/** Our part of what dsh sends as a message whenever it changes. */
const LIST = { name: 'extension-manager:agents', order: 140 }

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 */
export function offerAgents(ctx, sidecar) {
  /** @type {Map<Agent, Offer>} */
  const offers = new Map()
  const enqueue = useQueue(ctx)
  const refreshAll = () => refresh([...offers.keys()])
  const watch = useWatcher(ctx, refreshAll)

  /**
   * @param {Agent} agent
   * @param {Map<string | undefined, Promise<AgentListResult>>} answers by folder, shared by one refresh
   */
  async function update(agent, answers) {
    const { cwd } = agent.session.header
    const mayHaveAgents = existsSync(choicesFile()) && hasSubagents(ctx, agent)
    if (mayHaveAgents && !answers.has(cwd)) {
      answers.set(cwd, sidecar.call('agents/list', { location: locationOf(ctx, cwd) }, READING))
    }
    const { tool, list, watch: paths = [] } = (mayHaveAgents && (await answers.get(cwd))) || {}
    const offer = offers.get(agent)
    if (!offer) return
    Object.assign(offer, { list, paths, hasFailed: false })
    const declaration = tool ? JSON.stringify(tool) : undefined
    if (declaration === offer.declaration) return
    void offer.withdraw?.()
    offer.declaration = declaration
    offer.withdraw = tool ? agent.ctx.tools.register(defineTool(ctx, sidecar, agent, tool)) : undefined
  }

  /**
   * Never rejects.
   * @param {Agent[]} agents
   */
  function refresh(agents) {
    const work = async () => {
      const answers = new Map()
      for (const agent of agents) {
        await update(agent, answers).catch((error) => {
          Object.assign(offers.get(agent) ?? {}, { hasFailed: true })
          tellFailure(agent, LOST.agents, error, 'agents')
        })
      }
      watch([...offers.values()].flatMap(({ paths }) => paths))
    }
    // The queue refuses work once the feature unloads.
    return enqueue(undefined, work).catch(() => {})
  }

  /** @param {Agent[]} agents */
  async function add(agents) {
    const conversations = agents.filter((agent) => agent.session.header.origin !== 'subagent' && !offers.has(agent))
    for (const agent of conversations) offers.set(agent, { paths: [] })
    if (conversations.length) await refresh(conversations)
  }

  ctx.systemPrompt.context({
    ...LIST,
    interpolate: false,
    text: ({ agent }) => (agent && canDelegate(ctx, agent) && offers.get(agent)?.list) || '',
  })
  ctx.on('agent/created', ({ agent }) => add([agent]))
  ctx.on('agent/disposed', ({ agent }) => void offers.delete(agent))
  ctx.on('agent-preset/selected', () => void refreshAll())
  ctx.on('agent/status', ({ agent, status }) => {
    if (status === 'idle' && offers.get(agent)?.hasFailed) void refresh([agent])
  })
  onChoicesChanged(ctx, refreshAll)
  // What is registered through an agent outlives the plugin.
  ctx.effect(() => () => {
    for (const offer of offers.values()) void offer.withdraw?.()
    offers.clear()
  })
  return add(ctx.agents.list())
}

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Agent} parent
 * @param {AgentStartTool} tool
 * @returns {ToolDefinition}
 */
function defineTool(ctx, sidecar, parent, { name, description, parameters, beforeId, withoutPrompt }) {
  return {
    name,
    description,
    parameters: /** @type {ToolDefinition['parameters']} */ (parameters),
    output: { schema: { type: 'string' }, render: (_, id) => [{ type: 'text', text: `${beforeId}${id}` }] },
    async execute({ agent, description: summary, prompt }, { signal }) {
      // dsh does not check a call against `parameters`.
      if (typeof prompt !== 'string' || !prompt.trim()) throw new Error(withoutPrompt)
      const described = await describeAgent(ctx, sidecar, parent, String(agent), signal)
      if (!described.name) throw new Error(described.denial)
      const label = summary ? `${described.name}: ${summary}` : described.name
      const content = [{ type: 'text', text: prompt }]
      return (await startAgent(ctx, sidecar, parent, { described, label, content, signal })).childId
    },
  }
}
