// Which agent, skill and command files are at work in each session, and the limits that they put on its tools.
import { joinGate } from '../gate/index.js'
import { callOf } from '../gate/pass.js'
import { PAGE_DEADLINE_MS } from '../route.js'
import { useSidecar } from '../sidecar/index.js'
import { calledIn, recordCall } from './called.js'
import { folderOf, locationOf } from './location.js'

/** @import { ToolLimit } from '../../schemas/protocol.js' */
/** @import { Agent, Context } from '../host.js' */

/**
 * @typedef {object} Activation
 * @property {string} file the absolute path of the agent's, skill's or command's file
 * @property {ToolLimit | null} [limit]
 * @property {boolean} [hasToolList] it is an agent that may use only some tools
 * @property {'turn' | 'session'} lasts how long its limit holds
 */

/** Each session's agent file, which is read again whenever the session opens. @type {WeakMap<Agent, Activation>} */
const agentFiles = new WeakMap()
/** By session id: the skills and commands of a subagent that has no log yet. @type {Map<string, Activation[]>} */
const promised = new Map()

/**
 * @param {Agent} agent
 * @param {Activation} activation of the agent file that it runs as
 * @returns {() => void} ends it
 */
export function activateAgentFile(agent, activation) {
  agentFiles.set(agent, activation)
  return () => void (agentFiles.get(agent) === activation && agentFiles.delete(agent))
}

/**
 * @template T
 * @param {string} childId
 * @param {Activation[]} activations
 * @param {() => Promise<T>} start creates the subagent of that id
 */
export function startWith(childId, activations, start) {
  promised.set(childId, activations)
  return start().catch((error) => {
    promised.delete(childId)
    throw error
  })
}

/**
 * An agent's file for as long as the session runs as that agent, and a skill or command from its call on.
 * @type {(agent: Agent) => Activation[]}
 */
export const activeIn = (agent) =>
  [agentFiles.get(agent) ?? [], promised.get(agent.id) ?? [], calledIn(agent.session)].flat()

/** @param {Context} ctx */
export function apply(ctx) {
  const sidecar = useSidecar(ctx)
  /** What held for its parent when a subagent was started. @type {WeakMap<Agent, ToolLimit[]>} */
  const inherited = new WeakMap()
  /** @type {(agent: Agent) => ToolLimit[]} */
  const limitsOf = (agent) => [...(inherited.get(agent) ?? []), ...activeIn(agent).flatMap(({ limit }) => limit ?? [])]

  ctx.on('agent/created', ({ agent }) => {
    const { origin, parentSession = '' } = agent.session.header
    const parent = origin === 'subagent' && ctx.get('agents')?.get(parentSession)
    if (parent) inherited.set(agent, limitsOf(parent))
    for (const activation of promised.get(agent.id) ?? []) recordCall(agent.session, activation)
    promised.delete(agent.id)
  })

  joinGate(ctx, 'limits', {
    async judge(execution, { isInsert }) {
      const { agent, signal } = execution
      const limits = agent ? limitsOf(agent) : []
      if (!agent || limits.length === 0) return undefined
      const location = locationOf(ctx, folderOf(ctx, agent))
      const params = { call: callOf(execution), isInsert, limits, location }
      const options = { signal, timeoutMs: PAGE_DEADLINE_MS, repeatable: true }
      return (await sidecar.call('gate/limit', params, options)).ruling ?? undefined
    },
  })
}
