import { setTimeout as sleep } from 'node:timers/promises'

/** Long enough for a loaded machine; only a failing test waits this long. */
export const PATIENCE_MS = 90_000

/** Resolves to the first truthy value of `condition`, which may be async. */
export async function waitFor(condition, { timeout = PATIENCE_MS, what = String(condition) } = {}) {
  const deadline = Date.now() + timeout
  for (let pause = 20; ; pause = Math.min(pause * 1.5, 300)) {
    const value = await condition()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`)
    await sleep(pause)
  }
}

/** `promise`, but it fails with the message that `explain()` gives if it takes too long. */
export function withDeadline(promise, explain, timeout = PATIENCE_MS) {
  let timer
  const late = new Promise((_, reject) => (timer = setTimeout(() => reject(new Error(explain())), timeout)))
  return Promise.race([promise, late]).finally(() => clearTimeout(timer))
}
