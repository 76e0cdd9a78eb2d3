// What only the injector uses of dsh.
import type { Fiber, Session, SessionEvent } from '../host.js'

export interface Projection<State> {
  key: string
  stateVersion: number
  stateSchema: { parse(stored: unknown): State }
  init(): State
  /** Must give the same object when nothing changed. */
  apply(state: State, event: SessionEvent): State
}

declare module '../host.js' {
  interface SessionEvent {
    /** For a replacement: at least every message that it takes from the model. */
    sourceEventSeqs?: number[]
  }
  interface AgentPresets {
    defaultId: string
  }
  interface Events {
    'internal/config'(this: Fiber, raw: unknown, next: () => Record<string, unknown>): Record<string, unknown>
  }
  interface Services {
    sessionProjections: {
      register<State>(projection: Projection<State>): Disposer
      stateOf(session: Session, key: string): unknown
    }
  }
}
