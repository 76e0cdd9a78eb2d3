// The Instructions tab's methods, as the browser calls them.
import type * as Sidecar from '../../../schemas/protocol.js'

interface Scoped {
  workspaceId?: string
}

type Named = Scoped & Omit<Sidecar.InstructionParams, 'facts'>

export interface InstructionsPage {
  'instructions/list': { params: Scoped; result: Sidecar.InstructionsList }
  'instructions/read': { params: Named; result: Sidecar.InstructionText }
  'instructions/save': { params: Named & { text: string; version?: string }; result: Sidecar.InstructionSaved }
  'instructions/delete': { params: Named; result: Sidecar.Empty }
}
