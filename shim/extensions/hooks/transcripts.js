// The new events of a session's log, from which the sidecar writes the transcript that hooks read.

/** @import { HookLog, HookLogMark } from '../../../schemas/protocol.js' */
/** @import { Session } from '../../host.js' */

const MESSAGE_EVENTS = new Set(['user/message', 'assistant/message', 'tool/result'])
/** Keeps a request of a long session far below the size limit. */
const EVENTS_PER_REQUEST = 100

/** @type {WeakMap<Session, HookLogMark>} */
const marks = new WeakMap()

/**
 * @param {Session} session
 * @returns {HookLog}
 */
export function unsentLog(session) {
  const { seq = 0, bytes = 0 } = marks.get(session) ?? {}
  const unsent = session.snapshotEvents(seq).filter(({ type }) => MESSAGE_EVENTS.has(type))
  const events = unsent.slice(0, EVENTS_PER_REQUEST).map(({ type, time, data }) => {
    // An answer is logged twice: whole, and as the pieces that it arrived in.
    return { type, timestamp: new Date(time).toISOString(), data: { ...data, stream: undefined } }
  })
  const nextSeq = unsent[EVENTS_PER_REQUEST]?.seq ?? session.seq
  return { sessionId: session.id, cwd: session.header.cwd, bytes, events, nextSeq, hasMore: nextSeq < session.seq }
}

/**
 * Notes how far a plan has written the transcript, and sends what did not fit into its request.
 * @param {Session} session
 * @param {HookLogMark | undefined} mark
 * @param {(log: HookLog) => Promise<HookLogMark>} send
 */
export async function catchUp(session, mark, send) {
  if (mark) marks.set(session, mark)
  if (mark?.isBehind) await catchUp(session, await send(unsentLog(session)), send)
}
