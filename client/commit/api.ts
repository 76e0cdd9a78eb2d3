import type { CommitDiffResult, CommitPlanResult } from '../../schemas/protocol'

export { COMMAND, QUESTION_ID, ROW, SESSION_PREFIX } from '../../shim/commit/names.js'

export interface StartRequest {
  sessionId: string
  cwd?: string
}

/** One commit of a plan. */
export interface CommitAddress {
  sessionId: string
  revision: number
  /** Counted from 1. */
  commit: number
}

declare module '../core/route' {
  interface ShimMethods {
    'commit/hello': { params: { language: string }; result: null }
    'commit/start': { params: StartRequest; result: { sessionId: string } }
    'commit/plan': {
      params: { sessionId: string; revision?: number }
      result: CommitPlanResult & {
        /** A turn, a review or a run may still change the plan. */
        isActive: boolean
        /** Why the last review or run that was started from a card failed. */
        failure?: string
      }
    }
    'commit/diff': { params: CommitAddress & { byHooks?: boolean }; result: CommitDiffResult }
    'commit/decline': { params: { sessionId: string; revision?: number }; result: null }
    'commit/reword': { params: CommitAddress & { message: string }; result: null }
    'commit/resume': { params: { sessionId: string }; result: null }
  }
}
