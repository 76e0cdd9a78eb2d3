// Which agent, skill and command files are at work in each session, and the limits that they put on its tools.
import { joinGate } from '../gate/index.js'
import { callOf } from '../gate/pass.js'
import { PAGE_DEADLINE_MS } from '../route.js'
import { useSidecar } from '../sidecar/index.js'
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

/** By session id, so that a subagent can be given its own before it exists. @type {Map<string, Activation[]>} */
const active = new Map()

/**
 * @param {string} sessionId
 * @param {Activation} activation
 * @returns {() => void} ends it early
 */
export function activate(sessionId, activation) {
  const others = (active.get(sessionId) ?? []).filter(({ file }) => file !== activation.file)
  active.set(sessionId, [...others, activation])
  return () =>
    void (
      active.has(sessionId) && active.set(sessionId, active.get(sessionId)?.filter((one) => one !== activation) ?? [])
    )
}

/**
 * An agent's file for as long as the session runs as that agent, and a skill or command from its call on.
 * @type {(agent: Agent) => Activation[]}
 */
export const activeIn = (agent) => active.get(agent.id) ?? []

/** For a subagent that could not be started. @type {(sessionId: string) => void} */
export const deactivate = (sessionId) => void active.delete(sessionId)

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
  })
  ctx.on('session/event', ({ id }, { type }) => {
    if (type !== 'turn/end') return
    for (const activation of active.get(id) ?? []) if (activation.lasts === 'turn') activation.limit = null
  })
  ctx.on('agent/disposed', ({ agent }) => deactivate(agent.id))
  ctx.effect(() => () => active.clear())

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
