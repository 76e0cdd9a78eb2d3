import { unwatchFile, watchFile } from 'node:fs'

/** @import { Context } from '../host.js' */

/** Polled, because `fs.watch` cannot wait for a folder that is not there yet, nor follow a link. */
const POLLING = { interval: 1000, persistent: false }

/**
 * Calls `onChange` when a watched file or folder changes, until the feature unloads.
 * @param {Context} ctx
 * @param {() => unknown} onChange
 * @returns {(paths: string[]) => void} replaces the watched paths
 */
export function useWatcher(ctx, onChange) {
  /** @type {Set<string>} */
  let watched = new Set()
  let isRunning = true
  const tell = () => void (isRunning && onChange())
  /** Node also calls this once for each path that is missing from the start. @type {import('node:fs').StatsListener} */
  const listener = (now, before) => void ((now.nlink > 0 || before.nlink > 0) && tell())

  /** @param {string[]} paths */
  function watch(paths) {
    const wanted = new Set(isRunning ? paths : [])
    for (const path of watched) if (!wanted.has(path)) unwatchFile(path, listener)
    const added = [...wanted].filter((path) => !watched.has(path))
    for (const path of added) watchFile(path, POLLING, listener)
    watched = wanted
    // A change between the listing and a watcher's first look would go unseen.
    if (added.length) setTimeout(tell, POLLING.interval).unref()
  }

  ctx.effect(() => () => {
    isRunning = false
    watch([])
  })
  return watch
}
