// Whether an event has hooks. Only the sidecar understands hook files, so its answer is kept until one of the files
// that it named changes.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'

/** @import { HookEvent, HookEventsResult } from '../../../schemas/protocol.js' */
/** @import { Roles } from './roles.js' */

/** @typedef {{ projectDir: string } & Roles} Scope what decides a session's hooks */
/** @typedef {Map<string, string | undefined>} Texts of files, by path */

/** The sidecar refuses a larger file, however it is encoded. */
const MAX_BYTES = 5 << 20
/** No plain text holds a zero byte. */
const NOT_PLAIN = '\0'

/**
 * @param {string} path
 * @returns {string | undefined} one character a byte; undefined without a file
 */
function read(path) {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return undefined
    return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, 'latin1') : NOT_PLAIN
  } catch {
    return NOT_PLAIN
  }
}

/** @param {(scope: Scope) => Promise<HookEventsResult>} ask */
export function hookedEvents(ask) {
  // These two files are named here because they must be found while the sidecar is down.
  const ownFiles = [dshHomePath('hooks.json'), dshHomePath('projects.json')]
  /** By scope, as JSON. @type {Map<string, HookEventsResult & { texts: Texts }>} */
  const answers = new Map()

  /** @param {Scope} scope */
  function look(scope) {
    const last = answers.get(JSON.stringify(scope))
    const texts = new Map((last?.files ?? ownFiles).map((path) => [path, read(path)]))
    const isUnchanged = [...texts].every(([path, text]) => text !== NOT_PLAIN && text === last?.texts.get(path))
    return { texts, isKnown: Boolean(last), events: isUnchanged ? last?.events : undefined }
  }

  return {
    /** @type {(scope: Scope, event: HookEvent) => Promise<boolean>} rejects when that cannot be known */
    async has(scope, event) {
      // No other file counts until the user has chosen something, so most users can have no hook at all.
      if (!ownFiles.some(existsSync)) return false
      // The files are read before the request, so that a change during the request is noticed next time.
      const { texts, events } = look(scope)
      if (events) return events.includes(event)
      const answer = await ask(scope)
      answers.set(JSON.stringify(scope), { ...answer, texts })
      return answer.events.includes(event)
    },

    /** @type {(scope: Scope, event: HookEvent) => boolean} without the sidecar, and erring towards yes */
    mayHave(scope, event) {
      const { texts, isKnown, events } = look(scope)
      if (events) return events.includes(event)
      // projects.json holds every trusted hook, but only the sidecar can name the files that `personal` switches on.
      const names = event === 'PreToolUse' ? `${event}|BeforeTool` : event
      const signs = new RegExp(isKnown ? names : `${names}|"personal":\\s*true`, 'i')
      return [...texts.values()].some((text = '') => text.includes(NOT_PLAIN) || signs.test(text))
    },
  }
}
