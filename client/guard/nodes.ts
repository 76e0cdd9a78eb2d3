// How events of the session's log become the guards' nodes in dsh's chat.
import type { GuardNotice } from '../../schemas/protocol'
import type { ClientContext, Dispose } from '../core'

export const NODE_KIND = 'pfi-guard'
const NOTICE = 'plugin:prompt-file-injector/guard-notice'
const LEAVE = 'plugin:prompt-file-injector/guard-leave'
/** What our refusals, holds and rejections log as a call's `error.code`. */
const NOT_RUN = new Set(['GUARD_REFUSED', 'HOOK_REFUSED', 'CALL_REJECTED', 'PFI_HELD'])

export interface Row extends GuardNotice {
  id: string
  isOfSubagent: boolean
  /** By a rule's name, what the user has answered to this refusal. */
  leaves: Record<string, 'once' | 'always' | undefined>
}

interface LogEvent {
  type: string
  seq: number
  data: Row & { version: number; names: string[]; isAlways: boolean }
}

interface NodeContext {
  key: string
  id: string
  state?: Row
  start?: { event: LogEvent }
}

interface ToolBlock {
  error?: { code?: string }
  subCalls?: ToolBlock[]
}

interface ChatNode {
  /** The outermost fold that holds the node is the one around this. */
  groupTree?: 'turn' | 'process'
  data: Row | { root?: ToolBlock }
}

interface NodeDefinition {
  kind: string
  buildViewNode(context: NodeContext): ChatNode | null
}

declare module '../core/dsh' {
  interface ClientContext {
    uiConversation: { events: { register(definition: NodeDefinition): Dispose; entries(): NodeDefinition[] } }
  }
}

const matchAs =
  (role: 'start' | 'update') =>
  ({ data }: LogEvent) =>
    data.version === 1 ? { id: data.id, role } : null

export const noticeDefinition = {
  kind: NODE_KIND,
  target: 'chat',
  match: { [NOTICE]: matchAs('start'), [LEAVE]: matchAs('update') },
  start: (_: NodeContext, { event }: { event: LogEvent }): Row => ({ ...event.data, leaves: {} }),
  update({ state }: { state: Row }, { event: { data } }: { event: LogEvent }): Row {
    const leaves = data.names.map((name) => [name, data.isAlways ? 'always' : 'once'])
    return { ...state, leaves: { ...state.leaves, ...Object.fromEntries(leaves) } }
  },
  buildViewNode({ key, id, state, start }: NodeContext) {
    if (!state || !start) return null
    // A node that belongs to a turn is folded away with its steps, or after its answer keeps the user from forking it.
    const place = { anchorSeq: start.event.seq, location: { kind: 'session' }, visibility: 'visible' }
    return { key, id, kind: NODE_KIND, target: 'chat', ...place, data: state }
  },
}

const wasNotRun = (block: ToolBlock | undefined): boolean =>
  NOT_RUN.has(block?.error?.code ?? '') || Boolean(block?.subCalls?.some(wasNotRun))

/**
 * dsh heads a group of calls by their tools' names alone, such as "Wrote files", whatever came of them. It has no API
 * for that, so a call that never ran is taken out of its group, and shows as its own failed row.
 */
export function ungroupRefusedCalls(ctx: ClientContext): Dispose {
  const definition = ctx.uiConversation.events.entries().find(({ kind }) => kind === 'tool-call')
  if (!definition) return () => {}
  const build = definition.buildViewNode
  definition.buildViewNode = (context) => {
    const node = build.call(definition, context)
    const isMisplaced = node && !node.groupTree && 'root' in node.data && wasNotRun(node.data.root)
    return isMisplaced ? { ...node, groupTree: 'process' } : node
  }
  return () => void (definition.buildViewNode = build)
}
