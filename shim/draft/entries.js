// A chat's prompts and tool calls, from dsh's log.
import { textOf } from '../messages.js'

/** @import { DraftChatEntry, LoggedCall } from '../../schemas/protocol.js' */
/** @import { Session } from '../host.js' */

/** Far more than the sidecar shows to the model. */
const MAX_ENTRIES = 2000

/**
 * @param {Session} session
 * @returns {DraftChatEntry[]} oldest first
 */
export function entriesOf(session) {
  /** @type {DraftChatEntry[]} */
  const entries = []
  /** @type {Map<string, LoggedCall>} */
  const calls = new Map()
  let folder = session.header.cwd ?? ''
  for (const event of session.snapshotEvents(0)) {
    const [{ type }, data] = [event, Object(event.data)]
    if (type === 'working-directory/change') folder = data.cwd
    if (type === 'user/message' && data.source.kind === 'user') entries.push({ prompt: textOf(data.content) })
    if (type === 'tool/call' || type === 'tool/ptc-dispatch') {
      const call = { tool: data.name, arguments: parsed(data.arguments), meta: changesIn(data.meta), folder }
      calls.set(data.callId, call)
      entries.push({ call })
    }
    const answered = type === 'tool/result' && data.meta && calls.get(data.message.toolCallId)
    if (answered) answered.meta = changesIn(data.meta)
  }
  return entries.slice(-MAX_ENTRIES)
}

/** The rest of a result's `meta` is for the tool's card, and may hold a whole file. @param {unknown} meta */
const changesIn = (meta) => ({ diffs: Object(meta).diffs, operation: Object(meta).operation })

/** The log has a call's arguments as the model wrote them, which may not be JSON. @param {unknown} input */
function parsed(input) {
  try {
    return typeof input === 'string' ? JSON.parse(input) : (input ?? {})
  } catch {
    return {}
  }
}
