import type { CommitDiffResult, CommitPlanResult } from '../../schemas/protocol'

export const ROW = 'commit-agent'
export const SESSION_PREFIX = 'session-git-commit-'

export interface StartRequest {
  sessionId: string
  cwd?: string
}

declare module '../core/route' {
  interface ShimMethods {
    'commit/hello': { params: { language: string }; result: null }
    'commit/start': { params: StartRequest; result: { sessionId: string } }
    'commit/plan': { params: { sessionId: string; revision?: number }; result: CommitPlanResult }
    'commit/diff': { params: { sessionId: string; revision: number; commit: number }; result: CommitDiffResult }
  }
}

declare module '../core/dsh' {
  interface ClientContext {
    sessions: { refresh(): Promise<unknown> }
    uiWorkspace: { openSession(sessionId: string): void }
  }
}
