// Asks the sidecar to run an event's hooks, shows what they have to say, and keeps the latest runs.
import { messageOf } from '../../errors.js'
import { userMessage } from '../../messages.js'
import { Notices, printOnce } from '../../notices.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { HooksFile } from './file.js'

/** @import { HookDraft, HookEvent, HookNotice, HookOccasion } from '../../../schemas/protocol.js' */
/** @import { HookRun, HookSession, HookTestResult, HookVerdict } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, Message } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** @typedef {HookRun & { id: number, isTest: boolean }} RecentRun */

const RECENT_RUNS = 50
const DEFAULT_TIMEOUT_S = 60
/** @type {HookVerdict} */
const NOTHING = { notices: [] }

/**
 * @param {HookEvent} event
 * @param {string} text
 * @returns {Message}
 */
export function hookMessage(event, text) {
  const source = { kind: 'prompt-file-injector-hook', version: 1, event }
  return userMessage(text, source)
}

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} signal
 * @returns {Promise<T | undefined>} undefined as soon as the signal aborts: dsh's Stop waits for its listeners
 */
export function unlessAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    const giveUp = () => resolve(undefined)
    if (signal.aborted) giveUp()
    signal.addEventListener('abort', giveUp)
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp))
  })
}

export class Runner {
  /** The newest first. @type {RecentRun[]} */
  recent = []
  #ctx
  #sidecar
  #file
  #notices
  #count = 0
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
    this.#file = new HooksFile(sidecar)
    this.#notices = new Notices(ctx, {
      name: 'hooks',
      description: 'List your hooks, and what keeps any from running',
      handler: ({ signal }) =>
        sidecar.call('hooks/report', {}, { signal, repeatable: true }).then(
          ({ text }) => ({ kind: 'success', text }),
          (error) => ({ kind: 'error', text: messageOf(error) }),
        ),
    })
  }

  /**
   * Never rejects.
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @param {() => object} facts the rest of the occasion, gathered only when the event has hooks
   * @param {AbortSignal} [signal]
   * @returns {Promise<HookVerdict>}
   */
  async run(agent, event, facts, signal) {
    const verdict = this.#track(this.#run(agent, event, facts, signal))
    return (await (signal ? unlessAborted(verdict, signal) : verdict)) ?? NOTHING
  }

  /**
   * @param {HookDraft} hook
   * @param {string | undefined} cwd
   * @param {AbortSignal} signal
   * @returns {Promise<HookTestResult>}
   */
  async test(hook, cwd, signal) {
    const timeoutMs = Math.max(0, Number(hook?.timeout) || DEFAULT_TIMEOUT_S) * 1000 + PAGE_DEADLINE_MS
    const cancel = AbortSignal.any([signal, this.#closing.signal])
    const result = await this.#track(this.#sidecar.call('hooks/test', { hook, cwd }, { timeoutMs, cancel }))
    this.#record([result.run], true)
    return result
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

  /** @type {Runner['run']} */
  async #run(agent, event, facts, signal) {
    try {
      const timeoutMs = await this.#file.deadlineFor(event)
      if (timeoutMs === undefined) return NOTHING
      const params = {
        occasion: /** @type {HookOccasion} */ ({ event, ...facts() }),
        session: this.#describe(agent, event),
      }
      const cancel = signal ? AbortSignal.any([signal, this.#closing.signal]) : this.#closing.signal
      // Not repeatable: after a crash, nobody knows which of the hooks have run.
      const { verdict, runs } = await this.#sidecar.call('hooks/run', params, { timeoutMs, cancel })
      this.#record(runs, false)
      for (const notice of verdict.notices) this.#tell(agent, event, notice)
      return verdict
    } catch (error) {
      if (!this.#file.mayHook(event)) return NOTHING
      const audience = this.#audience(agent, event)
      const consequence = 'Your hooks could not be run.'
      if (audience) this.#notices.fail(audience, consequence, error)
      else printOnce(`${consequence} ${messageOf(error)}`)
      if (event !== 'PreToolUse') return NOTHING
      return { ...NOTHING, objection: { kind: 'ask', reason: `${consequence} ${messageOf(error)}` } }
    }
  }

  /**
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @returns {HookSession}
   */
  #describe(agent, event) {
    const projectDir = agent?.session.header.cwd ?? process.cwd()
    if (!agent) return { id: '', cwd: projectDir, projectDir }
    const { session } = agent
    // dsh cannot be asked about a session that is closing.
    const cwd = event === 'SessionEnd' ? undefined : this.#ctx.get('workingDirectory')?.get(session)
    return {
      id: session.id,
      cwd: cwd ?? projectDir,
      projectDir,
      transcriptPath: this.#ctx.get('sessionPersistence')?.locate?.(session.header)?.path,
      isSubagent: session.header.origin === 'subagent',
    }
  }

  /**
   * The conversation that the user is looking at: for a subagent, the one that started it.
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @returns {Agent | undefined}
   */
  #audience(agent, event) {
    if (event === 'SessionEnd') return undefined
    const { origin, parentSession } = agent?.session.header ?? {}
    const parent = origin === 'subagent' && parentSession && this.#ctx.get('agents')?.get(parentSession)
    return parent ? this.#audience(parent, event) : agent
  }

  /**
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @param {HookNotice} notice
   */
  #tell(agent, event, { kind, text, detail }) {
    printOnce(text)
    const audience = this.#audience(agent, event)
    if (!audience) return
    if (kind === 'problem') return this.#notices.fail(audience, '', text)
    const whole = detail ? `${text}\n\n${detail}` : text
    this.#notices.show(audience, { kind: kind === 'message' ? 'success' : 'error', text: whole })
  }

  /**
   * @param {HookRun[]} runs
   * @param {boolean} isTest
   */
  #record(runs, isTest) {
    for (const run of runs) this.recent.unshift({ ...run, id: ++this.#count, isTest })
    this.recent.splice(RECENT_RUNS)
  }

  /**
   * @template T
   * @param {Promise<T>} work
   * @returns {Promise<T>}
   */
  #track(work) {
    this.#active.add(work)
    return work.finally(() => this.#active.delete(work))
  }
}
