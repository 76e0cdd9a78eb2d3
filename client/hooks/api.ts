import type { HookDraft, HookListResult, HookPreviewResult, HookTestResult } from '../../schemas/protocol'
import type { HookRuns } from '../../shim/extensions/hooks/page.types'

export interface TestRequest {
  hook: HookDraft
  workspaceId?: string
  input?: string
}

declare module '../core/route' {
  interface ShimMethods {
    'hooks/list': { params: { workspaceId?: string }; result: HookListResult }
    'hooks/recent': { params: Record<string, never>; result: HookRuns }
    'hooks/preview': { params: TestRequest; result: HookPreviewResult }
    'hooks/test': { params: TestRequest; result: HookTestResult }
  }
}
