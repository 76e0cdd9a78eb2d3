// One server, connected through dsh's MCP client and reconnected on the sidecar's schedule.
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { createScope } from '@deepseek-ai/dsh-scope'
import { mainAgentOf } from '../../ask.js'
import { userLanguage } from '../../language.js'
import { waitFor } from '../../waiting.js'
import { LOST } from '../../wording.js'
import { tellFailure } from '../failures.js'
import { describe, isHttpFailure, responseIn, statusInLog } from './client.js'
import { Offers } from './offers.js'
import { explanation, redactDiagnostic } from './redaction.js'
import { Runner, allowSlowStarts } from './runner.js'

/** @import { McpExplainParams, McpExplainResult, McpLaunch, McpSchedule } from '../../../schemas/protocol.js' */
/** @import { Context, Fiber } from '../../host.js' */
/** @import { Language, Connection as Sidecar } from '../../sidecar/connection.js' */
/** @import { McpTool } from './host.js' */
/** @import { Status } from './types.js' */

/** @typedef {Omit<McpExplainParams, 'secrets' | 'withheld'>} Failure */

export class Connection {
  /** @type {Status['state']} */
  state = 'connecting'
  /** Resolves when the first attempt has ended, or has used up its wait. @type {Promise<unknown>} */
  started
  offers = new Offers()
  secrets
  #ctx
  #sidecar
  #launch
  #schedule
  #mayRetry
  /** Only for a local server. */
  #runner
  /** dsh allows a server's name once in each scope, and two workspaces may use the same one. */
  #scope
  #closing = new AbortController()
  /** @type {Fiber | undefined} */
  #fiber
  /** @type {{ explanation: (language: Language) => Promise<McpExplainResult>, retrying: boolean } | undefined} */
  #failure
  /** How a local server last ended, which outlasts its restart. @type {ReturnType<typeof explanation> | undefined} */
  #lastLoss
  #failuresInARow = 0
  /** `state` stays `failed` during a retry, so that the cause stays in view until the server prints something new. */
  #isRetrying = false
  #connectedAt = 0
  #probedAt = -Infinity

  /**
   * @param {Context} ctx
   * @param {Sidecar} sidecar
   * @param {McpLaunch} launch
   * @param {McpSchedule} schedule
   * @param {() => Promise<boolean>} mayRetry asked before each start but the first
   */
  constructor(ctx, sidecar, launch, schedule, mayRetry) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#launch = launch
    this.#schedule = schedule
    this.#mayRetry = mayRetry
    this.secrets = launch.secrets ?? []
    this.#runner = launch.endpoint.transport === 'stdio' ? new Runner(launch) : undefined
    this.#scope = createScope(ctx, this)
    this.started = waitFor(this.#connect(), { timeoutMs: launch.startupWaitMs })
  }

  /**
   * Whether this connection can go on under a new launch.
   * @param {McpLaunch} launch
   */
  serves({ endpoint, toolCallTimeoutMs }) {
    return isDeepStrictEqual(endpoint, this.#launch.endpoint) && toolCallTimeoutMs === this.#launch.toolCallTimeoutMs
  }

  /** Resolves when the server's processes are gone. */
  async close() {
    this.#closing.abort()
    this.offers.publish([], [])
    await this.#scope.dispose()
    await this.#runner?.cleanUp()
  }

  /**
   * @param {Language} language
   * @returns {Promise<Status>}
   */
  async status(language) {
    const { state } = this
    if (state === 'connecting') return { state, output: await this.#runner?.progress() }
    if (state === 'connected' || !this.#failure) {
      const loss = await this.#lastLoss?.(language)
      return { state, lastError: loss?.text, output: loss?.output }
    }
    const { explanation, retrying } = this.#failure
    const { text, output } = await explanation(language)
    const progress = this.#isRetrying && !this.#lastLoss ? await this.#runner?.progress() : undefined
    if (progress && progress !== output) return { state: 'connecting', output: progress }
    return { state: 'failed', retrying, error: text, output }
  }

  /** Checks that a remote server is still there, which dsh's client never does. */
  async probe() {
    const { endpoint } = this.#launch
    if (endpoint.transport === 'stdio' || this.state !== 'connected') return
    this.#probedAt = performance.now()
    const signal = AbortSignal.timeout(this.#schedule.probeTimeoutMs)
    try {
      // Almost any answer shows that the server is there, so no header is sent.
      const { status, body } = await fetch(endpoint.url, { method: 'OPTIONS', redirect: 'manual', signal })
      await body?.cancel()
      if (this.#schedule.goneStatuses.includes(status)) this.#lose({ response: { status } })
    } catch (error) {
      this.#lose({ error: describe(error) })
    }
  }

  /** For a caller that comes often. */
  probeIfDue() {
    if (performance.now() - this.#probedAt >= this.#schedule.probeIntervalMs) void this.probe()
  }

  async #connect() {
    try {
      await this.offers.keepDuring(() => this.#startClient())
      // dsh tries each local server once before the real start, and that trial's end means nothing.
      await this.#runner?.forgetEnding()
      this.#connectedAt = performance.now()
      this.state = 'connected'
    } catch (thrown) {
      if (this.#closing.signal.aborted) return
      const error = (thrown instanceof Error && thrown.cause) || thrown
      const ending = await this.#runner?.ending()
      this.#fail({ stage: 'connecting', error: describe(error), response: responseIn(error), ending })
    }
  }

  async #startClient() {
    const client = await import('@deepseek-ai/dsh-mcp-client')
    if (this.#runner) await allowSlowStarts(this.#schedule.startTimeoutMs)
    await this.#fiber?.dispose()
    this.#closing.signal.throwIfAborted()
    const config = {
      ...(this.#runner?.endpoint() ?? this.#launch.endpoint),
      serverName: this.#launch.namespace,
      toolCallTimeoutMs: this.#launch.toolCallTimeoutMs,
      // Without this the client would keep the error's causes to itself.
      failOnStartupError: true,
      reconnect: { enabled: false },
    }
    const services = this.offers.services(this.#ctx, (tool) => this.#explainingErrors(tool))
    const logger = { info: this.#logAt('info'), warn: this.#logAt('warn'), error: this.#logAt('error') }
    const fiber = this.#scope.ctx.extend({ ...services, logger }).plugin(client, config)
    this.#fiber = fiber
    await fiber
  }

  /** @param {'info' | 'warn' | 'error'} level */
  #logAt(level) {
    return async (/** @type {unknown} */ message) => {
      const line = describe(message)
      if (this.state === 'connected' && statusInLog(line)?.status.state === 'failed') {
        const ending = await this.#runner?.ending()
        this.#lose({ ending, error: line.includes('connection lost') ? '' : line })
      }
      // The client's advice to restart dsh does not apply: we reconnect.
      if (line.includes('reconnect is disabled')) return
      this.#ctx.logger[level](await redactDiagnostic(this.#sidecar, line, this.secrets))
    }
  }

  /**
   * @param {McpTool} tool
   * @returns {McpTool}
   */
  #explainingErrors(tool) {
    /** @type {McpTool['execute']} */
    const execute = async (args, execution) => {
      try {
        return await tool.execute(args, execution)
      } catch (error) {
        if (execution.signal.aborted) throw error
        const facts = { error: describe(error), response: responseIn(error) }
        if (!this.#runner && isHttpFailure(error)) this.#lose(facts)
        const lastEnding = await this.#runner?.ending()
        const ending = lastEnding?.kind === 'exited' ? lastEnding : undefined
        const explain = this.#explanation({ stage: 'calling', ...facts, ending })
        if (ending && execution.agent) {
          const { text } = await explain(userLanguage())
          tellFailure(mainAgentOf(this.#ctx, execution.agent), LOST.mcpCall(tool.name), text, 'mcp')
        }
        // oxlint-disable-next-line preserve-caught-error -- the cause can hold a secret
        throw new Error((await explain('en')).text)
      }
    }
    return { ...tool, execute }
  }

  /** @param {Failure} failure */
  #explanation(failure) {
    return explanation(this.#sidecar, { ...failure, secrets: this.secrets, withheld: this.#runner?.withheld })
  }

  /** @param {Omit<Failure, 'stage'>} facts */
  #lose(facts) {
    if (this.state !== 'connected' || this.#closing.signal.aborted) return
    if (performance.now() - this.#connectedAt >= this.#schedule.stableAfterMs) this.#failuresInARow = 0
    this.#fail({ stage: 'connected', ...facts })
    if (facts.ending) this.#lastLoss = this.#failure?.explanation
  }

  /** @param {Failure} failure */
  #fail(failure) {
    const delay = this.#schedule.retryDelaysMs.at(this.#failuresInARow++)
    this.state = 'failed'
    this.#failure = { explanation: this.#explanation(failure), retrying: delay !== undefined }
    if (delay !== undefined) void this.#retryAfter(delay, failure)
  }

  /**
   * @param {number} delay
   * @param {Failure} failure
   */
  async #retryAfter(delay, failure) {
    const { signal } = this.#closing
    await sleep(delay, undefined, { ref: false, signal }).catch(() => {})
    const isAllowed = !signal.aborted && (await this.#mayRetry())
    if (signal.aborted) return
    if (!isAllowed) return this.#fail(failure)
    this.#isRetrying = true
    await this.#connect()
    this.#isRetrying = false
  }
}
