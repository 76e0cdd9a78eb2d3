// The MCP tab's methods, as the browser calls them. No result holds a value of `env` or `headers`.
import type * as Sidecar from '../../../schemas/protocol.js'

export interface Status {
  state: 'connecting' | 'connected' | 'failed'
  error?: string
  /** Of a local server that has been restarted: how it ended. */
  lastError?: string
  /** What the server printed last, or has printed so far in its start. Either error ends with it. */
  output?: string
  /** Another attempt will follow by itself. */
  retrying?: boolean
}

export interface Tool {
  /** As the server names it. */
  name: string
  /** As the model sees it. */
  publicName: string
  description: string
  enabled: boolean
}

export interface Server extends Sidecar.McpServer {
  /** Absent when it is switched off, has a `problem`, or belongs to an idle workspace. */
  status?: Status
  tools: Tool[]
}

export interface ProfileServer {
  id: string
  name: string
  transport: Sidecar.McpTransport
  enabled: boolean
  status?: Status
  toolCount: number
}

/** The servers of mcp.json, or those of one workspace. */
export interface Group {
  path?: string
  /** Why mcp.json could not be read. The servers are then those of its last good state. */
  fileProblem?: string
  warnings: string[]
  servers: Server[]
}

export interface Overview extends Group {
  /** When a workspace was named. */
  workspace?: Group
  profileServers: ProfileServer[]
}

export interface McpPage {
  /** Applies mcp.json first. */
  'mcp/list': { params: { workspaceId?: string }; result: Overview }
  /** Applies nothing. */
  'mcp/status': { params: { workspaceId?: string }; result: Overview }
  'mcp/save': { params: Sidecar.McpSaveParams; result: Overview }
  'mcp/paste': { params: Sidecar.McpPasteParams; result: Overview }
  'mcp/remove': { params: Sidecar.McpRemoveParams; result: Overview }
  'mcp/switch': { params: Sidecar.McpSwitchParams; result: Overview }
  /** With `workspaceId`, a server of that workspace. */
  'mcp/reconnect': { params: { name: string; workspaceId?: string }; result: Overview }
  'mcp/switchProfileServer': { params: { id: string; enabled: boolean }; result: Overview }
}
