// Takes one event through the sidecar's plan, the plan's jobs and the sidecar's verdict, and tells the user the notices.
import { failedGuardOf, mainAgentOf } from '../../ask.js'
import { failedCommand, withCause } from '../../errors.js'
import { inLanguage } from '../../language.js'
import { userMessage } from '../../messages.js'
import { Notices, printOnce } from '../../notices.js'
import { waitFor } from '../../waiting.js'
import { COMMANDS, LOST } from '../../wording.js'
import { locationOf } from '../location.js'
import { HookedEvents } from './events.js'
import { Jobs } from './jobs.js'
import { Runs } from './runs.js'
import { describeSession, mainProjectDirOf } from './session-facts.js'
import { Transcripts } from './transcripts.js'

/** @import { HookEvent, HookJob, HookNotice, HookOccasion, HookRunParams } from '../../../schemas/protocol.js' */
/** @import { HookFinished, HookVerdict, HookVerdictParams } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, Message } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { ExitSandbox } from './exit-sandbox.js' */
/** @import { Text } from '../../language.js' */

/**
 * Takes what hooks that ran in the background have said.
 * @typedef {object} BackgroundListener
 * @property {(agent: Agent) => number} wakesSinceLastPrompt
 * @property {(agent: Agent, event: HookEvent, verdict: HookVerdict) => void} deliver
 */

/** @type {HookVerdict} */
const NOTHING = { notices: [], failedGuards: [], preludes: {}, approves: false, wakesModel: false }
/** These requests carry a call's whole input, and a verdict that is lost cannot be made up for. */
const REQUEST = { repeatable: true, timeoutMs: 10_000 }

/**
 * @param {HookEvent} event
 * @param {string} text
 * @returns {Message}
 */
export function hookMessage(event, text) {
  const source = { kind: 'prompt-file-injector-hook', version: 1, event }
  return userMessage(text, source)
}

export class Runner {
  runs = new Runs()
  /** @type {BackgroundListener | undefined} */
  background
  #ctx
  #sidecar
  #events
  #jobs
  #transcripts
  #notices
  #closing = new AbortController()
  /** @type {Set<Promise<unknown>>} */
  #active = new Set()

  /**
   * @param {Context} ctx
   * @param {Connection} sidecar
   * @param {ExitSandbox} [exitSandbox]
   */
  constructor(ctx, sidecar, exitSandbox) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#events = new HookedEvents(ctx, sidecar)
    this.#jobs = new Jobs(ctx, sidecar, this.runs, exitSandbox)
    this.#transcripts = new Transcripts(sidecar)
    this.#notices = new Notices(ctx, {
      name: 'hooks',
      description: COMMANDS.hooks,
      handler: ({ agent, signal }) =>
        sidecar
          .call('hooks/report', { location: locationOf(ctx, agent.session.header.cwd) }, { ...REQUEST, signal })
          .then(({ text }) => ({ kind: 'success', text }), failedCommand),
    })
  }

  /** The newest first. */
  get recent() {
    return this.runs.recent
  }

  /**
   * Never rejects.
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @param {() => object} data the event's own fields, gathered only when it has hooks
   * @param {AbortSignal} [signal]
   * @param {() => Promise<void>} [beforeJobs] called only when there are hooks to wait for
   * @returns {Promise<HookVerdict>}
   */
  async run(agent, event, data, signal, beforeJobs) {
    if (this.#events.isEmpty) return NOTHING
    const verdict = this.cancellable(signal, (cancel) =>
      this.#run(agent, event, data, cancel, beforeJobs).catch((error) => this.#afterFailure(agent, event, error)),
    )
    return (await waitFor(verdict, { signal })) ?? NOTHING
  }

  /**
   * Runs `work` with a signal that `close` also aborts. `close` waits for the work.
   * @template T
   * @param {AbortSignal | undefined} signal
   * @param {(cancel: AbortSignal) => Promise<T>} work
   * @returns {Promise<T>}
   */
  cancellable(signal, work) {
    const working = work(signal ? AbortSignal.any([signal, this.#closing.signal]) : this.#closing.signal)
    this.#active.add(working)
    return working.finally(() => this.#active.delete(working))
  }

  /**
   * Cancels the hooks that still run after `graceMs`, and waits until they have ended.
   * @param {number} graceMs
   */
  async close(graceMs) {
    const timer = setTimeout(() => this.#closing.abort(), graceMs)
    while (this.#active.size) await Promise.allSettled(this.#active)
    clearTimeout(timer)
    this.#closing.abort()
  }

  /**
   * Tells the user once in a conversation.
   * @param {Agent | undefined} agent
   * @param {Text} consequence
   * @param {unknown} error
   */
  tellFailure(agent, consequence, error) {
    if (agent) this.#notices.fail(mainAgentOf(this.#ctx, agent), consequence, error)
    else printOnce(inLanguage(withCause(consequence, error)))
  }

  /**
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @param {() => object} data
   * @param {AbortSignal} cancel
   * @param {() => Promise<void>} [beforeJobs]
   * @returns {Promise<HookVerdict>}
   */
  async #run(agent, event, data, cancel, beforeJobs) {
    if (!(await this.#events.has(mainProjectDirOf(this.#ctx, agent), event))) return NOTHING
    const occasion = /** @type {HookOccasion} */ ({ event, ...data() })
    const params = { occasion, session: describeSession(this.#ctx, agent, event) }
    const { queues, background, needsTranscript, findings } = await this.#sidecar.call('hooks/plan', params, REQUEST)
    if (needsTranscript && agent) await this.#updateTranscripts(agent)
    for (const job of background) this.#startInBackground(agent, params, job)
    if (queues.length === 0 && findings.notices.length === 0) return NOTHING

    if (queues.length > 0) await beforeJobs?.()
    const runQueue = async (/** @type {HookJob[]} */ queue) => {
      /** @type {HookFinished[]} */
      const finished = []
      for (const job of queue) finished.push(await this.#jobs.run(agent, job, cancel))
      return finished
    }
    const finished = (await Promise.all(queues.map(runQueue))).flat()
    return this.#judge(agent, { ...params, findings, finished })
  }

  /** @param {Agent} agent */
  async #updateTranscripts(agent) {
    try {
      for (const { session } of new Set([mainAgentOf(this.#ctx, agent), agent])) await this.#transcripts.update(session)
    } catch (error) {
      this.tellFailure(agent, LOST.transcript, error)
    }
  }

  /**
   * The user's Stop does not end such a hook; dsh's exit does.
   * @param {Agent | undefined} agent
   * @param {HookRunParams} params
   * @param {HookJob} job
   */
  #startInBackground(agent, params, job) {
    this.cancellable(undefined, async (cancel) => {
      const finished = [await this.#jobs.run(agent, job, cancel)]
      const earlierWakes = (agent && this.background?.wakesSinceLastPrompt(agent)) ?? 0
      const verdict = await this.#judge(agent, { ...params, finished, earlierWakes })
      if (agent) this.background?.deliver(agent, job.hook.event, verdict)
    }).catch((error) => this.tellFailure(agent, LOST.backgroundHook, error))
  }

  /**
   * @param {Agent | undefined} agent
   * @param {HookVerdictParams} params
   * @returns {Promise<HookVerdict>}
   */
  async #judge(agent, params) {
    const { verdict, runs } = await this.#sidecar.call('hooks/verdict', params, REQUEST)
    this.runs.record(runs, false)
    for (const notice of verdict.notices) this.#tell(listenerOf(agent, params.occasion.event), notice)
    return verdict
  }

  /**
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @param {unknown} error
   * @returns {HookVerdict}
   */
  #afterFailure(agent, event, error) {
    if (!this.#events.mayHave(mainProjectDirOf(this.#ctx, agent), event)) return NOTHING
    this.tellFailure(listenerOf(agent, event), LOST.hooks, error)
    return event === 'PreToolUse' ? { ...NOTHING, failedGuards: [failedGuardOf(LOST.hooks, error)] } : NOTHING
  }

  /**
   * @param {Agent | undefined} agent
   * @param {HookNotice} notice
   */
  #tell(agent, { kind, text, detail }) {
    if (kind === 'problem' && agent) return this.tellFailure(agent, '', text)
    const whole = detail ? `${text}\n\n${detail}` : text
    printOnce(whole)
    if (!agent) return
    this.#notices.show(mainAgentOf(this.#ctx, agent), { kind: kind === 'message' ? 'success' : 'error', text: whole })
  }
}

/**
 * A session that is closing can show nothing.
 * @param {Agent | undefined} agent
 * @param {HookEvent} event
 */
const listenerOf = (agent, event) => (event === 'SessionEnd' ? undefined : agent)
