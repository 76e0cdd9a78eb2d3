// Starts a subagent: for the tool `start_agent`, or for a skill or command that forks.
import { randomUUID } from 'node:crypto'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { LOST } from '../../wording.js'
import { activeIn, startWith } from '../active.js'
import { tell, tellFailure } from '../failures.js'
import { locationOf } from '../location.js'
import { preloadSkill } from '../skills/fill.js'
import { newAgentId } from './ids.js'

/** @import { AgentDescribeResult } from '../../../schemas/protocol.js' */
/** @import { Agent, ContentBlock, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Activation } from '../active.js' */

/**
 * @typedef {object} Task
 * @property {AgentDescribeResult} [described] without it, or without its `name`, an ordinary subagent does the task
 * @property {string} label
 * @property {ContentBlock[]} content
 * @property {AbortSignal} signal
 * @property {boolean} [waits] the caller takes the result, and dsh tells the parent nothing
 * @property {Omit<Activation, 'lasts'>} [forked] the skill or command whose text is the task
 */

/** A preset without this tool of dsh's, such as `minimal`, has no subagents. */
const SUBAGENT_CONTROL = 'send_message'

/** @type {(ctx: Context, agent: Agent) => boolean} */
export const hasSubagents = (ctx, agent) =>
  agent.session.header.origin !== 'subagent' && Boolean(ctx.get('tools')?.get(SUBAGENT_CONTROL, agent))

/**
 * A chat that runs as an agent with a list of tools starts no subagent, since that would not be held to the list.
 * @type {(ctx: Context, agent: Agent) => boolean}
 */
export const canDelegate = (ctx, agent) => hasSubagents(ctx, agent) && !activeIn(agent).some((one) => one.hasToolList)

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Agent} parent
 * @param {string} name
 * @param {AbortSignal} signal
 */
export async function describeAgent(ctx, sidecar, parent, name, signal) {
  const { provider = '', model = '' } = parent.session.requestHeader()?.config ?? parent.options
  // Without the list, the user is told that the file's model was not found.
  const others = await ctx
    .get('llm')
    ?.listModels(provider)
    .catch(() => [])
  const models = [model, ...(others ?? []).map(({ id }) => id)]
  const params = { location: locationOf(ctx, parent.session.header.cwd), name, models }
  return sidecar.call('agents/describe', params, { timeoutMs: PAGE_DEADLINE_MS, repeatable: true, signal })
}

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Agent} parent
 * @param {Task} task
 */
export async function startAgent(ctx, sidecar, parent, { described, label, content, signal, waits, forked }) {
  const subagents = /** @type {Context['subagents']} */ (ctx.get('subagents'))
  const { name, skills = [], model, notice } = described ?? {}
  const childId = name ? newAgentId(name) : randomUUID()
  if (notice) tell(parent, { kind: 'success', text: notice }, 'agents')
  /** @type {Activation[]} */
  const activations = forked ? [{ ...forked, lasts: 'session' }] : []
  const prompt = [...content]
  for (const skill of skills) {
    try {
      const { text, effect } = await preloadSkill(ctx, sidecar, { agent: parent, name: skill, signal })
      prompt.push({ type: 'text', text })
      if (effect) activations.push({ file: effect.file, limit: effect.limit, lasts: 'session' })
    } catch (error) {
      if (!signal.aborted) tellFailure(parent, LOST.agentSkill(skill), error, 'agents')
    }
  }
  const request = { parent, prompt, maxDepth: subagents.resolveMaxDepth(), ...(model && { agentOptions: { model } }) }
  const delivery = waits ? 'caller' : 'parent'
  return startWith(childId, activations, () =>
    subagents.startActivation({ provider: 'spawn', childId, label, delivery, signal, request }),
  )
}
