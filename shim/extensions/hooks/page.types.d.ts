// What the Hooks tab gets from the shim itself.
import type { HookEvent, HookRun } from '../../../schemas/protocol.js'

export type RecentRun = HookRun & { id: string; isTest: boolean }

export interface RunningHook {
  id: string
  event: HookEvent
  command: string
  startedAt: number
}

export interface HookRuns {
  running: RunningHook[]
  runs: RecentRun[]
}
