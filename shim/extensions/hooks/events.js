// Whether an event has hooks. Only the sidecar understands hook files, so its answer is kept until one of the files
// that it named changes.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'

/** @import { HookEvent, HookEventsResult } from '../../../schemas/protocol.js' */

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

/** @param {(projectDir: string) => Promise<HookEventsResult>} ask */
export function hookedEvents(ask) {
  // These two files are named here because they must be found while the sidecar is down.
  const ownFiles = [dshHomePath('hooks.json'), dshHomePath('projects.json')]
  /** By the folder that a session started in. @type {Map<string, HookEventsResult & { texts: Texts }>} */
  const answers = new Map()

  /** @param {string} projectDir */
  function look(projectDir) {
    const last = answers.get(projectDir)
    const texts = new Map((last?.files ?? ownFiles).map((path) => [path, read(path)]))
    const isUnchanged = [...texts].every(([path, text]) => text !== NOT_PLAIN && text === last?.texts.get(path))
    return { texts, events: isUnchanged ? last?.events : undefined }
  }

  return {
    /** @type {(projectDir: string, event: HookEvent) => Promise<boolean>} rejects when that cannot be known */
    async has(projectDir, event) {
      // No other file counts until the user has chosen something, so most users can have no hook at all.
      if (!ownFiles.some(existsSync)) return false
      // The files are read before the request, so that a change during the request is noticed next time.
      const { texts, events } = look(projectDir)
      if (events) return events.includes(event)
      const answer = await ask(projectDir)
      answers.set(projectDir, { ...answer, texts })
      return answer.events.includes(event)
    },

    /** @type {(projectDir: string, event: HookEvent) => boolean} without the sidecar, and erring towards yes */
    mayHave(projectDir, event) {
      const { texts, events } = look(projectDir)
      if (events) return events.includes(event)
      // projects.json holds every trusted hook, but only the sidecar can name the files that `personal` switches on.
      const signs = new RegExp(answers.has(projectDir) ? event : `${event}|"personal":\\s*true`, 'i')
      return [...texts.values()].some((text = '') => text.includes(NOT_PLAIN) || signs.test(text))
    },
  }
}
