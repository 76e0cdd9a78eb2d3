import { useCallback, useEffect, useRef, useState } from 'react'
import { useLanguage } from './language'
import { Unreachable, call, type Method, type Params, type Result } from './route'
import { reportLateFailure } from './unsaved'

const RETRY_MS = 3000

export interface Loaded<T> {
  /** Stays in place during a reload, and while the host cannot be reached. */
  data: T | undefined
  error: Error | undefined
  loading: boolean
  reload(): void
}

interface CallOptions {
  /** Show the last answer while one for new params is on its way. */
  keepPrevious?: boolean
  /** Wait this long for the params to settle. */
  delayMs?: number
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown))
}

/**
 * Calls `method` now and whenever the value of `params` changes; `null` params call nothing.
 * While the host cannot be reached, it tries again by itself.
 */
export function useCall<M extends Method>(
  method: M,
  params: Params<M> | null,
  { keepPrevious = false, delayMs = 0 }: CallOptions = {},
): Loaded<Result<M>> {
  const request = params === null ? null : JSON.stringify([method, params])
  const language = useLanguage()
  const [round, setRound] = useState(0)
  const [answer, setAnswer] = useState<{ request: string; round: number; data?: Result<M>; error?: Error }>()

  useEffect(() => {
    if (request === null) return
    const abort = new AbortController()
    let timer = setTimeout(async () => {
      const [name, values]: [M, Params<M>] = JSON.parse(request)
      const outcome: { data?: Result<M>; error?: Error } = await call(name, values, abort.signal).then(
        (data) => ({ data }),
        (error: unknown) => ({ error: asError(error) }),
      )
      if (abort.signal.aborted) return
      const isCutOff = outcome.error instanceof Unreachable
      setAnswer((last) => ({ ...(isCutOff && last?.request === request && last), request, round, ...outcome }))
      if (isCutOff) timer = setTimeout(() => setRound(round + 1), RETRY_MS)
    }, delayMs)
    return () => {
      clearTimeout(timer)
      abort.abort()
    }
  }, [request, round, delayMs, language])

  const isCurrent = answer?.request === request
  const shown = isCurrent || (keepPrevious && request !== null) ? answer : undefined
  return {
    data: shown?.data,
    error: shown?.error,
    loading: request !== null && !(isCurrent && answer.round === round),
    reload: useCallback(() => setRound((previous) => previous + 1), []),
  }
}

/** Asks again `delayMs` after each answer, while the page is visible. Without a delay it rests. */
export function usePolling({ loading, reload }: Loaded<unknown>, delayMs: number | undefined): void {
  useEffect(() => {
    if (loading || !delayMs) return
    const timer = setInterval(() => document.hidden || reload(), delayMs)
    return () => clearInterval(timer)
  }, [loading, delayMs, reload])
}

export interface Action {
  /** Resolves to whether `work` succeeded; a failure lands in `error`. */
  run(work: () => Promise<unknown>): Promise<boolean>
  busy: boolean
  error: Error | undefined
  clearError(): void
}

/** The state of something that the user sets off, such as a save. A failure after the user has left is still told. */
export function useAction(): Action {
  const [running, setRunning] = useState(0)
  const [error, setError] = useState<Error>()
  const isMounted = useRef(true)
  useEffect(() => {
    isMounted.current = true
    return () => void (isMounted.current = false)
  }, [])
  const run = useCallback(async (work: () => Promise<unknown>) => {
    setRunning((count) => count + 1)
    setError(undefined)
    try {
      await work()
      return true
    } catch (thrown) {
      if (isMounted.current) setError(asError(thrown))
      else reportLateFailure(asError(thrown).message)
      return false
    } finally {
      setRunning((count) => count - 1)
    }
  }, [])
  return { run, busy: running > 0, error, clearError: useCallback(() => setError(undefined), []) }
}
