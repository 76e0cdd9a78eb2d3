// Which drafting session a session is, or is a fork of.
import { SESSION_PREFIX } from './names.js'

/** @import { Agent } from '../host.js' */

const SOURCE_KIND = 'prompt-file-injector-draft'

/** By fork. @type {WeakMap<Agent, string | undefined>} */
const origins = new WeakMap()

/** The source of a drafting session's first message. @param {string} session that session's id */
export const sourceFor = (session) => ({ kind: SOURCE_KIND, session })

/**
 * dsh chooses a fork's id, and its header names only its parent, which may be a fork too. Its log has the first message.
 * @param {Agent} agent
 * @returns {string | undefined}
 */
export function draftingSessionOf(agent) {
  if (agent.id.startsWith(SESSION_PREFIX)) return agent.id
  const { parentSession, origin } = agent.session.header
  if (!parentSession || origin === 'subagent') return undefined
  if (!origins.has(agent)) {
    const messages = agent.session.snapshotEvents(0).filter(({ type }) => type === 'user/message')
    const sources = messages.map(({ data }) => Object(data.source))
    origins.set(agent, sources.find(({ kind }) => kind === SOURCE_KIND)?.session)
  }
  return origins.get(agent)
}
