import { useEffect, useState, useSyncExternalStore } from 'react'
import type { ComposerFeed, ReturnedPrompt } from '../../shim/composer-feed'
import { call } from '../core'

declare module '../core/route' {
  interface ShimMethods {
    'composer/watch': { params: { sessionId: string; seenVersion?: string }; result: ComposerFeed }
    'composer/takeReturned': { params: { sessionId: string; restoredIds: string[] }; result: ReturnedPrompt[] }
  }
}

const RETRY_MS = 3000

function onVisibilityChange(listener: () => void) {
  document.addEventListener('visibilitychange', listener)
  return () => document.removeEventListener('visibilitychange', listener)
}

/** Follows the host by long polling. A hidden tab stops, since a browser allows only six connections to one host. */
export function useComposerFeed(sessionId: string): ComposerFeed | undefined {
  const [feed, setFeed] = useState<ComposerFeed>()
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden)
  useEffect(() => {
    if (isHidden) return
    const abort = new AbortController()
    async function follow() {
      let latest: ComposerFeed | undefined
      while (!abort.signal.aborted) {
        const params = { sessionId, seenVersion: latest?.version }
        // dsh's own indicator tells the user when the host is away.
        latest = await call('composer/watch', params, abort.signal).catch(() => undefined)
        if (abort.signal.aborted) return
        setFeed(latest)
        if (!latest) await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
      }
    }
    void follow()
    return () => abort.abort()
  }, [sessionId, isHidden])
  return feed
}
