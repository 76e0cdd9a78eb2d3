// Doing work in order, and waiting for work no longer than the user or a deadline allows.

/** Runs its work one at a time, in the order given. A failure reaches that work's caller, and the queue goes on. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve()

  /**
   * @template T
   * @param {() => T | Promise<T>} work started once all earlier work has settled
   * @returns {Promise<T>} the result of `work`
   */
  run(work) {
    const result = this.#last.then(work)
    this.#last = result.catch(() => {})
    return result
  }

  /** Waits for the work that has been given so far. Never rejects. */
  async settled() {
    await this.#last
  }
}

/**
 * Waits for `work` until `signal` aborts or `timeoutMs` have passed. The work itself is not cancelled, and the timer
 * does not keep dsh alive. dsh's Stop waits for every listener, so a listener must pass the turn's signal.
 * @template T
 * @param {T | Promise<T>} work
 * @param {{ signal?: AbortSignal, timeoutMs?: number }} limits
 * @returns {Promise<T | undefined>} undefined if the wait ended first. Rejects if `work` fails before then.
 */
export function waitFor(work, { signal, timeoutMs }) {
  return new Promise((resolve, reject) => {
    const giveUp = () => {
      cleanUp()
      resolve(undefined)
    }
    const cleanUp = () => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', giveUp)
    }
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs).unref()
    signal?.addEventListener('abort', giveUp)
    if (signal?.aborted) giveUp()
    Promise.resolve(work).then(resolve, reject).finally(cleanUp)
  })
}
