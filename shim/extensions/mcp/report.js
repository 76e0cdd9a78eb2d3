// dsh's MCP client has no status API: what it logs and throws is all there is.

/** @import { ClientConfig } from './host.js' */
/** @import { Status } from './page.js' */

/** Hiding `1` or `on` would garble every message and protect nothing. */
const SHORTEST_SECRET = 4
/** For a part of a value, such as the token after `Bearer`. */
const SHORTEST_PART = 8

/**
 * @param {ClientConfig} config
 * @param {Record<string, string>} [variables] those that were expanded into it
 * @returns {(text: string) => string} puts the name of each secret in the place of its value
 */
export function redactor(config, variables = {}) {
  /** @type {Map<string, string>} */
  const names = new Map()
  for (const [name, given] of [config.env, config.headers, variables].flatMap((map) => Object.entries(map ?? {}))) {
    const value = String(given)
    const parts = value.split(/\s+/).filter((part) => part.length >= SHORTEST_PART)
    for (const secret of value.length < SHORTEST_SECRET ? [] : [value, ...parts]) {
      names.set(secret, name).set(JSON.stringify(secret).slice(1, -1), name)
    }
  }
  const longestFirst = [...names].toSorted(([a], [b]) => b.length - a.length)
  return (text) => longestFirst.reduce((rest, [secret, name]) => rest.replaceAll(secret, () => `[${name}]`), text)
}

/**
 * An error with its causes: `fetch failed` says nothing without them.
 * @param {unknown} error
 * @returns {string}
 */
export function describe(error) {
  if (!(error instanceof Error)) return String(error)
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause
  const cause = inner instanceof Error ? describe(inner) : ''
  return [error.message, error.message.includes(cause) ? '' : cause].filter(Boolean).join(': ')
}

/**
 * @param {string} line
 * @returns {{ namespace: string, status: Status } | undefined} when the line tells of a change
 */
export function statusInLog(line) {
  const [, namespace, text] = /^mcp-client\(([\w-]+)\): (.*)/s.exec(line) ?? []
  if (!text) return undefined
  if (text.startsWith('reconnected')) return { namespace, status: { state: 'connected' } }
  if (/^connection (lost;|attempt failed)/.test(text)) {
    return { namespace, status: { state: 'failed', error: text.replace(/; reconnecting in .*/, ''), retrying: true } }
  }
  if (/^(giving up|failed generation|tool registration failed|connection lost and)/.test(text)) {
    return { namespace, status: { state: 'failed', error: text.split(' — ')[0] } }
  }
  return undefined
}
