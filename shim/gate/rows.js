// The guards' rows in a chat. They are plugin records in its log, which no model reads and any dsh may skip.
import { randomUUID } from 'node:crypto'
import { appendPluginRecord } from '@deepseek-ai/dsh-session'
import { messageOf } from '../errors.js'
import { printOnce } from '../notices.js'

/** @import { RefusalRow } from '../../schemas/protocol.js' */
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

/** The refusal with this id, or else those since the user last wrote or allowed. @type {(main: Agent, id?: string) => RefusalRow[]} */
export function refusalsOf({ session }, id) {
  const events = session.snapshotEvents(0)
  const answered = events.findLastIndex(
    ({ type, data }) => type === `${TYPE}leave` || (type === 'user/message' && Object(data.source).kind === 'user'),
  )
  const rows = events
    .slice(id ? 0 : answered + 1)
    .flatMap(({ type, data }) => (type === `${TYPE}notice` ? [Object(data)] : []))
  return rows.filter((row) => row.kind === 'refused' && (!id || row.id === id))
}
