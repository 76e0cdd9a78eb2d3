// Passes what a server says through the sidecar's redaction. If the sidecar is down, a text with a secret is withheld.
import { withCause, wordingOf } from '../../errors.js'
import { LOST } from '../../wording.js'
import { translated } from './translated.js'

/** @import { McpExplainParams, McpExplainResult, SecretText } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, ToolExecution, ToolResult } from '../../host.js' */
/** @import { Language, Connection as Sidecar } from '../../sidecar/connection.js' */

const DEADLINE_MS = 10_000
/** dsh's tools for the resources of any server. Their argument `server` says which. */
const RESOURCE_TOOL = /^(list|read)_mcp_resource/

/**
 * @param {unknown} value
 * @param {SecretText[]} secrets
 */
function holdsSecret(value, secrets) {
  if (secrets.length === 0) return false
  const json = JSON.stringify(value) ?? ''
  return secrets.some(({ text }) => json.includes(JSON.stringify(text).slice(1, -1)))
}

/** @param {unknown} outage */
const withheld = (outage) => withCause(LOST.mcpAnswer, outage)

/**
 * For an error or a log line. Never rejects.
 * @param {Sidecar} sidecar
 * @param {string} text
 * @param {SecretText[]} secrets
 * @returns {Promise<string>}
 */
export async function redactDiagnostic(sidecar, text, secrets) {
  try {
    const params = { value: text, secrets, isDiagnostic: true }
    return String((await sidecar.call('mcp/redact', params, { timeoutMs: DEADLINE_MS, repeatable: true })).value)
  } catch (outage) {
    return holdsSecret(text, secrets) ? withheld(outage).en : text
  }
}

/**
 * A failure in words, for whenever and in whichever language it is read.
 * @param {Sidecar} sidecar
 * @param {McpExplainParams} failure
 * @returns {(language: Language) => Promise<McpExplainResult>} never rejects, and never gives a secret
 */
export function explanation(sidecar, failure) {
  const ask = translated((language) => sidecar.call('mcp/explain', failure, { language, repeatable: true }))
  return async (language) => {
    try {
      return await ask(language)
    } catch (outage) {
      const text = holdsSecret(failure.error, failure.secrets ?? []) ? withheld(outage)[language] : failure.error
      return { text: text || wordingOf(outage)[language], output: '' }
    }
  }
}

/**
 * Redacts the outcome of every MCP call before hooks, the log or the model get it.
 * @param {Context} ctx
 * @param {Sidecar} sidecar
 * @param {(isCalled: (namespace: string) => boolean, agent: Agent | undefined) => Promise<SecretText[]>} secretsOf
 */
export function redactCalls(ctx, sidecar, secretsOf) {
  ctx.on('tools/execute', async (execution, next) => {
    const isCalled = serverTest(execution)
    if (!isCalled) return next()
    // Before the call, because the server may be removed while it runs.
    const secrets = await secretsOf(isCalled, execution.agent)
    const result = await next()
    if (result.isError) {
      const message = result.error?.message ?? ''
      const redacted = await redactDiagnostic(sidecar, message, secrets)
      return redacted === message && !holdsSecret(result, secrets) ? result : errorResult(redacted)
    }
    if (!holdsSecret(result.value, secrets)) return result
    try {
      const options = { timeoutMs: DEADLINE_MS, repeatable: true }
      const { value } = await sidecar.call('mcp/redact', { value: result.value, secrets }, options)
      // dsh renders the content again from the value.
      return { isError: false, content: [], value }
    } catch (outage) {
      return errorResult(`The call succeeded, so do not repeat it. ${withheld(outage).en}`)
    }
  })
}

/**
 * @param {ToolExecution} execution
 * @returns {((namespace: string) => boolean) | undefined} undefined when it is not a call of an MCP server
 */
function serverTest({ name, arguments: args }) {
  if (name.startsWith('mcp__')) return (namespace) => name.startsWith(`mcp__${namespace}__`)
  if (RESOURCE_TOOL.test(name)) return (namespace) => namespace === args?.server
  return undefined
}

/**
 * @param {string} message
 * @returns {ToolResult}
 */
const errorResult = (message) => ({
  isError: true,
  error: { message },
  content: [{ type: 'text', text: `Error: ${message}` }],
})
