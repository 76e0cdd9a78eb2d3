// Asking the user, under every permission mode. The user is asked in their language, and the model reads English.
import { Outage, messageOf, withCause } from './errors.js'
import { bilingual, inLanguage } from './language.js'
import { QUESTION } from './wording.js'

/** @import { FailedCheck, Ruling } from '../schemas/protocol.js' */
/** @import { Agent, ApprovalRequest, Context, ToolExecution } from './host.js' */
/** @import { Bilingual, Text } from './language.js' */

/** @typedef {Extract<Ruling, { kind: 'ask' }>} CallQuestion */
/** @typedef {{ answer: 'yes' | 'no' | 'cancelled' | 'nobody', reply?: string }} Answer `reply` is what the user typed */
/** @typedef {{ header: Text, text: Text, detail: string, no: Text, yes: Text }} Choice */

const MAX_SHOWN_INPUT = 2000
/** @type {Record<string, Answer['answer']>} */
const APPROVAL_ANSWERS = { 'allowed-once': 'yes', rejected: 'no', cancelled: 'cancelled' }
/** What the model reads after the reasons. These are here because a refusal must work while the sidecar is down. */
const REFUSALS = {
  no: 'The user rejected the call.',
  cancelled: 'The question to the user was cancelled, so the call did not run.',
  nobody: "The call needs the user's approval, and nobody can be asked here, so it did not run.",
}

/** By conversation, the answer about going on without each failed check. @type {WeakMap<Agent, Map<string, Promise<Answer>>>} */
const answers = new WeakMap()
/** By conversation, the failed checks that got a yes. @type {WeakMap<Agent, string[]>} */
const skipped = new WeakMap()
/** The requests that no hook may approve. @type {WeakSet<ApprovalRequest>} */
export const forUserAlone = new WeakSet()

/**
 * The conversation that the user is looking at: for a subagent, the one that started it.
 * @param {Context} ctx
 * @param {Agent} agent
 * @returns {Agent}
 */
export function mainAgentOf(ctx, agent) {
  const { origin, parentSession } = agent.session.header
  const parent = origin === 'subagent' && parentSession ? ctx.get('agents')?.get(parentSession) : undefined
  return parent ? mainAgentOf(ctx, parent) : agent
}

/**
 * @param {Bilingual} consequence for example "Your hooks could not be run."
 * @param {unknown} error of a call to the sidecar
 * @returns {FailedCheck}
 */
export function failedCheckOf(consequence, error) {
  const key = error instanceof Outage ? error.episode : messageOf(error)
  const cause = withCause(consequence, error)
  return { key: `${consequence.en} ${key}`, cause: cause.en, translation: cause.zh }
}

/** @type {(ctx: Context, agent: Agent | undefined) => string[]} */
export const skippedChecks = (ctx, agent) => (agent && skipped.get(mainAgentOf(ctx, agent))) ?? []

/**
 * A yes to a failed check holds for the conversation and its subagents. A no holds until the turn ends, so that the
 * model's retries do not ask again. Never rejects.
 * @param {Context} ctx
 * @param {ToolExecution} execution
 * @param {CallQuestion} question
 * @returns {Promise<string | undefined>} what the model is told if the call may not run
 */
export async function askAboutCall(ctx, execution, question) {
  const { agent } = execution
  if (!agent) return `${question.text} ${REFUSALS.nobody}`
  const [main, keys] = [mainAgentOf(ctx, agent), question.failedChecks]
  const byText = answers.get(main) ?? new Map()
  /** @type {Promise<Answer>} */
  const asking = byText.get(question.text) ?? putQuestion(ctx, agent, execution, question)
  if (keys.length > 0) answers.set(main, byText.set(question.text, asking))
  const { answer, reply } = await asking
  const forget = () => byText.delete(question.text)
  if (answer === 'no') agent.whenIdle().then(forget, forget)
  else forget()
  if (answer === 'yes') return void skipped.set(main, [...skippedChecks(ctx, main), ...keys])
  return `${question.text}\n${REFUSALS[answer]}${reply ? ` The user replied: ${reply}` : ''}`
}

/**
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {ToolExecution} execution
 * @param {CallQuestion} question
 * @returns {Promise<Answer>}
 */
async function putQuestion(ctx, agent, { name, callId, arguments: input, signal }, question) {
  const [text, approval] = [bilingual(question.text, question.translation), ctx.get('approval')]
  // Under full access, in a subagent and outside a turn, dsh's approval asks nobody.
  if (approval?.effectivePolicy(agent.session) === 'ask' && agent.status === 'running') {
    const request = { agent, toolName: name, callId, reason: text.en, displayReason: text, signal }
    if (question.isForUserAlone) forUserAlone.add(request)
    return { answer: APPROVAL_ANSWERS[await approval.request(request).catch(() => '')] ?? 'nobody' }
  }
  const json = JSON.stringify(input ?? {}, null, 2)
  const detail = json.length > MAX_SHOWN_INPUT ? `${json.slice(0, MAX_SHOWN_INPUT)}…` : json
  const yes = question.failedChecks.length > 0 ? QUESTION.skipCheck : QUESTION.allow
  return askUser(ctx, agent, signal, { header: QUESTION.header(name), text, detail, no: QUESTION.refuse, yes })
}

/**
 * Never rejects.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {AbortSignal} signal
 * @param {Choice} choice
 * @returns {Promise<Answer>}
 */
export async function askUser(ctx, agent, signal, { header, text, detail, no, yes }) {
  const options = [no, yes].map((label) => ({ label: inLanguage(label) }))
  // Indented, so that Markdown shows it as code whatever it holds.
  const code = detail && { detail: detail.replaceAll(/^/gm, '    ') }
  const questions = [{ id: 'guard', header: inLanguage(header), question: inLanguage(text), options, ...code }]
  try {
    const result = await ctx.get('userQuestions')?.ask({ agent: mainAgentOf(ctx, agent), signal, questions })
    if (!result) return { answer: 'nobody' }
    const { selected, custom } = result.answers[0] ?? {}
    if (custom) return { answer: 'no', reply: custom }
    return { answer: selected?.length === 1 ? (selected[0] === options[1].label ? 'yes' : 'no') : 'cancelled' }
  } catch (error) {
    return { answer: signal.aborted || Object(error).code === 'ASK_CANCELLED' ? 'cancelled' : 'nobody' }
  }
}
