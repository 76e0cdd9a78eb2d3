// Takes one event through the sidecar's plan, the plan's jobs and the sidecar's verdict, and tells the user the notices.
import { randomUUID } from 'node:crypto'
import { failedGuardOf, mainAgentOf } from '../../ask.js'
import { showActivity } from '../../composer.js'
import { failedCommand, withCause } from '../../errors.js'
import { inLanguage } from '../../language.js'
import { userMessage } from '../../messages.js'
import { Notices, printOnce } from '../../notices.js'
import { waitFor } from '../../waiting.js'
import { COMMANDS, LOST } from '../../wording.js'
import { locationOf } from '../location.js'
import { hookedEvents } from './events.js'
import { runJob } from './jobs.js'
import { describeSession, mainProjectDirOf, sessionsOf } from './session-facts.js'
import { catchUp } from './transcripts.js'

/** @import { HookEvent, HookFinished, HookJob, HookLog, HookOccasion } from '../../../schemas/protocol.js' */
/** @import { HookPlanResult, HookRun, HookRunParams, HookRunResult } from '../../../schemas/protocol.js' */
/** @import { HookSession, HookVerdict } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, Message } from '../../host.js' */
/** @import { Text } from '../../language.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { RecentRun, RunningHook } from './page.types.js' */
/** @import { Sessions } from './sessions.js' */

/** @typedef {Agent | undefined} Caller a tool can be called outside any session */

/** @type {HookVerdict} */
const NOTHING = { notices: [], failedChecks: [], preludes: {}, approves: false, wakesModel: false }
/** These requests carry a call's whole input, and a verdict that is lost cannot be made up for. */
const REQUEST = { repeatable: true, timeoutMs: 10_000 }
/** A hook that takes longer is named in the chat and on the tab. */
const SLOW_MS = 1000
const RECENT_RUNS = 50

/** @type {(event: HookEvent, text: string) => Message} */
export const hookMessage = (event, text) => userMessage(text, { kind: 'prompt-file-injector-hook', version: 1, event })

export class Runner {
  /** The newest first. @type {RecentRun[]} */
  recent = []
  /** The slow ones. @type {Set<RunningHook>} */
  running = new Set()
  /** Takes what hooks that ran in the background have said. @type {Sessions | undefined} */
  sessions
  #ctx
  #sidecar
  #events
  #notices
  #closing = new AbortController()
  /** @type {Set<Promise<unknown>>} */
  #active = new Set()

  /**
   * @param {Context} ctx
   * @param {Connection} sidecar
   */
  constructor(ctx, sidecar) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#events = hookedEvents((folder) =>
      sidecar.call('hooks/events', { location: locationOf(ctx, folder) }, REQUEST),
    )
    this.#notices = new Notices(ctx, {
      name: 'hooks',
      description: COMMANDS.hooks,
      handler: ({ agent, signal }) =>
        sidecar
          .call('hooks/report', { location: locationOf(ctx, agent.session.header.cwd) }, { ...REQUEST, signal })
          .then(({ text }) => ({ kind: 'success', text }), failedCommand),
    })
  }

  /**
   * Costs a request only after a file of hooks has changed, and rejects if that request fails.
   * @type {(agent: Caller, event: HookEvent) => Promise<boolean>}
   */
  has = async (agent, event) => !this.#events.isEmpty() && this.#events.has(mainProjectDirOf(this.#ctx, agent), event)

  /**
   * For when the sidecar cannot say. It errs towards yes.
   * @type {(agent: Caller, event: HookEvent) => boolean}
   */
  mayHave = (agent, event) => this.#events.mayHave(mainProjectDirOf(this.#ctx, agent), event)

  /** @type {(agent: Caller, event: HookEvent) => HookSession} */
  describe = (agent, event) => describeSession(this.#ctx, agent, event)

  /**
   * Never rejects.
   * @param {Caller} agent
   * @param {HookEvent} event
   * @param {() => object} data the event's own fields, gathered only when it has hooks
   * @param {AbortSignal} [signal]
   * @param {() => Promise<unknown>} [beforeJobs] called only when there are hooks to wait for
   * @returns {Promise<HookVerdict>}
   */
  async run(agent, event, data, signal, beforeJobs) {
    const verdict = this.cancellable(signal, async (cancel) => {
      if (!(await this.has(agent, event))) return NOTHING
      const params = {
        occasion: /** @type {HookOccasion} */ ({ event, ...data() }),
        session: this.describe(agent, event),
      }
      const plan = await this.#sidecar.call('hooks/plan', params, REQUEST)
      if (plan.jobs.length > 0) await beforeJobs?.()
      const finished = await this.runPlan(agent, params, plan, cancel)
      if (finished.length === 0 && plan.findings.notices.length === 0) return NOTHING
      const result = await this.#sidecar.call(
        'hooks/verdict',
        { ...params, findings: plan.findings, finished },
        REQUEST,
      )
      return this.apply(agent, event, result)
    }).catch((error) => {
      if (!this.mayHave(agent, event)) return NOTHING
      this.tellFailure(listenerOf(agent, event), LOST.hooks, error)
      return { ...NOTHING, failedChecks: event === 'PreToolUse' ? [failedGuardOf(LOST.hooks, error)] : [] }
    })
    return (await waitFor(verdict, { signal })) ?? NOTHING
  }

  /**
   * Starts the plan's background jobs, and waits for the others. Call it after every plan, also one without jobs, so
   * that the log's events are not sent again. Never rejects.
   * @param {Caller} agent
   * @param {HookRunParams} params of the plan. Their `session.logs` are emptied, since the verdict needs none.
   * @param {HookPlanResult} plan
   * @param {AbortSignal} [signal] cancels the jobs that are waited for
   * @returns {Promise<HookFinished[]>}
   */
  async runPlan(agent, params, { jobs, background, transcripts }, signal) {
    params.session.logs = []
    const send = (/** @type {HookLog} */ log) => this.#sidecar.call('hooks/transcript', log, REQUEST)
    const updates = sessionsOf(this.#ctx, agent).map((session) => catchUp(session, transcripts[session.id], send))
    await Promise.all(updates).catch((error) => this.tellFailure(agent, LOST.transcript, error))
    for (const job of background) this.#startInBackground(agent, params, job)
    return this.cancellable(signal, (cancel) => Promise.all(jobs.map((job) => this.#finish(agent, job, cancel))))
  }

  /**
   * Lists the runs on the tab, and tells the user the notices.
   * @param {Caller} agent
   * @param {HookEvent} event
   * @param {HookRunResult} result
   * @returns {HookVerdict}
   */
  apply(agent, event, { verdict, runs }) {
    for (const run of runs) this.record(run, false)
    const listener = listenerOf(agent, event)
    for (const { kind, text } of verdict.notices) {
      if (kind === 'problem' || !listener) {
        this.tellFailure(listener, '', text)
      } else {
        printOnce(text)
        this.#notices.show(mainAgentOf(this.#ctx, listener), { kind: kind === 'message' ? 'success' : 'error', text })
      }
    }
    return verdict
  }

  /**
   * @param {HookRun} run
   * @param {boolean} isTest
   */
  record(run, isTest) {
    this.recent = [{ ...run, id: randomUUID(), isTest }, ...this.recent].slice(0, RECENT_RUNS)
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
   * @param {Caller} agent
   * @param {Text} consequence
   * @param {unknown} error
   */
  tellFailure(agent, consequence, error) {
    if (agent) this.#notices.fail(mainAgentOf(this.#ctx, agent), consequence, error)
    else printOnce(inLanguage(withCause(consequence, error)).trim())
  }

  /**
   * @param {Caller} agent
   * @param {HookJob} job
   * @param {AbortSignal} cancel
   * @returns {Promise<HookFinished>}
   */
  async #finish(agent, job, cancel) {
    const running = { ...job.hook, id: randomUUID(), startedAt: Date.now() }
    /** @type {(() => void) | undefined} */
    let hideActivity
    const timer = setTimeout(() => {
      this.running.add(running)
      hideActivity = agent && showActivity(mainAgentOf(this.#ctx, agent), job.activity)
    }, SLOW_MS)
    const outcome = await runJob(this.#ctx, this.#sidecar, agent, job, cancel)
    clearTimeout(timer)
    hideActivity?.()
    this.running.delete(running)
    const { startedAt } = running
    return { hook: job.hook, outcome, startedAt, durationMs: Math.max(0, Date.now() - startedAt) }
  }

  /**
   * The user's Stop does not end such a hook; dsh's exit does.
   * @param {Caller} agent
   * @param {HookRunParams} params
   * @param {HookJob} job
   */
  #startInBackground(agent, params, job) {
    this.cancellable(undefined, async (cancel) => {
      const finished = [await this.#finish(agent, job, cancel)]
      const earlierWakes = this.sessions?.of(agent)?.wakes ?? 0
      const result = await this.#sidecar.call('hooks/verdict', { ...params, finished, earlierWakes }, REQUEST)
      const verdict = this.apply(agent, job.hook.event, result)
      this.sessions?.deliver(agent, job.hook.event, verdict)
    }).catch((error) => this.tellFailure(agent, LOST.backgroundHook, error))
  }
}

/**
 * A session that is closing can show nothing.
 * @type {(agent: Caller, event: HookEvent) => Caller}
 */
const listenerOf = (agent, event) => (event === 'SessionEnd' ? undefined : agent)
