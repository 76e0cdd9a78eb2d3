// What is at work in a session, since an agent, a skill and a command can each bring hooks of their own.
import { randomUUID } from 'node:crypto'
import { activeIn } from '../active.js'
import { agentNameOf } from '../agents/ids.js'

/** @import { Agent, Context, Message, Session } from '../../host.js' */

/**
 * @typedef {object} Followed
 * @property {number} seq the log's next event to read
 * @property {Set<string>} skills the names of the skills that were called
 * @property {Map<unknown, string>} loading the skill that each unanswered call names
 * @property {string} [promptId]
 */

/** @typedef {{ agentType?: string, skills?: string[], files?: string[] }} Roles */

const JUDGE_PREFIX = 'hook-judge-'

/** @type {WeakMap<Session, Followed>} */
const followed = new WeakMap()

/** @type {(input: unknown) => string} dsh logs a call's arguments as the model wrote them */
function skillNamedBy(input) {
  try {
    return String((typeof input === 'string' ? JSON.parse(input) : input).name)
  } catch {
    return ''
  }
}

/**
 * Reads the log's new events, which also name the skills that dsh loads itself, and those from before a restart.
 * @param {Session} session
 * @returns {Followed}
 */
function follow(session) {
  /** @type {Followed} */
  const state = followed.get(session) ?? { seq: 0, skills: new Set(), loading: new Map() }
  followed.set(session, state)
  for (const { type, data } of session.snapshotEvents(state.seq)) {
    const { source, message } = Object(data)
    if (type === 'tool/call' && data.name === 'skill') state.loading.set(data.callId, skillNamedBy(data.arguments))
    if (type === 'tool/ptc-dispatch' && data.name === 'skill' && !data.isError) {
      state.skills.add(skillNamedBy(data.arguments))
    }
    if (type === 'tool/result') {
      const name = state.loading.get(message.toolCallId)
      if (name && !message.isError) state.skills.add(name)
      state.loading.delete(message.toolCallId)
    }
    if (type === 'user/message' && source.kind === 'skill-invocation') state.skills.add(source.name)
    if (type === 'user/message' && source.kind === 'user') state.promptId = String(data.id)
  }
  state.seq = session.seq
  return state
}

/**
 * @param {Agent | undefined} agent
 * @returns {Roles}
 */
export function rolesOf(agent) {
  if (!agent) return {}
  const files = activeIn(agent).map(({ file }) => file)
  return { agentType: agentNameOf(agent), skills: [...follow(agent.session).skills], files: files.toSorted() }
}

/** @type {(agent: Agent) => string | undefined} */
export const promptIdOf = (agent) => follow(agent.session).promptId

/**
 * For a prompt that is not in the log yet.
 * @type {(agent: Agent, prompt: Message) => void}
 */
export const notePrompt = (agent, { id }) => void (follow(agent.session).promptId = id)

/** For the subagent of a hook of the type `agent`. */
export const newJudgeId = () => JUDGE_PREFIX + randomUUID()

/** @type {(ctx: Context, agent: Agent | undefined) => boolean} also of a subagent that works for one */
export function isJudge(ctx, agent) {
  if (agent?.session.header.origin !== 'subagent') return false
  return (
    agent.id.startsWith(JUDGE_PREFIX) || isJudge(ctx, ctx.get('agents')?.get(agent.session.header.parentSession ?? ''))
  )
}
