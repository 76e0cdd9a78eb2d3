// Takes one event through the sidecar's plan, the plan's jobs and the sidecar's verdict, and tells the user the notices.
import { randomUUID } from 'node:crypto'
import { mainAgentOf } from '../../ask.js'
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
import { offerToLeaveSandbox } from './leave-sandbox.js'
import { rolesOf } from './roles.js'
import { describeSession, mainProjectDirOf, sessionsOf } from './session-facts.js'
import { catchUp } from './transcripts.js'

/** @import { HookEvent, HookFinished, HookJob, HookLog, HookOccasion } from '../../../schemas/protocol.js' */
/** @import { HookPlanResult, HookRun, HookRunParams, HookRunResult } from '../../../schemas/protocol.js' */
/** @import { HookSession, HookVerdict } from '../../../schemas/protocol.js' */
/** @import { Planner } from '../../gate/types.js' */
/** @import { Agent, Command, Context, Message } from '../../host.js' */
/** @import { Text } from '../../language.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { RecentRun, RunningHook } from './page.types.js' */

/** @typedef {Agent | undefined} Caller a tool can be called outside any session */

/**
 * Takes what hooks that ran in the background have said.
 * @typedef {object} Background
 * @property {(agent: Caller) => number} wakesSinceLastPrompt
 * @property {(agent: Caller, event: HookEvent, verdict: HookVerdict) => void} deliver
 */

/** @type {HookVerdict} */
const NOTHING = { notices: [], failedChecks: [], preludes: {}, approves: false, wakesModel: false }
/** These requests carry a call's whole input, and a verdict that is lost cannot be made up for. */
export const REQUEST = { repeatable: true, timeoutMs: 10_000 }
/** A hook that takes longer is named in the chat and on the tab. */
const SLOW_MS = 1000
const RECENT_RUNS = 50

/** @type {(event: HookEvent, text: string) => Message} */
export const hookMessage = (event, text) => userMessage(text, { kind: 'prompt-file-injector-hook', version: 1, event })

/** @typedef {ReturnType<typeof createRunner>} Runner */

/**
 * A session that is closing can show nothing.
 * @type {(agent: Caller, event: HookEvent) => Caller}
 */
const listenerOf = (agent, event) => (event === 'SessionEnd' ? undefined : agent)

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Background} background
 */
export function createRunner(ctx, sidecar, background) {
  /** For the tab: the slow hooks that run now, and the last runs with the newest first. */
  const runs = { running: /** @type {Set<RunningHook>} */ (new Set()), recent: /** @type {RecentRun[]} */ ([]) }
  const closing = new AbortController()
  /** @type {Set<Promise<unknown>>} */
  const active = new Set()
  const events = hookedEvents(({ projectDir, ...roles }) =>
    sidecar.call('hooks/events', { location: locationOf(ctx, projectDir), ...roles }, REQUEST),
  )
  const scopeOf = (/** @type {Caller} */ agent) => ({ projectDir: mainProjectDirOf(ctx, agent), ...rolesOf(agent) })
  const notices = new Notices(ctx, { name: 'hooks', description: COMMANDS.hooks, handler: report })

  /** @type {Command['handler']} */
  function report({ agent, signal }) {
    const location = locationOf(ctx, agent.session.header.cwd)
    const answer = sidecar.call('hooks/report', { location }, { ...REQUEST, signal })
    return answer.then(({ text }) => ({ kind: 'success', text }), failedCommand)
  }

  /**
   * Costs a request only after a file of hooks has changed, and rejects if that request fails.
   * @type {(agent: Caller, event: HookEvent) => Promise<boolean>}
   */
  const has = async (agent, event) => events.has(scopeOf(agent), event)

  /**
   * For when the sidecar cannot say. It errs towards yes.
   * @type {(agent: Caller, event: HookEvent) => boolean}
   */
  const mayHave = (agent, event) => events.mayHave(scopeOf(agent), event)

  /** @type {(agent: Caller, event: HookEvent) => HookSession} */
  const describe = (agent, event) => describeSession(ctx, agent, event)

  /**
   * Never rejects.
   * @param {Caller} agent
   * @param {HookEvent} event
   * @param {() => object} data the event's own fields, gathered only when it has hooks
   * @param {AbortSignal} [signal]
   * @param {{ getPlan?: Planner, beforeJobs?: () => Promise<unknown> }} [steps] `beforeJobs` is called only when there
   *   are hooks to wait for
   * @returns {Promise<HookVerdict>}
   */
  async function run(agent, event, data, signal, { getPlan, beforeJobs } = {}) {
    const verdict = cancellable(signal, async (cancel) => {
      if (!(await has(agent, event))) return NOTHING
      const occasion = /** @type {HookOccasion} */ ({ event, ...data() })
      const params = { occasion, session: describe(agent, event) }
      const plan = (await getPlan?.(params)) ?? (await sidecar.call('hooks/plan', params, REQUEST))
      if (plan.jobs.length > 0) await beforeJobs?.()
      const finished = await runPlan(agent, params, plan, cancel)
      if (finished.length === 0 && plan.findings.notices.length === 0) return NOTHING
      const result = await sidecar.call('hooks/verdict', { ...params, findings: plan.findings, finished }, REQUEST)
      return apply(agent, event, result)
    }).catch((error) => {
      if (mayHave(agent, event)) tellFailure(listenerOf(agent, event), LOST.hooks, error)
      return NOTHING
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
  async function runPlan(agent, params, plan, signal) {
    params.session.logs = []
    const send = (/** @type {HookLog} */ log) => sidecar.call('hooks/transcript', log, REQUEST)
    const updates = sessionsOf(ctx, agent).map((session) => catchUp(session, plan.transcripts[session.id], send))
    await Promise.all(updates).catch((error) => tellFailure(agent, LOST.transcript, error))
    for (const job of plan.background) startInBackground(agent, params, job)
    return cancellable(signal, (cancel) => Promise.all(plan.jobs.map((job) => finish(agent, params, job, cancel))))
  }

  /**
   * Lists the runs on the tab, and tells the user the notices.
   * @param {Caller} agent
   * @param {HookEvent} event
   * @param {HookRunResult} result
   * @returns {HookVerdict}
   */
  function apply(agent, event, { verdict, runs: finished }) {
    for (const one of finished) record(one, false)
    const listener = listenerOf(agent, event)
    for (const { kind, text } of verdict.notices) {
      printOnce(text)
      const row = /** @type {const} */ ({ kind: kind === 'message' ? 'success' : 'error', text })
      if (listener && kind === 'problem') tellFailure(listener, '', text)
      else if (listener) notices.show(mainAgentOf(ctx, listener), row)
    }
    return verdict
  }

  /**
   * @param {HookRun} hookRun
   * @param {boolean} isTest
   */
  function record(hookRun, isTest) {
    runs.recent = [{ ...hookRun, id: randomUUID(), isTest }, ...runs.recent].slice(0, RECENT_RUNS)
  }

  /**
   * Runs `work` with a signal that `close` also aborts. `close` waits for the work.
   * @template T
   * @param {AbortSignal | undefined} signal
   * @param {(cancel: AbortSignal) => Promise<T>} work
   * @returns {Promise<T>}
   */
  function cancellable(signal, work) {
    const working = work(signal ? AbortSignal.any([signal, closing.signal]) : closing.signal)
    active.add(working)
    return working.finally(() => active.delete(working))
  }

  /**
   * Cancels the hooks that still run after `graceMs`, and waits until they have ended.
   * @param {number} graceMs
   */
  async function close(graceMs) {
    const timer = setTimeout(() => closing.abort(), graceMs)
    while (active.size) await Promise.allSettled(active)
    clearTimeout(timer)
    closing.abort()
  }

  /**
   * Tells the user once in a conversation.
   * @param {Caller} agent
   * @param {Text} consequence
   * @param {unknown} error
   */
  function tellFailure(agent, consequence, error) {
    if (agent) notices.fail(mainAgentOf(ctx, agent), consequence, error)
    else printOnce(inLanguage(withCause(consequence, error)))
  }

  /**
   * Runs a job, and once more outside the sandbox if that has stopped it and the user agrees. Never rejects.
   * @param {Caller} agent
   * @param {HookRunParams} params
   * @param {HookJob} job
   * @param {AbortSignal} cancel
   * @returns {Promise<HookFinished>}
   */
  async function finish(agent, params, job, cancel) {
    const finished = await runOnce(agent, job, cancel)
    if (!agent || !finished.outcome.denied) return finished
    const offer = offerToLeaveSandbox(ctx, sidecar, { agent, params, finished, signal: cancel })
    const outside = await offer.catch((error) => tellFailure(agent, LOST.sandboxChoice, error))
    return outside ? runOnce(agent, outside, cancel) : finished
  }

  /**
   * @param {Caller} agent
   * @param {HookJob} job
   * @param {AbortSignal} cancel
   * @returns {Promise<HookFinished>}
   */
  async function runOnce(agent, job, cancel) {
    const startedAt = Date.now()
    const running = { ...job.hook, id: randomUUID(), startedAt }
    /** @type {(() => void) | undefined} */
    let hideActivity
    const timer = setTimeout(() => {
      runs.running.add(running)
      hideActivity = agent && showActivity(mainAgentOf(ctx, agent), job.activity)
    }, SLOW_MS)
    const outcome = await runJob(ctx, sidecar, agent, job, cancel)
    clearTimeout(timer)
    hideActivity?.()
    runs.running.delete(running)
    return { hook: job.hook, outcome, startedAt, durationMs: Math.max(0, Date.now() - startedAt) }
  }

  /**
   * The user's Stop does not end such a hook; dsh's exit does.
   * @param {Caller} agent
   * @param {HookRunParams} params
   * @param {HookJob} job
   */
  function startInBackground(agent, params, job) {
    cancellable(undefined, async (cancel) => {
      const finished = [await finish(agent, params, job, cancel)]
      const earlierWakes = background.wakesSinceLastPrompt(agent)
      const result = await sidecar.call('hooks/verdict', { ...params, finished, earlierWakes }, REQUEST)
      background.deliver(agent, job.hook.event, apply(agent, job.hook.event, result))
    }).catch((error) => tellFailure(agent, LOST.backgroundHook, error))
  }

  return { runs, has, mayHave, describe, run, runPlan, apply, record, cancellable, close, tellFailure }
}
