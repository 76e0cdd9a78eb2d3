// Ordering the guards' requests, and bounding how long a turn waits for them.

/** How long a turn waits for a scan. A slower scan's findings reach the model at a later step. */
export const WAIT_MS = { step: 2000, guardedCall: 15_000, stop: 30_000 }

/** Runs its work one at a time, in order. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve()

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  run(work) {
    const done = this.#last.then(work)
    this.#last = done.catch(() => {})
    return done
  }
}

/**
 * Waits for `work` until the time is up or the signal aborts. The work itself is not cancelled.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @param {Promise<void>} work
 * @returns {Promise<void>}
 */
export function waitAtMost(milliseconds, signal, work) {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer)
      signal.removeEventListener('abort', finish)
      resolve()
    }
    const timer = setTimeout(finish, signal.aborted ? 0 : milliseconds)
    signal.addEventListener('abort', finish)
    work.then(finish, finish)
  })
}
