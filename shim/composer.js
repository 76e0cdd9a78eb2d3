// Carries text from the host to the strip above a chat's composer. dsh forwards no plugin events to the browser,
// so the page asks with a long poll. Without a browser these calls have no effect.
import { randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { readAttachments } from './attachments.js'
import { inLanguage, notePageLanguage } from './language.js'
import { textOf } from './messages.js'
import { expose } from './route.js'

/** @import { ComposerFeed, ReturnedPrompt } from './composer-feed.js' */
/** @import { Agent, Context, Message } from './host.js' */
/** @import { Text } from './language.js' */

/**
 * @typedef {object} ComposerState
 * @property {string} version
 * @property {Set<{ text: Text }>} activities
 * @property {ComposerFeed['notices']} notices
 * @property {{ message: Message, reason?: Text }[]} returned
 */

/** Short enough for a proxy not to drop the request. */
const POLL_MS = 25_000
const MAX_NOTICES = 5
const MAX_RETURNED = 20

/** @type {WeakMap<Agent, ComposerState>} */
const states = new WeakMap()
/** Emits a session's id when its state changes. */
const changes = new EventEmitter().setMaxListeners(0)

/**
 * @param {Agent | undefined} agent
 * @returns {ComposerState}
 */
const stateOf = (agent) =>
  (agent && states.get(agent)) ?? { version: '', activities: new Set(), notices: [], returned: [] }

/**
 * @param {Agent} agent
 * @param {(state: ComposerState) => unknown} change
 */
function update(agent, change) {
  const state = stateOf(agent)
  change(state)
  states.set(agent, { ...state, version: randomUUID() })
  changes.emit(agent.session.id)
}

/**
 * Gives a prompt that was blocked or stopped back to the user: dsh drops it from both the composer and the chat.
 * @param {Agent} agent
 * @param {Message} message as the user typed it
 * @param {Text} [reason]
 */
export function returnPrompt(agent, message, reason) {
  update(agent, (state) => (state.returned = [...state.returned, { message, reason }].slice(-MAX_RETURNED)))
}

/**
 * Shows what the turn is waiting for, such as a hook's name.
 * @param {Agent} agent
 * @param {Text} text
 * @returns {() => void} takes it away
 */
export function showActivity(agent, text) {
  const activity = { text }
  update(agent, (state) => state.activities.add(activity))
  return () => update(agent, (state) => state.activities.delete(activity))
}

/**
 * @param {Agent} agent
 * @param {ComposerFeed['notices'][number]} notice
 */
export function showInBlankChat(agent, notice) {
  update(agent, (state) => (state.notices = [...state.notices, notice].slice(-MAX_NOTICES)))
}

/**
 * @param {string} sessionId
 * @param {AbortSignal} signal
 */
async function waitForChange(sessionId, signal) {
  const waiting = new AbortController()
  const stop = () => waiting.abort()
  const timer = setTimeout(stop, POLL_MS).unref()
  signal.addEventListener('abort', stop)
  await once(changes, sessionId, { signal: waiting.signal }).catch(() => {})
  clearTimeout(timer)
}

/** @param {Context} ctx */
export function exposeComposer(ctx) {
  /** Looking at a closed session must not resume it. @param {string} id */
  const liveAgent = (id) => ctx.get('agents')?.get(id)

  expose(ctx, {
    /**
     * @param {{ sessionId: string, seenVersion?: string }} request
     * @returns {Promise<ComposerFeed>}
     */
    async 'composer/watch'({ sessionId, seenVersion }, signal, language) {
      // Every open chat asks this, and asks again after dsh has restarted.
      notePageLanguage(language)
      if (stateOf(liveAgent(sessionId)).version === seenVersion) await waitForChange(sessionId, signal)
      const { version, activities, notices, returned } = stateOf(liveAgent(sessionId))
      const texts = [...activities].map(({ text }) => inLanguage(text, language))
      return { version, activities: texts, notices, hasReturned: returned.length > 0 }
    },
    /**
     * Removes the prompts as it answers, so that only one of several open pages gets them.
     * @param {{ sessionId: string, restoredIds?: unknown[] }} request with the prompts that dsh puts back itself
     * @returns {Promise<ReturnedPrompt[]>}
     */
    'composer/takeReturned'({ sessionId, restoredIds = [] }, _signal, language) {
      const agent = liveAgent(sessionId)
      const { returned } = stateOf(agent)
      if (agent) update(agent, (state) => (state.returned = []))
      return Promise.all(
        returned.map(async ({ message: { content, source }, reason }) => {
          const isRestored = restoredIds.includes(source.rpcId)
          const attachments = isRestored ? [] : await readAttachments(ctx, content)
          return { text: textOf(content), attachments, isRestored, reason: reason && inLanguage(reason, language) }
        }),
      )
    },
  })
}
