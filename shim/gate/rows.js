// The guards' rows in a chat. They are plugin records in its log, which no model reads and any dsh may skip.
import { randomUUID } from 'node:crypto'
import { appendPluginRecord } from '@deepseek-ai/dsh-session'
import { messageOf } from '../errors.js'
import { printOnce } from '../notices.js'

/** @import { LoggedRow } from '../../schemas/protocol.js' */
/** @import { Agent } from '../host.js' */

const TYPE = 'plugin:prompt-file-injector/guard-'

/** @type {(main: Agent, type: 'notice' | 'leave', data: object) => void} */
export function record({ session }, type, data) {
  try {
    appendPluginRecord(session, TYPE + type, { version: 1, id: randomUUID(), ...data })
  } catch (error) {
    printOnce(`A notice could not be added to the conversation: ${messageOf(error)}`)
  }
}

/** The guards' rows and the messages between them, without their texts. @type {(main: Agent) => LoggedRow[]} */
export function rowsOf({ session }) {
  const events = session.snapshotEvents(0).filter(({ type }) => type.startsWith(TYPE) || type === 'user/message')
  return events.map(({ type, data }) => {
    const { id, kind, rules, source } = Object(data)
    return { type, id, kind: kind ?? source?.kind, rules }
  })
}
