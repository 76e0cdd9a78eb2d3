// The language that the user reads. What the model reads does not depend on it.

/** @import { Context, LoaderEntry } from './host.js' */

/** @typedef {'en' | 'zh'} Language */
/** @typedef {Record<Language, string>} Bilingual */
/** @typedef {string | Bilingual} Text a plain string is shown as it is in both languages */

/** The row of dsh's that stores the language chosen in its settings. Only the web profile has it. */
const LOCALE_ROW = 'locale'

/** Kept here, because every call to the sidecar reads it. @type {LoaderEntry | undefined} */
let localeRow
/** Until a language is chosen, dsh follows the browser's, and only a page knows that. @type {Language} */
let pageLanguage = 'en'
/** @type {Language} */
let announced = 'en'
/** @type {Set<() => unknown>} */
const listeners = new Set()

/** @returns {Language} */
export function userLanguage() {
  const chosen = localeRow?.options.config?.preference
  if (typeof chosen !== 'string') return pageLanguage
  return /^zh/i.test(chosen) ? 'zh' : 'en'
}

/**
 * @param {Text} text
 * @param {Language} [language]
 * @returns {string}
 */
export const inLanguage = (text, language = userLanguage()) => (typeof text === 'string' ? text : text[language])

/**
 * For a text that the sidecar sends in English for the model, with a translation beside it for the user.
 * @param {string} english
 * @param {string | null} [translation] absent from an English answer
 * @returns {Bilingual}
 */
export const bilingual = (english, translation) => ({ en: english, zh: translation || english })

/**
 * Leaves out the empty ones.
 * @param {Text[]} texts
 * @param {Text} separator
 * @returns {Bilingual}
 */
export function joinTexts(texts, separator) {
  const joined = (/** @type {Language} */ language) =>
    texts.flatMap((text) => inLanguage(text, language) || []).join(inLanguage(separator, language))
  return { en: joined('en'), zh: joined('zh') }
}

/**
 * Every row calls this, because any of them may be the only one that runs.
 * @param {Context} ctx
 */
export function followLanguageSetting(ctx) {
  const findRow = () => {
    localeRow = [...(ctx.get('loader')?.entries() ?? [])].find(({ options }) => options.id === LOCALE_ROW)
    announceChange()
  }
  findRow()
  ctx.on('settings/document-updated', (rowId) => void (rowId === LOCALE_ROW && findRow()))
}

/** @param {Language} language of a page that shows a chat */
export function notePageLanguage(language) {
  pageLanguage = language
  announceChange()
}

/**
 * @param {Context} ctx
 * @param {() => unknown} listener
 * @returns {import('./host.js').Disposer}
 */
export function onLanguageChange(ctx, listener) {
  return ctx.effect(() => {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  })
}

function announceChange() {
  if (announced === userLanguage()) return
  announced = userLanguage()
  for (const listener of listeners) listener()
}
