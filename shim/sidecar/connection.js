// Keeps a sidecar running while calls need one: start, version check, deadlines, pings and back-off.
import { Outage, Refusal, WordedError, wordingOf } from '../errors.js'
import { inLanguage, userLanguage } from '../language.js'
import { OUTAGE, PROCESS } from '../wording.js'
import { findBinary, version } from './binary.js'
import { Child } from './child.js'

/** @import { Methods, HelloResult } from '../../schemas/protocol.js' */
/** @import { Bilingual } from '../language.js' */

/** @typedef {import('../language.js').Language} Language */

/**
 * @typedef {object} CallOptions
 * @property {number} [timeoutMs] the default suits a call on the way to the model
 * @property {AbortSignal} [signal] cancels the handler and rejects at once
 * @property {AbortSignal} [cancel] cancels the handler, and still waits for its answer
 * @property {boolean} [repeatable] the call has no side effects, so it is sent again if the sidecar dies under it
 * @property {Language} [language] of the messages for people in the answer; the user's by default
 */

/**
 * @typedef {object} Health
 * @property {boolean} ok
 * @property {string} binary
 * @property {string} version the one that the plugin needs
 * @property {number} restarts
 * @property {number} [pid]
 * @property {string} [problem] the cause and the remedy
 */

const STEP_DEADLINE_MS = 2000
const PING_DEADLINE_MS = 1000
const HELLO_DEADLINE_MS = 10_000
const MAX_TIMER_MS = 2 ** 31 - 1
/** By the number of processes in a row that failed without doing any work. */
const BACK_OFF_MS = [0, 0, 250, 1000, 4000, 15_000]

/** A call without side effects is sent this many times at most, when the sidecar keeps dying under it. */
const MAX_TRIES = 4
/** A sidecar is replaced when it is still working on this many calls whose deadlines have passed. */
const MAX_OVERDUE_CALLS = 4

/**
 * One process.
 * @typedef {object} Run
 * @property {Child} child
 * @property {Promise<void>} ready
 * @property {boolean} greeted its version has been checked
 * @property {boolean} worked it has answered a call
 * @property {boolean} pinging
 * @property {Set<Attempt>} unanswered
 * @property {boolean} [retired] it gets no new calls, and is ended once nobody needs its work
 */

/**
 * One call, which may be sent to several processes in turn.
 * @typedef {object} Attempt
 * @property {boolean} repeatable
 * @property {number} startedAt
 * @property {boolean} abandoned the caller no longer waits
 * @property {boolean} cancelled
 * @property {boolean} [overdue]
 * @property {Run} [run]
 * @property {() => void} [cancel]
 */

export class Connection {
  /** @type {Run | undefined} */
  #run
  #owners = 0
  #pending = 0
  #starts = 0
  #failuresInARow = 0
  #startNotBefore = 0
  /** Rises when a new process first answers a call. The failures before that count as one outage. */
  #episode = 0
  /** @type {Outage | undefined} */
  #lastOutage
  /** @type {Outage | undefined} */
  #unreported

  /** @returns {() => Promise<void>} releases the hold; the last release waits until the process is gone */
  hold() {
    this.#owners++
    return async () => {
      this.#owners--
      await this.#stopIfUnused()
    }
  }

  /**
   * Rejects with a Refusal when the sidecar refuses, and with an Outage when it gives no answer.
   * @template {keyof Methods} Name
   * @param {Name} method
   * @param {Methods[Name]['params']} params
   * @param {CallOptions} [options]
   * @returns {Promise<Methods[Name]['result']>}
   */
  async call(method, params, options = {}) {
    const { timeoutMs = STEP_DEADLINE_MS, signal, cancel, repeatable = false, language = userLanguage() } = options
    signal?.throwIfAborted()
    /** @type {Attempt} */
    const attempt = { repeatable, startedAt: performance.now(), abandoned: false, cancelled: cancel?.aborted ?? false }
    const onCancel = () => {
      attempt.cancelled = true
      attempt.cancel?.()
    }
    let onAbort = onCancel
    let timer
    this.#pending++
    try {
      const answer = new Promise((resolve, reject) => {
        onAbort = () => {
          onCancel()
          reject(signal?.reason)
        }
        // When the host was busy, the answer may be waiting unread: let the event loop look first.
        const expire = () => setImmediate(() => attempt.abandoned || reject(this.#missedDeadline(attempt, timeoutMs)))
        timer = setTimeout(expire, Math.min(timeoutMs, MAX_TIMER_MS))
        this.#send({ method, params, language }, attempt, repeatable ? MAX_TRIES : 1).then(resolve, reject)
      })
      signal?.addEventListener('abort', onAbort)
      cancel?.addEventListener('abort', onCancel)
      return await answer
    } finally {
      attempt.abandoned = true
      clearTimeout(timer)
      signal?.removeEventListener('abort', onAbort)
      cancel?.removeEventListener('abort', onCancel)
      this.#pending--
      // A row may still call while it unloads.
      if (!this.#owners) await this.#stopIfUnused()
    }
  }

  /** @returns {Outage | undefined} once: the sidecar's last unexpected end, or its warning at the start */
  takeUnreportedOutage() {
    const outage = this.#unreported
    this.#unreported = undefined
    return outage
  }

  get restarts() {
    return Math.max(0, this.#starts - 1)
  }

  /**
   * @param {Language} [language]
   * @returns {Promise<Health>}
   */
  async health(language) {
    const describe = (/** @type {unknown} */ error) => inLanguage(wordingOf(error), language)
    const problem = await this.call('sidecar/ping', {}, { repeatable: true }).then(() => undefined, describe)
    const found = { ok: !problem, binary: findBinary().path, version, restarts: this.restarts }
    return problem ? { ...found, problem } : { ...found, pid: this.#run?.child.pid }
  }

  /**
   * @param {{ method: string, params: unknown, language?: Language }} call
   * @param {Attempt} attempt
   * @param {number} tries
   * @returns {Promise<unknown>}
   */
  async #send(call, attempt, tries) {
    const run = this.#run ?? this.#start()
    if (!run.greeted) await run.ready
    // The caller has given up, so side effects would now come as a surprise.
    if (attempt.abandoned && !attempt.repeatable) return undefined
    const request = run.child.request(call.method, call.params, call.language)
    attempt.cancel = request.cancel
    if (attempt.cancelled) request.cancel()
    attempt.run = run
    run.unanswered.add(attempt)
    try {
      const result = await request.answer.finally(() => {
        run.unanswered.delete(attempt)
        endIfRetired(run)
      })
      if (!run.worked) {
        run.worked = true
        this.#episode++
        this.#failuresInARow = 0
      }
      return result
    } catch (error) {
      if (error instanceof Refusal) throw error
      if (tries > 1 && !attempt.abandoned) return this.#send(call, attempt, tries - 1)
      throw this.#outage(OUTAGE.duringCall(wordingOf(error)))
    }
  }

  /** @param {ReturnType<typeof findBinary>} binary */
  #spawn({ path, remedy }) {
    try {
      return new Child(path)
    } catch (error) {
      // Node throws at once for some causes, such as a `.cmd` file or a program for another processor.
      throw this.#startOutage(OUTAGE.atStart(path, PROCESS.notStarted(/** @type {Error} */ (error)), remedy))
    }
  }

  /** @returns {Run} */
  #start() {
    if (this.#lastOutage && performance.now() < this.#startNotBefore) throw this.#lastOutage
    const binary = findBinary()
    const child = this.#spawn(binary)
    this.#starts++
    /** @type {Run} */
    const run = {
      child,
      greeted: false,
      worked: false,
      pinging: false,
      unanswered: new Set(),
      ready: Promise.resolve(),
    }
    this.#run = run
    run.ready = greet(child).then(
      (warning) => {
        run.greeted = true
        if (warning) this.#unreported = new Outage(warning)
      },
      (error) => {
        const outage = this.#startOutage(OUTAGE.atStart(binary.path, wordingOf(error), binary.remedy))
        this.#giveUp(run, outage)
        throw outage
      },
    )
    void child.gone.then((ending) => {
      if (this.#run !== run || !run.greeted) return
      this.#unreported = this.#outage(OUTAGE.betweenCalls(ending))
      this.#giveUp(run, this.#unreported)
    })
    return run
  }

  /**
   * @param {Run} run
   * @param {Outage} outage
   */
  #giveUp(run, outage) {
    run.child.kill()
    if (this.#run !== run) return
    this.#run = undefined
    this.#lastOutage = outage
    this.#failuresInARow++
    this.#startNotBefore = performance.now() + BACK_OFF_MS[Math.min(this.#failuresInARow, BACK_OFF_MS.length - 1)]
  }

  /**
   * One slow call is no reason to restart. The sidecar is replaced if it does not answer a ping either, or if overdue
   * work piles up in it, as it does when each step leaves a thread spinning or blocked.
   * @param {Attempt} attempt
   * @param {number} timeoutMs
   * @returns {Outage}
   */
  #missedDeadline(attempt, timeoutMs) {
    const outage = this.#outage(OUTAGE.late(timeoutMs / 1000))
    attempt.overdue = true
    endIfRetired(attempt.run)
    const run = this.#run
    if (run && isStuck(run, timeoutMs)) {
      run.retired = true
      this.#run = undefined
      this.#unreported = this.#outage(OUTAGE.stuck)
      endIfRetired(run)
    } else if (run?.greeted && !run.pinging) {
      run.pinging = true
      const expire = () => setImmediate(() => run.pinging && this.#giveUp(run, (this.#unreported = outage)))
      const timer = setTimeout(expire, PING_DEADLINE_MS).unref()
      const settle = () => {
        run.pinging = false
        clearTimeout(timer)
      }
      run.child.request('sidecar/ping', {}).answer.then(settle, settle)
    }
    return outage
  }

  /** @param {Bilingual} text */
  #outage(text) {
    return new Outage(text, `outage ${this.#episode}`)
  }

  /** @param {import('../language.js').Bilingual} text */
  #startOutage(text) {
    return Object.assign(this.#outage(text), { isAtStart: true })
  }

  async #stopIfUnused() {
    const run = this.#run
    if (this.#owners || this.#pending || !run) return
    this.#run = undefined
    await run.child.stop()
  }
}

/** @param {Attempt} attempt */
const isOverdue = (attempt) => Boolean(attempt.overdue) && attempt.repeatable

/**
 * A busy sidecar can be late with many calls at once. A stuck one still has them several deadlines later.
 * @param {Run} run
 * @param {number} timeoutMs
 */
function isStuck(run, timeoutMs) {
  const overdue = [...run.unanswered].filter(isOverdue)
  return overdue.length >= MAX_OVERDUE_CALLS && performance.now() - overdue[0].startedAt > 3 * timeoutMs
}

/**
 * A call with side effects, such as a commit, is left to finish.
 * @param {Run | undefined} run
 */
function endIfRetired(run) {
  if (run?.retired && [...run.unanswered].every(isOverdue)) run.child.kill()
}

/**
 * @param {Child} child
 * @returns {Promise<string | null | undefined>} its warning
 */
async function greet(child) {
  const timer = setTimeout(() => child.kill(), HELLO_DEADLINE_MS).unref()
  try {
    const hello = /** @type {Partial<HelloResult> | null} */ (await child.request('sidecar/hello', { version }).answer)
    if (hello?.version !== version) throw new WordedError(PROCESS.otherVersion(hello?.version, version))
    return hello.warning
  } catch (error) {
    throw error instanceof Refusal ? new WordedError(PROCESS.unknownVersion(version)) : error
  } finally {
    clearTimeout(timer)
  }
}
