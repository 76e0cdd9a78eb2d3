// Takes one call through the sidecar's gate: runs what the sidecar asks for, and puts its question to the user.
import { askAboutCall, failedCheckOf, skippedChecks } from '../ask.js'
import { Outage } from '../errors.js'
import { bilingual, joinTexts } from '../language.js'
import { waitFor } from '../waiting.js'
import { LOST, QUESTION } from '../wording.js'

/** @import { CallReasons, GateBeforeParams, GateBeforeResult, Ruling } from '../../schemas/protocol.js' */
/** @import { Context, ToolDecision, ToolExecution } from '../host.js' */
/** @import { Bilingual } from '../language.js' */
/** @import { CallState, LimitsPolicy, Policies } from './types.js' */

/** dsh logs it as the call's `error`. A stored format. */
const REJECTED = { name: 'RejectedCall', code: 'CALL_REJECTED' }

/** @param {ToolExecution} execution */
export const callOf = ({ callId, name, arguments: input }) => ({ id: callId, name, input: input ?? {} })

/**
 * Never rejects.
 * @param {Context} ctx
 * @param {Policies} policies
 * @param {ToolExecution} execution
 * @param {CallState} state
 * @param {() => Promise<ToolDecision>} askOtherPlugins
 * @returns {Promise<ToolDecision>}
 */
export async function passGate(ctx, policies, execution, state, askOtherPlugins) {
  /** @type {CallReasons} */
  let reasons = { skippedChecks: skippedChecks(ctx, execution.agent) }
  for (;;) {
    const others = await askOtherPlugins()
    if (others.kind !== 'allow' && others.kind !== 'ask') return others
    if (others.kind === 'ask') {
      const reason = { text: others.reason ?? '', translation: others.displayReason?.zh }
      reasons = { ...reasons, asks: [...(reasons.asks ?? []), reason] }
    }
    const ruling = await waitFor(rule(policies, execution, state, reasons), { signal: execution.signal })
    // Without a ruling, no policy has a say or the user has stopped the turn.
    if (!ruling || ruling.kind === 'go') return others
    if (ruling.kind === 'refuse') return { kind: 'deny', reason: ruling.reason, info: ruling.info ?? undefined }
    if (ruling.kind === 'ask') {
      const refusal = await askAboutCall(ctx, execution, ruling)
      if (refusal) policies.rules?.tell(execution.agent, { rules: [], notices: ruling.ifRejected })
      return refusal ? { kind: 'deny', reason: refusal, info: REJECTED } : { kind: 'allow' }
    }
    reasons = ruling.reasons
    state.rewrittenBy = ruling.hookId
    execution.arguments = Object.freeze(Object(ruling.arguments))
  }
}

/**
 * @param {Policies} policies
 * @param {ToolExecution} execution
 * @param {CallState} state
 * @param {CallReasons} reasons
 * @returns {Promise<Ruling | undefined>}
 */
async function rule({ planMode, limits, rules, hooks }, execution, state, reasons) {
  const { agent } = execution
  const failedChecks = [...(reasons.failedChecks ?? [])]
  /** @type {(policy: LimitsPolicy | undefined, lost: Bilingual) => Promise<Ruling | undefined> | undefined} */
  const judge = (policy, lost) =>
    policy?.judge(execution, state).catch((error) => void failedChecks.push(failedCheckOf(lost, error)))
  const refusal = (await judge(planMode, LOST.planMode)) ?? (await judge(limits, LOST.toolLimits))
  if (refusal) return refusal
  const failHooks = (/** @type {unknown} */ error) => void failedChecks.push(...(hooks?.fail(agent, error) ?? []))
  /** @type {GateBeforeParams} */
  const params = {
    call: callOf(execution),
    hooks: await hooks?.partBefore(agent, state).catch(failHooks),
    reasons: { ...reasons, failedChecks },
  }
  /** @type {GateBeforeResult | undefined} */
  let answer
  try {
    answer = await rules?.before(execution, state, params).catch(async (error) => {
      failedChecks.push(...(await rules.fail(execution, error)))
      return error instanceof Outage ? Promise.reject(error) : undefined
    })
    const ruling = params.hooks ? await hooks?.before(execution, state, params, answer) : answer?.ruling
    if (ruling) return ruling
  } catch (error) {
    if (params.hooks) failHooks(error)
  }
  if (!answer) return withoutSidecar({ ...reasons, failedChecks })
  // The hooks have failed, and the guards' reasons still stand.
  const added = failedChecks.filter(({ key }) => !answer.reasons.failedChecks?.some((known) => known.key === key))
  return withoutSidecar({ ...answer.reasons, failedChecks: [...(answer.reasons.failedChecks ?? []), ...added] }, true)
}

/**
 * The question that is left when a check has failed and the sidecar cannot word it.
 * @param {CallReasons} reasons
 * @param {boolean} [ownsAsks] dsh would not ask for these reasons by itself
 * @returns {Ruling | undefined}
 */
export function withoutSidecar(reasons, ownsAsks = Boolean(reasons.rewriteNotice)) {
  const { asks = [], failedChecks = [], skippedChecks: skipped = [], rewriteNotice, ifRejected = [] } = reasons
  const failed = failedChecks.filter(({ key }) => !skipped.includes(key))
  if (failed.length === 0 && !(ownsAsks && asks.length > 0)) return undefined
  const causes = failed.map(({ cause, translation }) => ({ text: cause, translation }))
  const parts = [...asks, ...causes, ...(rewriteNotice ? [rewriteNotice] : [])]
  const texts = parts.map(({ text, translation }) => bilingual(text, translation))
  const { en: text, zh: translation } = joinTexts([...texts, QUESTION.allowingSkipsCheck], '\n\n')
  return {
    kind: 'ask',
    text,
    translation,
    failedChecks: failed.map(({ key }) => key),
    isForUserAlone: true,
    ifRejected,
  }
}
