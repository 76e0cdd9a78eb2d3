// Asking the user about a tool call, under every permission mode. Hooks and rule guards share it.
// The user is asked in their language, and a refusal tells the model the same reason in English.
import { Outage, messageOf, withCause } from './errors.js'
import { bilingual, inLanguage, joinTexts } from './language.js'
import { QUESTION } from './wording.js'

/** @import { Agent, ApprovalRequest, Context, ToolDecision, ToolExecution } from './host.js' */
/** @import { Bilingual } from './language.js' */

/**
 * Something that could have refused a call, and gave no answer.
 * @typedef {object} FailedGuard
 * @property {string} key equal for failures with the same cause
 * @property {string} cause whole sentences in English that name the guard and say what went wrong
 * @property {string} [translation] of the cause
 */

/** @typedef {'yes' | 'no' | 'cancelled' | 'nobody'} Answer */

const MAX_SHOWN_INPUT = 2000
/** @type {Record<string, Answer>} */
const APPROVAL_ANSWERS = { 'allowed-once': 'yes', rejected: 'no', cancelled: 'cancelled' }
/** What the model reads after the cause. */
const REFUSALS = {
  no: 'The user rejected the call.',
  cancelled: 'The question to the user was cancelled, so the call did not run.',
  nobody: "The call needs the user's approval, and nobody can be asked here, so it did not run.",
}

/** By conversation, then by cause. @type {WeakMap<Agent, Map<string, Promise<Answer>>>} */
const answers = new WeakMap()
/** @type {WeakSet<ApprovalRequest>} */
const aboutFailedGuards = new WeakSet()
/** @type {WeakSet<ToolExecution>} */
const askedAbout = new WeakSet()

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
 * @returns {FailedGuard}
 */
export function failedGuardOf(consequence, error) {
  const key = error instanceof Outage ? error.episode : messageOf(error)
  const cause = withCause(consequence, error)
  return { key: `${consequence.en} ${key}`, cause: cause.en, translation: cause.zh }
}

/**
 * Asks whether to go on without each guard. A yes holds for the conversation and its subagents. A no holds until the
 * turn ends, so that the model's retries do not ask again. Call it in `tools/pre-execute`; it never rejects.
 * @param {Context} ctx
 * @param {ToolExecution} execution
 * @param {FailedGuard[]} guards
 * @returns {Promise<ToolDecision | undefined>} the refusal, or undefined when the call may go on
 */
export async function askToSkipGuards(ctx, execution, guards) {
  for (const guard of guards) {
    const answer = await askOnce(ctx, execution, guard)
    if (answer !== 'yes') return { kind: 'deny', reason: `${guard.cause} ${REFUSALS[answer]}` }
  }
  return undefined
}

/**
 * For a guard that works, and wants the user to approve this one call. Never rejects.
 * @param {Context} ctx
 * @param {ToolExecution} execution
 * @param {Bilingual} reason
 * @returns {Promise<ToolDecision | undefined>} what `tools/pre-execute` is to return; undefined after a yes
 */
export async function askAboutCall(ctx, execution, reason) {
  if (approvalAsks(ctx, execution))
    return { kind: 'ask', reason: reason.en, ...(reason.zh !== reason.en && { displayReason: reason }) }
  askedAbout.add(execution)
  const answer = await askQuestion(ctx, execution, reason, QUESTION.allow)
  return answer === 'yes' ? undefined : { kind: 'deny', reason: `${reason.en} ${REFUSALS[answer]}` }
}

/**
 * Whether `askAboutCall` has itself put this call to the user, so that no decision shows that it needed approval.
 * @param {ToolExecution} execution
 * @returns {boolean}
 */
export const wasAskedAbout = (execution) => askedAbout.has(execution)

/**
 * Only the user may answer such a request, never a hook.
 * @param {ApprovalRequest} request
 * @returns {boolean}
 */
export const isAboutFailedGuard = (request) => aboutFailedGuards.has(request)

/**
 * @param {Context} ctx
 * @param {ToolExecution} execution
 * @param {FailedGuard} guard
 * @returns {Promise<Answer>}
 */
async function askOnce(ctx, execution, { key, cause: english, translation }) {
  const { agent } = execution
  if (!agent) return 'nobody'
  const main = mainAgentOf(ctx, agent)
  const byCause = answers.get(main) ?? new Map()
  answers.set(main, byCause)
  if (byCause.has(key)) return byCause.get(key)

  const cause = bilingual(english, translation)
  const asking = approvalAsks(ctx, execution)
    ? askApproval(ctx, agent, execution, cause)
    : askQuestion(ctx, execution, cause, QUESTION.skipCheck)
  byCause.set(key, asking)
  const answer = await asking
  const forget = () => byCause.delete(key)
  if (answer === 'no') agent.whenIdle().then(forget, forget)
  else if (answer !== 'yes') forget()
  return answer
}

/**
 * Under full access, and in a subagent, dsh's approval rejects without asking anybody.
 * @param {Context} ctx
 * @param {ToolExecution} execution
 * @returns {boolean}
 */
const approvalAsks = (ctx, { agent }) => Boolean(agent && ctx.get('approval')?.effectivePolicy(agent.session) === 'ask')

/**
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {ToolExecution} execution
 * @param {Bilingual} cause
 * @returns {Promise<Answer>}
 */
async function askApproval(ctx, agent, { name, callId, signal }, cause) {
  const displayReason = joinTexts([cause, QUESTION.allowingSkipsCheck], ' ')
  const request = { agent, toolName: name, callId, reason: displayReason.en, displayReason, signal }
  aboutFailedGuards.add(request)
  try {
    return APPROVAL_ANSWERS[(await ctx.get('approval')?.request(request)) ?? ''] ?? 'nobody'
  } catch {
    return 'nobody'
  }
}

/**
 * @param {Context} ctx
 * @param {ToolExecution} execution
 * @param {Bilingual} question
 * @param {Bilingual} yesLabel the label of the choice that lets the call run
 * @returns {Promise<Answer>}
 */
async function askQuestion(ctx, { agent, name, arguments: input, signal }, question, yesLabel) {
  const questions = ctx.get('userQuestions')
  if (!agent || !questions) return 'nobody'
  const json = JSON.stringify(input ?? {}, null, 2)
  const shown = json.length > MAX_SHOWN_INPUT ? `${json.slice(0, MAX_SHOWN_INPUT)}…` : json
  // Indented, so that Markdown shows it as code whatever it holds.
  const detail = shown.replaceAll(/^/gm, '    ')
  const yes = inLanguage(yesLabel)
  const options = [{ label: inLanguage(QUESTION.refuse) }, { label: yes }]
  const header = inLanguage(QUESTION.header(name))
  try {
    const reply = await questions.ask({
      agent: mainAgentOf(ctx, agent),
      signal,
      questions: [{ id: 'guard', header, question: inLanguage(question), detail, options }],
    })
    const { selected, custom } = reply.answers[0] ?? {}
    return selected?.length === 1 && selected[0] === yes && !custom ? 'yes' : 'no'
  } catch (error) {
    if (signal.aborted) return 'cancelled'
    return /** @type {{ code?: string }} */ (error)?.code === 'ASK_CANCELLED' ? 'no' : 'nobody'
  }
}
