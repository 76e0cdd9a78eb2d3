// `/rule draft`: its sessions, their one tool, and the route methods of their cards. Part of the injector's row.
import { randomUUID } from 'node:crypto'
import { DESCRIBING, TEXT_OUTPUT, confineSessions } from '../confined/confine.js'
import { startSession } from '../confined/start.js'
import { userLanguage } from '../language.js'
import { userMessage } from '../messages.js'
import { PAGE_DEADLINE_MS, expose } from '../route.js'
import { LOST } from '../wording.js'
import { entriesOf } from './entries.js'
import { SESSION_PREFIX } from './names.js'
import { draftingSessionOf, sourceFor } from './origin.js'

/** @import { DraftDecision } from '../../schemas/protocol.js' */
/** @import { Agent, Context } from '../host.js' */
/** @import { Injector } from '../inject/listeners.js' */

const SUBCOMMAND = /^\s*draft(?:\s|$)/
/** A proof reads the whole tree, 200 commits and the project's logs. */
const PROOF_DEADLINE_MS = 600_000

/**
 * @param {Context} ctx
 * @param {Injector} injector
 * @returns {(agent: Agent, rawInput: string) => Promise<string> | undefined} starts a session and gives its id, if what
 *   follows `/rule` asks for one
 */
export function offerDrafts(ctx, { sessions, sidecar, notices }) {
  /** @param {string} session */
  const target = (session) => ({ session, config: sessions.config() })
  /** A fork's proposals join the cards of its drafting session. @param {Agent} agent */
  const targetOf = (agent) => target(draftingSessionOf(agent) ?? agent.id)

  ctx.inject(['agents', 'tools', 'systemPrompt'], (scoped) =>
    confineSessions(scoped, notices, {
      includes: (agent) => Boolean(draftingSessionOf(agent)),
      section: 'rule-draft',
      loss: LOST.draftTools,
      describe: (agent) =>
        sidecar.call(
          'draft/describe',
          { ...targetOf(agent), isFork: !agent.id.startsWith(SESSION_PREFIX) },
          DESCRIBING,
        ),
      define: (tool, agent) => ({
        ...tool,
        output: TEXT_OUTPUT,
        execute: (input, { signal }) =>
          sidecar.call(
            'draft/propose',
            { ...targetOf(agent), arguments: input },
            { timeoutMs: PROOF_DEADLINE_MS, signal },
          ),
      }),
    }),
  )

  // The route needs the browser's login, and no tool or command decides, so the agent cannot approve.
  expose(ctx, {
    'draft/list': (/** @type {{ sessionId: string }} */ { sessionId }, signal, language) =>
      sidecar.call('draft/list', target(sessionId), {
        timeoutMs: PAGE_DEADLINE_MS,
        repeatable: true,
        signal,
        language,
      }),
    /** @param {{ sessionId: string, digest: string, decision: DraftDecision }} click */
    'draft/decide': ({ sessionId, digest, decision }, _signal, language) =>
      sidecar.call(
        'draft/decide',
        { ...target(sessionId), digest, decision },
        { timeoutMs: PROOF_DEADLINE_MS, language },
      ),
  })

  /**
   * @param {Agent} agent
   * @param {string} input
   */
  async function start(agent, input) {
    const sessionId = `${SESSION_PREFIX}${randomUUID()}`
    const [chat, entries] = [await sessions.of(agent).facts(), entriesOf(agent.session)]
    const params = { ...target(sessionId), chat, entries, input, isInChinese: userLanguage() === 'zh' }
    const opening = await sidecar.call('draft/prepare', params, { timeoutMs: PAGE_DEADLINE_MS, repeatable: true })
    await startSession(ctx, sessionId, { ...opening, context: userMessage(opening.material, sourceFor(sessionId)) })
    return sessionId
  }
  return (agent, rawInput) => (SUBCOMMAND.test(rawInput) ? start(agent, rawInput.replace(SUBCOMMAND, '')) : undefined)
}
