// Runs one job of the sidecar's plan: in dsh's sandbox for a project's hook, else in the sidecar.
import { mainAgentOf } from '../../ask.js'
import { showActivity } from '../../composer.js'
import { sessionEnvironment } from '../../envs/session.js'
import { WordedError, wordingOf } from '../../errors.js'
import { runInSandbox } from '../../sandbox.js'
import { MISSING } from '../../wording.js'

/** @import { HookEnding, HookFinished, HookJob, HookOutcome } from '../../../schemas/protocol.js' */
/** @import { Agent, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { ExitSandbox } from './exit-sandbox.js' */
/** @import { Runs } from './runs.js' */

/** A hook that takes longer is named in the chat and on the tab. */
const SLOW_MS = 1000
/** Beyond a hook's timeout, for the sidecar to start it and end it. */
const MARGIN_MS = 2000

export class Jobs {
  #ctx
  #sidecar
  #runs
  #exitSandbox

  /**
   * @param {Context} ctx
   * @param {Connection} sidecar
   * @param {Runs} runs
   * @param {ExitSandbox} [exitSandbox]
   */
  constructor(ctx, sidecar, runs, exitSandbox) {
    this.#exitSandbox = exitSandbox
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#runs = runs
  }

  /**
   * Never rejects, and waits until a cancelled hook has ended.
   * @param {Agent | undefined} agent
   * @param {HookJob} job
   * @param {AbortSignal} cancel
   * @returns {Promise<HookFinished>}
   */
  async run(agent, job, cancel) {
    const startedAt = Date.now()
    /** @type {(() => void)[]} */
    const shown = []
    const timer = setTimeout(() => {
      shown.push(this.#runs.showRunning(job, startedAt))
      if (agent) shown.push(showActivity(mainAgentOf(this.#ctx, agent), job.activity))
    }, SLOW_MS)
    const running = job.sandboxCommand
      ? this.#inSandbox(agent, job, job.sandboxCommand, cancel)
      : this.#inSidecar(agent, job.process, cancel)
    const outcome = await running.catch((error) => {
      const { en: cause, zh: translation } = wordingOf(error)
      /** @type {HookEnding} */
      const ending = cancel.aborted ? { kind: 'cancelled' } : { kind: 'failed', cause, translation }
      return { ending, stdout: '', stderr: '', truncated: false }
    })
    clearTimeout(timer)
    for (const hide of shown) hide()
    return { hook: job.hook, outcome, startedAt, durationMs: Math.max(0, Date.now() - startedAt) }
  }

  /**
   * @param {Agent | undefined} agent
   * @param {HookJob['process']} process
   * @param {AbortSignal} cancel
   * @returns {Promise<HookOutcome>}
   */
  async #inSidecar(agent, process, cancel) {
    // Only the variables: the agent can write into its environment, so that must not be on PATH outside the sandbox.
    // The environments row tells of its own failures at the next shell call.
    const environment = agent && (await sessionEnvironment(agent.session.id).catch(() => undefined))
    const params = { process: { ...process, env: { ...environment?.variables, ...process.env } } }
    // Not repeatable: after a crash, nobody knows whether the hook has run.
    return this.#sidecar.call('hooks/execute', params, { timeoutMs: process.timeoutMs + MARGIN_MS, cancel })
  }

  /**
   * @param {Agent | undefined} agent
   * @param {HookJob} job
   * @param {string} command
   * @param {AbortSignal} signal
   * @returns {Promise<HookOutcome>}
   */
  async #inSandbox(agent, { hook, process }, command, signal) {
    if (!agent) throw new WordedError(MISSING.hookSession)
    if (hook.event === 'SessionEnd' && this.#exitSandbox) {
      return this.#inSidecar(agent, await this.#exitSandbox.confine(agent, process), signal)
    }
    const { cwd, env, stdin, timeoutMs, maxOutputBytes } = process
    const request = { command, cwd, env, stdin, timeoutMs, maxOutputBytes, signal }
    const { exitCode, timedOut, stdout, stderr, truncated } = await runInSandbox(this.#ctx, agent, request)
    /** @type {HookEnding} */
    let ending = exitCode === null ? { kind: 'killed' } : { kind: 'exited', code: exitCode }
    if (timedOut) ending = { kind: 'timedOut' }
    return { ending, stdout, stderr, truncated }
  }
}
