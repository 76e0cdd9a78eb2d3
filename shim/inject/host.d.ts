// What only the injector uses of dsh.
import type { InjectEvent } from '../../schemas/protocol.js'
import type { Fiber, Session, SessionEvent } from '../host.js'

export interface Projection<State> {
  key: string
  stateVersion: number
  stateSchema: { parse(stored: unknown): State }
  init(): State
  /** Must give the same object when nothing changed. */
  apply(state: State, event: SessionEvent): State
}

export interface Journal {
  events: InjectEvent[]
  /** The calls that this step has started. */
  running: LoggedCall[]
}

/** The `data` of the log's events about tool calls. Each kind of event has some of these. */
export interface LoggedCall {
  callId: string
  name: string
  arguments: unknown
  isError: boolean
  error?: unknown
  message: { toolCallId: string; isError: boolean }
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
    /** A plugin has started, stopped or been reconfigured. */
    'internal/status'(): void
    'internal/config'(this: Fiber, raw: unknown, next: () => Record<string, unknown>): Record<string, unknown>
  }
  interface Services {
    sessionProjections: {
      register<State>(projection: Projection<State>): Disposer
      stateOf(session: Session, key: string): unknown
    }
  }
}
