// An error's `message` is always English, because dsh hands a tool's error to the model. The user gets its `text`.
import { bilingual, inLanguage, joinTexts } from './language.js'
import { LOST } from './wording.js'

/** @import { Bilingual, Text } from './language.js' */

const BETWEEN_SENTENCES = { en: ' ', zh: '' }

/** An error that is worded for the user in both languages. */
export class WordedError extends Error {
  /** @param {Text} text */
  constructor(text) {
    super(inLanguage(text, 'en'))
    this.text = typeof text === 'string' ? bilingual(text) : text
  }
}

/** A request that was understood and refused, by the sidecar or by a route method. */
export class Refusal extends WordedError {
  /**
   * @param {import('../schemas/protocol.js').ErrorCode} code
   * @param {Text} text
   */
  constructor(code, text) {
    super(text)
    this.code = code
  }
}

/** The sidecar gave no answer. */
export class Outage extends WordedError {
  code = 'sidecar-unavailable'
  /** No process could be started, so every row goes without it until the user mends that. */
  isAtStart = false

  /**
   * @param {Text} text the cause, and the remedy where there is one
   * @param {string} [episode] the same for all failures with one cause, so that the user is told once
   */
  constructor(text, episode) {
    super(text)
    this.episode = episode ?? this.message
  }
}

/**
 * @param {unknown} error
 * @returns {string} in English, for the model and for logs
 */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error))

/**
 * @param {unknown} error
 * @returns {Bilingual} for the user
 */
export const wordingOf = (error) => (error instanceof WordedError ? error.text : bilingual(messageOf(error)))

/**
 * @param {Text} consequence what the user goes without; may be empty
 * @param {unknown} error
 * @returns {Bilingual}
 */
export const withCause = (consequence, error) => joinTexts([consequence, wordingOf(error)], BETWEEN_SENTENCES)

/**
 * An outage is told once, by whichever row meets it first, so that row also names the largest loss.
 * @param {Text} consequence
 * @param {unknown} error
 * @returns {Bilingual}
 */
export function failureNotice(consequence, error) {
  const text = withCause(consequence, error)
  const namesFiles = consequence === LOST.systemFiles || consequence === LOST.stepFiles
  if (!(error instanceof Outage && error.isAtStart)) return text
  return namesFiles ? withCause(LOST.allFiles, error) : joinTexts([LOST.allFiles, text], BETWEEN_SENTENCES)
}

/**
 * @param {unknown} error
 * @returns {import('./host.js').CommandResult} the answer of a slash command that failed
 */
export const failedCommand = (error) => ({ kind: 'error', text: inLanguage(wordingOf(error)) })
