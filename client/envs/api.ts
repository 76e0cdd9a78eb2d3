import type { EnvScope, Methods } from '../../schemas/protocol'

type Routed = 'envs/list' | 'envs/get' | 'envs/set' | 'envs/clear' | 'envs/default' | 'envs/pin' | 'envs/unpin'

/** The shim turns the session's id into its facts. */
type BySessionId = {
  [M in Routed]: {
    params: Omit<Methods[M]['params'], keyof EnvScope | 'startedSessions'> & { sessionId: string }
    result: Methods[M]['result']
  }
}

declare module '../core/route' {
  interface ShimMethods extends BySessionId {}
}

export const SLOTS = ['python', 'r', 'cli'] as const
export type Slot = (typeof SLOTS)[number]
