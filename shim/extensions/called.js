// The skills and commands that were called in a session. They are plugin records in its log, so that their hooks and
// limits outlast a restart and go with a fork.
import { appendPluginRecord } from '@deepseek-ai/dsh-session'

/** @import { Session } from '../host.js' */
/** @import { Activation } from './active.js' */

const TYPE = 'plugin:prompt-file-injector/called'

/** `seq` is the log's next event to read. @type {WeakMap<Session, { seq: number, byFile: Map<string, Activation> }>} */
const followed = new WeakMap()

/**
 * @param {Session} session
 * @param {Activation} activation
 */
export function recordCall(session, { file, limit = null, lasts }) {
  appendPluginRecord(session, TYPE, { version: 1, sessionId: session.id, file, limit, lasts })
}

/**
 * @param {Session} session
 * @returns {Activation[]}
 */
export function calledIn(session) {
  const { seq, byFile } = followed.get(session) ?? { seq: 0, byFile: new Map() }
  for (const { type, data } of session.snapshotEvents(seq)) {
    if (type === 'turn/end') for (const one of byFile.values()) if (one.lasts === 'turn') one.limit = null
    if (type !== TYPE) continue
    const { sessionId, file, limit, lasts } = Object(data)
    // A subagent may start from a copy of its parent's log.
    if (session.header.origin === 'subagent' && sessionId !== session.id) continue
    // Calling a skill again does not shorten the limit of the subagent that it was started with.
    if (byFile.get(file)?.lasts !== 'session') byFile.set(file, { file, limit, lasts })
  }
  followed.set(session, { seq: session.seq, byFile })
  return [...byFile.values()]
}
