// A row stands down while the plugin that it replaces is enabled, whichever of the two starts first.
import { messageOf } from './errors.js'
import { printOnce } from './notices.js'

/** @import { Context, Disposer, Fiber } from './host.js' */

/**
 * Takes the disposer of a name that the rival registers too. Such names are given up the moment that the rival is
 * loaded: it starts before the rest of our plugin has stopped.
 * @typedef {(release: Disposer) => Disposer} Contested
 */

/**
 * Keeps `plugin` mounted except while a row of the package `rival` is enabled.
 * @param {Context} ctx
 * @param {string} row our row's id, for the message
 * @param {string} rival
 * @param {{ inject?: string[], apply(ctx: Context, contested: Contested): unknown }} plugin
 * @returns {Promise<void>} settles once the first decision has been carried out
 */
export function unlessEnabled(ctx, row, rival, { inject, apply }) {
  /** @type {(Fiber & PromiseLike<unknown>) | undefined} */
  let mounted
  /** @type {Disposer[]} */
  const releases = []
  /** @type {Contested} */
  const contested = (release) => {
    releases.push(release)
    return release
  }
  let isRunning = true
  ctx.effect(() => () => void (isRunning = false))

  const isRivalEnabled = () =>
    [...(ctx.get('loader')?.entries() ?? [])].some((entry) => entry.options.name === rival && !entry.disabled)

  async function standDown() {
    printOnce(`${row} stands down, because ${rival} is enabled. Switch that plugin off to use this one.`)
    for (const release of releases.splice(0)) void release()
    const ours = mounted
    mounted = undefined
    await ours?.dispose()
  }

  /** @param {Fiber} [leaving] the rival keeps its names until it has stopped */
  async function standUp(leaving) {
    await Promise.allSettled([Promise.resolve().then(() => leaving?.await())])
    if (!isRunning || isRivalEnabled()) return
    mounted ??= ctx.plugin({ name: row, inject, apply: (/** @type {Context} */ scoped) => apply(scoped, contested) })
    await mounted
  }

  /** @param {Fiber} [changed] */
  const reconcile = (changed) => (changed?.uid !== null && isRivalEnabled() ? standDown() : standUp(changed))
  /** @param {Fiber} fiber */
  function onChange(fiber) {
    if (fiber.entry?.options.name !== rival || fiber.parent.fiber.entry === fiber.entry) return
    reconcile(fiber).catch((error) => printOnce(`${row} could not change places with ${rival}: ${messageOf(error)}`))
  }
  ctx.on('internal/plugin', onChange, { global: true })
  return reconcile()
}
