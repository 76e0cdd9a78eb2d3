// The hooks' part in the gate: PreToolUse, PostToolUse and PostToolUseFailure. Also PermissionRequest, and the
// Notification that dsh is waiting for the user.
import { failedCheckOf, forUserAlone } from '../../ask.js'
import { calls, joinGate } from '../../gate/index.js'
import { callOf } from '../../gate/pass.js'
import { resumeQueue } from '../../inbox.js'
import { textOf } from '../../messages.js'
import { LOST } from '../../wording.js'
import { REQUEST, hookMessage } from './runner.js'
import { awaitSubagentResults } from './subagent-results.js'

/** @import { HookEvent, HookVerdict } from '../../../schemas/protocol.js' */
/** @import { CallState } from '../../gate/types.js' */
/** @import { Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { WatchKnownFiles } from './known-files.js' */
/** @import { Runner } from './runner.js' */

const OUTERMOST = { prepend: true }

/**
 * Keeps what must wait for the call's result.
 * @param {CallState} state
 * @param {HookEvent} event
 * @param {HookVerdict} verdict
 */
function keep(state, event, { context, halt }) {
  state.halt ??= halt
  // A hook that checks both versions of a rewritten call says the same twice.
  const isNew = context && !state.contexts.some(({ content }) => textOf(content).includes(context))
  if (isNew) state.contexts.push(hookMessage(event, context))
}

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Runner} runner
 * @param {WatchKnownFiles} watchKnownFiles
 */
export function hookCalls(ctx, sidecar, runner, watchKnownFiles) {
  const event = 'PreToolUse'
  const waitsForSubagent = awaitSubagentResults(ctx, runner)
  joinGate(ctx, 'hooks', {
    partBefore: async (agent, { rewrittenBy }) =>
      (await runner.has(agent, event)) ? { session: runner.describe(agent, event), rewrittenBy } : undefined,

    async before({ agent, signal }, state, params, given) {
      const { hooks: plan, ruling, reasons } = given ?? (await sidecar.call('gate/before', params, REQUEST))
      if (!plan || !params.hooks) return ruling ?? { kind: 'go' }
      const { session, rewrittenBy } = params.hooks
      const hooks = { session, occasion: /** @type {const} */ ({ event, call: params.call, rewrittenBy }) }
      const finished = await runner.runPlan(agent, hooks, plan, signal)
      if (ruling) return ruling
      const request = { hooks: { ...hooks, findings: plan.findings, finished }, reasons }
      const decided = await sidecar.call('gate/decide', request, REQUEST)
      keep(state, event, runner.apply(agent, event, decided.hooks))
      return decided.ruling
    },

    fail(agent, error) {
      if (!runner.mayHave(agent, event)) return []
      runner.tellFailure(agent, LOST.hooks, error)
      return [failedCheckOf(LOST.hooks, error)]
    },

    async after(execution, state, result, decision, getPlan) {
      const { agent, signal } = execution
      if (!result.isError && waitsForSubagent(agent, callOf(execution), result.value)) return decision
      const after = result.isError ? 'PostToolUseFailure' : 'PostToolUse'
      const text = textOf(result.content)
      const outcome = result.isError ? { error: text } : { response: text, value: result.value }
      const data = () => ({ call: callOf(execution), durationMs: state.durationMs, ...outcome })
      /** @type {Awaited<ReturnType<WatchKnownFiles>> | undefined} */
      let compare
      const beforeJobs = async () => (compare = agent && (await watchKnownFiles(agent, after, result)))
      const verdict = await runner.run(agent, after, data, signal, { getPlan, beforeJobs })
      const changes = signal.aborted ? undefined : await compare?.()
      keep(state, after, verdict)
      if (changes) state.contexts.push(hookMessage(after, changes))
      if (verdict.updatedOutput == null || decision.kind !== 'accept') return decision
      // The `meta` of a read or a search repeats the lines that the hook may have redacted.
      Reflect.deleteProperty(result, 'meta')
      const content = [{ type: 'text', text: verdict.updatedOutput }]
      return { kind: 'accept', content, additionalContexts: decision.additionalContexts }
    },

    // A turn that is stopped any earlier would report a call that has run as aborted.
    finish({ agent }, { halt: reason }) {
      if (!reason || !agent) return
      agent.cancel({ kind: 'hook', reason }, { keepInbox: true })
      resumeQueue(agent)
    },
  })

  ctx.on(
    'approval/request',
    async (request, askUser) => {
      const { agent, toolName: tool, callId, signal } = request
      const [execution, state] = [...calls].find(([one]) => one.agent === agent && one.callId === callId) ?? []
      const call = execution ? callOf(execution) : { id: callId ?? '', name: tool, input: {} }
      const verdict = await runner.run(agent, 'PermissionRequest', () => ({ call }), signal)
      if (state) keep(state, 'PermissionRequest', verdict)
      if (signal?.aborted) return 'cancelled'
      if (verdict.objection) return 'rejected'
      if (verdict.approves && !forUserAlone.has(request)) return 'allowed-once'
      void runner.run(agent, 'Notification', () => ({ waitingFor: { kind: 'approval', tool } }))
      return askUser()
    },
    OUTERMOST,
  )
  ctx.on(
    'user-questions/request',
    ({ agent, questions: [{ question }] }, next) => {
      void runner.run(agent, 'Notification', () => ({ waitingFor: { kind: 'answer', question } }))
      return next()
    },
    OUTERMOST,
  )
}
