import { PAGE_DEADLINE_MS } from '../route.js'
import { Queue } from '../waiting.js'

/** @import { Context } from '../host.js' */

/**
 * For `sidecar.call`. A write that was sent is waited for, so that the next one sees what it did.
 * @typedef {{ timeoutMs: number, cancel: AbortSignal }} WriteOptions
 */

/**
 * Runs a feature's changes one after another. Unloading cancels them, and waits for the one at work.
 * @param {Context} ctx
 * @returns {<T>(signal: AbortSignal | undefined, work: (options: WriteOptions) => Promise<T>) => Promise<T>}
 */
export function useQueue(ctx) {
  const unloading = new AbortController()
  const queue = new Queue()
  ctx.effect(() => async () => {
    unloading.abort()
    await queue.settled()
  })
  return (signal, work) => {
    const cancel = signal ? AbortSignal.any([signal, unloading.signal]) : unloading.signal
    return queue.run(() => {
      cancel.throwIfAborted()
      return work({ timeoutMs: PAGE_DEADLINE_MS, cancel })
    })
  }
}
