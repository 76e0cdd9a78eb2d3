// The one set of listeners around a tool call. A row adds its policy, and takes it away when it is switched off.
// No listener throws, since that would end the turn.
import { randomUUID } from 'node:crypto'
import { scopeTarget } from '@deepseek-ai/dsh-scope'
import { SHELL } from '../sandbox.js'
import { passGate } from './pass.js'

/** @import { Agent, Context, Fiber, ToolDecision, ToolExecution } from '../host.js' */
/** @import { CallState, Planner, Policies } from './types.js' */

const OUTERMOST = { prepend: true }

/** @type {Policies} */
const policies = {}
/** The calls that have no result yet. @type {Map<ToolExecution, CallState>} */
export const calls = new Map()
/** Runs while there is a policy. @type {Fiber | undefined} */
let installation

/**
 * @template {keyof Policies} Name
 * @param {Context} ctx the policy is removed when this unloads
 * @param {Name} name
 * @param {Policies[Name]} policy
 */
export function joinGate(ctx, name, policy) {
  ctx.effect(() => {
    policies[name] = policy
    // On the root context, because rows unload in any order.
    installation ??= ctx.root.inject(['tools'], listen)
    return async () => {
      if (policies[name] === policy) delete policies[name]
      const ending = Object.keys(policies).length === 0 ? installation : undefined
      if (ending) installation = undefined
      await ending?.dispose()
    }
  })
}

/**
 * Judges a command's shell insert as the same call of the agent's would be judged.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {{ command: string, cwd?: string, signal: AbortSignal }} insert
 * @returns {Promise<string>} the command to run. Rejects with the reason if none may.
 */
export async function passInsert(ctx, agent, { command, cwd: workdir, signal }) {
  const execution = { name: SHELL, callId: randomUUID(), arguments: { command, workdir }, agent, signal }
  const allow = async () => /** @type {ToolDecision} */ ({ kind: 'allow' })
  /** @type {CallState} */
  const state = { contexts: [], isInsert: true }
  const decision = await passGate(ctx, policies, execution, state, allow)
  if (decision.kind !== 'allow') {
    policies.rules?.release(execution, state)
    throw new Error(decision.reason)
  }
  if (state.passage) policies.rules?.tell(agent, state.passage.report)
  return execution.arguments.command
}

/** @param {Context} ctx */
function listen(ctx) {
  ctx.on(
    'tools/pre-execute',
    (execution, next) => {
      if (calls.has(execution)) return next()
      /** @type {CallState} */
      const state = { contexts: [] }
      calls.set(execution, state)
      // A call that a hook has rewritten goes to the other plugins again, and straight through this listener.
      const again = () =>
        ctx.waterfall(scopeTarget(ctx.tools, execution.agent), 'tools/pre-execute', execution, async () => ({
          kind: 'allow',
        }))
      return passGate(ctx, policies, execution, state, () => (state.rewrittenBy ? again() : next()))
    },
    OUTERMOST,
  )

  ctx.on(
    'tools/execute',
    async (execution, next) => {
      const state = calls.get(execution) ?? { contexts: [] }
      const start = performance.now()
      const result = await (policies.rules?.around(execution, state, next) ?? next())
      state.durationMs = Math.round(performance.now() - start)
      // No later decision can drop the result's `meta`, and dsh freezes the result. A copy that dsh takes for its own
      // stays open to change.
      const mayBeRedacted = policies.hooks && result.meta !== undefined && !state.isFiltered
      return mayBeRedacted ? ctx.tools.markCanonical(execution, { ...result }) : result
    },
    OUTERMOST,
  )

  ctx.on(
    'tools/post-execute',
    async (execution, result, next) => {
      const [state, { rules, hooks }] = [calls.get(execution), policies]
      let decision = await next()
      // dsh also comes here with a call that was denied.
      if (state?.durationMs !== undefined) {
        // One request finds the call's changes and plans its hooks.
        /** @type {ReturnType<Planner>} */
        let accounting
        /** @type {Planner} */
        const account = (params) => (accounting ??= rules?.after(execution, state, result, params))
        decision = (await hooks?.after(execution, state, result, decision, account)) ?? decision
        await account()
      }
      if (!state?.contexts.length) return decision
      return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), ...state.contexts] }
    },
    OUTERMOST,
  )

  ctx.on('tools/result', (execution, result) => {
    const state = calls.get(execution) ?? { contexts: [] }
    calls.delete(execution)
    if (state.durationMs === undefined) policies.rules?.release(execution, state)
    for (const policy of Object.values(policies)) if ('finish' in policy) policy.finish(execution, state, result)
  })
}
