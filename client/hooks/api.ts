import type { HookDraft, HookEvent, HookRun, HookTestResult } from '../../schemas/protocol'

export const EVENTS: HookEvent[] = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'Stop',
  'SessionEnd',
]

export type RecentRun = HookRun & { id: number; isTest: boolean }

declare module '../core/route' {
  interface ShimMethods {
    'hooks/recent': { params: Record<string, never>; result: { runs: RecentRun[] } }
    'hooks/test': { params: { hook: HookDraft; workspaceId?: string }; result: HookTestResult }
  }
}
