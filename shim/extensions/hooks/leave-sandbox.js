// Asks whether a project's hook that the sandbox has stopped may run outside it.
import { askUser, mainAgentOf } from '../../ask.js'

/** @import { HookFinished, HookJob, HookRunParams } from '../../../schemas/protocol.js' */
/** @import { Agent, Context } from '../../host.js' */
/** @import { CallOptions, Connection } from '../../sidecar/connection.js' */

/** By conversation and trusted version: whether the hook was let out. @type {WeakMap<Agent, Map<string, Promise<boolean>>>} */
const choices = new WeakMap()
/** @type {CallOptions} */
const REQUEST = { repeatable: true, timeoutMs: 10_000 }

/**
 * A no holds for the conversation.
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {{ agent: Agent, params: HookRunParams, finished: HookFinished, signal: AbortSignal }} run
 * @returns {Promise<HookJob | undefined>} after a yes, the hook's job outside the sandbox
 */
export async function offerToLeaveSandbox(ctx, sidecar, { agent, params, finished: { hook, outcome }, signal }) {
  const { question } = await sidecar.call('hooks/question', { hook, outcome }, REQUEST)
  if (!question) return undefined
  const [main, { digest }] = [mainAgentOf(ctx, agent), question]
  const known = choices.get(main) ?? new Map()
  const choose = async () => {
    const { answer } = await askUser(ctx, agent, signal, question)
    if (answer !== 'no') known.delete(digest)
    if (answer !== 'yes') return false
    const choice = /** @type {const} */ ({ action: 'leaveSandbox', digest })
    await sidecar.call('project/choose', { cwd: params.session.location?.cwd, choice }, REQUEST)
    return true
  }
  if (!known.has(digest)) choices.set(main, known.set(digest, choose()))
  if (!(await known.get(digest))) return undefined
  // Planned again, because the hook or its script may have changed while the user read the question.
  const { jobs, background } = await sidecar.call('hooks/plan', params, REQUEST)
  return [...jobs, ...background].find((job) => job.hook.id === hook.id && !job.sandboxCommand)
}
