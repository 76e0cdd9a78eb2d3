// The parts of dsh's API that only this row uses.
import type { Disposer } from '../host.js'

export interface StartRequest {
  /** The conversation that the user is in. */
  sessionId?: string
  /** A folder in the work tree, in place of that conversation's. */
  cwd?: string
  guidance?: string
}

/** What a plan's card sends. Each method reads the fields that it needs. */
export interface CardRequest {
  sessionId: string
  revision: number
  commit: number
  message: string
  byHooks?: boolean
}

declare module '../host.js' {
  interface Context {
    provide(name: string, service: object): Disposer
  }
}
