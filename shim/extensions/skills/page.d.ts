// The Skills tab's methods, as the browser calls them.
import type * as Sidecar from '../../../schemas/protocol.js'

interface Scoped {
  workspaceId?: string
}

interface Addressed extends Scoped {
  address: Sidecar.SkillAddress
}

interface Placed extends Scoped {
  place: Sidecar.SetupScope
}

export interface SkillsPage {
  /** `complete` is false when one of dsh's providers failed; `errors` has the reasons that are known. */
  'skills/list': { params: Scoped; result: Sidecar.SkillsList & { complete: boolean; errors: string[] } }
  /** The instructions of a read-only skill, from its provider. */
  'skills/view': { params: Scoped & { name: string; path?: string | null }; result: { text: string } }
  'skills/read': { params: Addressed; result: Sidecar.SkillFile }
  'skills/save': { params: Addressed & { text: string; version?: string }; result: Sidecar.SkillSaved }
  'skills/switch': {
    params: Addressed & Partial<Sidecar.SkillInvocation & { enabled: boolean }>
    result: Sidecar.SkillInvocation
  }
  'skills/create': { params: Placed & Sidecar.SkillNewParams; result: Sidecar.SkillAdded }
  'skills/preview': { params: Sidecar.SkillImportParams; result: Sidecar.SkillImportResult }
  'skills/import': { params: Placed & Sidecar.SkillImportParams & { listing?: string }; result: Sidecar.SkillAdded }
  'skills/delete': { params: Addressed; result: Sidecar.Empty }
}
