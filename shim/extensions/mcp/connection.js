// One server of mcp.json, mounted through dsh's MCP client.
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { describe, redactor, statusInLog } from './report.js'
import { ToolGate } from './tools.js'

/** @import { McpEndpoint, McpLaunch } from '../../../schemas/protocol.js' */
/** @import { Context, Fiber } from '../../host.js' */
/** @import { Status } from './page.js' */

/** @typedef {(endpoint: McpEndpoint, signal: AbortSignal) => Promise<string | null | undefined>} Diagnose */

/** dsh retries a process that it has lost. These are for a failed start, and for an HTTP server that went away. */
const RETRY_DELAYS_MS = [1000, 4000, 15_000, 60_000, 300_000]
const PROBE_TIMEOUT_MS = 5000

/**
 * `fetch` rejects with a TypeError, and a restarted server refuses the old session with an HTTP status.
 * @param {unknown} error
 */
const isHttpFailure = (error) =>
  error instanceof TypeError ||
  (error instanceof Error && 'code' in error && String(error.code).startsWith('CLIENT_HTTP'))

export class Connection {
  /** @type {Status} */
  status = { state: 'connecting' }
  /** Resolves when the first attempt has ended, or has used up its wait. @type {Promise<unknown>} */
  started
  tools
  #ctx
  #launch
  #diagnose
  #redact
  #closing = new AbortController()
  /** @type {Fiber | undefined} */
  #fiber
  #failures = 0
  /** What the command printed at its first failure. @type {string | null | undefined} */
  #diagnosis

  /**
   * @param {Context} ctx
   * @param {McpLaunch} launch
   * @param {Diagnose} diagnose
   */
  constructor(ctx, launch, diagnose) {
    this.#ctx = ctx
    this.#launch = launch
    this.#diagnose = diagnose
    this.#redact = redactor(launch.endpoint, launch.variables)
    this.tools = new ToolGate(ctx, (error) => {
      if (launch.endpoint.transport !== 'stdio' && isHttpFailure(error)) this.#lose(error)
    })
    this.tools.disable(launch.disabledTools)
    this.started = Promise.race([this.#connect(), sleep(launch.startupWaitMs, undefined, { ref: false })])
  }

  /**
   * Whether this connection can go on under a new launch.
   * @param {McpLaunch} launch
   */
  serves({ endpoint, toolCallTimeoutMs }) {
    return isDeepStrictEqual(endpoint, this.#launch.endpoint) && toolCallTimeoutMs === this.#launch.toolCallTimeoutMs
  }

  /** Resolves when the server's process is gone. */
  async close() {
    this.#closing.abort()
    await this.#fiber?.dispose()
  }

  /** dsh's client never learns that an HTTP server has gone. Any answer will do, so no header is sent. */
  async probe() {
    const { endpoint } = this.#launch
    if (endpoint.transport === 'stdio' || this.status.state !== 'connected') return
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS)
    try {
      await (await fetch(endpoint.url, { method: 'OPTIONS', redirect: 'manual', signal })).body?.cancel()
    } catch (error) {
      if (isHttpFailure(error)) this.#lose(error)
    }
  }

  async #connect() {
    const { namespace, endpoint, toolCallTimeoutMs } = this.#launch
    let isUp = false
    /** @param {'info' | 'warn' | 'error'} level */
    const log = (level) => (/** @type {unknown} */ message) => {
      const line = this.#redact(describe(message))
      if (isUp) this.status = statusInLog(line)?.status ?? this.status
      this.#ctx.logger[level](line)
    }
    const logger = { info: log('info'), warn: log('warn'), error: log('error') }
    try {
      const client = await import('@deepseek-ai/dsh-mcp-client')
      await this.#fiber?.dispose()
      if (this.#closing.signal.aborted) return
      // Without `failOnStartupError` the client would keep the error's causes to itself.
      const config = { ...endpoint, serverName: namespace, toolCallTimeoutMs, failOnStartupError: true }
      const fiber = this.#ctx.extend({ tools: { register: this.tools.register }, logger }).plugin(client, config)
      this.#fiber = fiber
      await fiber
      isUp = true
      this.#failures = 0
      this.#diagnosis = undefined
      this.status = { state: 'connected' }
    } catch (thrown) {
      if (this.#closing.signal.aborted) return
      const error = describe((thrown instanceof Error && thrown.cause) || thrown)
      if (/connection closed|EPIPE/i.test(error)) {
        this.#diagnosis ??= await this.#diagnose(endpoint, this.#closing.signal).catch(() => undefined)
      }
      this.#fail([error, this.#diagnosis].filter(Boolean).join(': '))
    }
  }

  /** @param {unknown} error */
  #lose(error) {
    if (this.status.state === 'connected') this.#fail(describe(error))
  }

  /** @param {string} error */
  #fail(error) {
    const delay = RETRY_DELAYS_MS.at(this.#failures++)
    this.status = { state: 'failed', error: this.#redact(error), retrying: delay !== undefined }
    if (delay === undefined) return
    sleep(delay, undefined, { ref: false, signal: this.#closing.signal }).then(
      () => this.#connect(),
      () => {},
    )
  }
}
