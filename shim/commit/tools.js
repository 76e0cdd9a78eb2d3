// Carries a tool call to the sidecar, and a review to the user.
import { messageOf } from '../errors.js'
import { GIT_DEADLINE_MS } from './start.js'

/** @import { CommitAnswer, CommitReview, CommitSession, CommitTool, CommitToolResult } from '../../schemas/protocol.js' */
/** @import { Agent, Context, ToolDefinition } from '../host.js' */
/** @import { Connection } from '../sidecar/connection.js' */

const QUESTION_ID = 'commit-plan'

/**
 * @param {CommitTool} tool
 * @param {{ ctx: Context, sidecar: Connection, agent: Agent, target(): CommitSession }} session
 * @returns {ToolDefinition}
 */
export function defineTool(tool, { ctx, sidecar, agent, target }) {
  const output = {
    schema: { type: 'object', additionalProperties: true },
    /** @type {(args: unknown, value: unknown) => { type: string, text: string }[]} */
    render: (_, value) => [{ type: 'text', text: /** @type {CommitToolResult} */ (value).text }],
    // This goes into the session log, which dsh uploads. So a card gets a reference, and fetches the rest.
    /** @type {(args: unknown, value: CommitToolResult) => object} */
    presentationMeta: (_, { revision }) => (revision ? { sessionId: agent.id, revision } : {}),
  }
  return {
    ...tool,
    output,
    async execute(args, { signal }) {
      // No deadline: the user's hooks may take any time, and Stop ends the wait.
      const call = { ...target(), name: tool.name, arguments: args }
      const { review, ...result } = await sidecar.call('commit/tool', call, { timeoutMs: Infinity, signal })
      if (!review) return result
      const answer = await ask(ctx, agent, review, signal)
      const params = { ...target(), revision: review.revision, digest: review.digest, answer }
      return sidecar.call('commit/answer', params, { timeoutMs: GIT_DEADLINE_MS, signal })
    },
  }
}

/**
 * Not dsh's `approval` service: under full access that one answers without asking.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {CommitReview} review
 * @param {AbortSignal} signal
 * @returns {Promise<CommitAnswer>}
 */
async function ask(ctx, agent, { header, question, detail, approve, decline }, signal) {
  const options = [{ label: approve }, { label: decline }]
  try {
    const asked = await ctx.get('userQuestions')?.ask({
      agent,
      signal,
      questions: [{ id: QUESTION_ID, header, question, detail, options, intent: { kind: 'plan-review', approve } }],
    })
    if (!asked) return { kind: 'unavailable', cause: 'userQuestions' }
    const answer = asked.answers.find(({ id }) => id === QUESTION_ID)
    return { kind: 'answered', selected: answer?.selected ?? [], custom: answer?.custom }
  } catch (error) {
    const isDismissed = /** @type {{ code?: string } | undefined} */ (error)?.code === 'ASK_CANCELLED'
    return isDismissed ? { kind: 'dismissed' } : { kind: 'unavailable', cause: messageOf(error) }
  }
}
