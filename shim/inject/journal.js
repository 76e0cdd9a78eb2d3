// Turns dsh's log events into the sidecar's events, and keeps those that rebuild a session's state after a restart.

/** @import { Delivery, InjectEvent, InjectNotes, InstructionChange } from '../../schemas/protocol.js' */
/** @import { SessionEvent } from '../host.js' */
/** @import { Journal, LoggedCall, Projection } from './host.js' */

export const ROW_ID = 'prompt-file-injector'
export const COMMAND = 'injected'
/** The name of dsh's loader of AGENTS.md files, and the `source.kind` of its messages. */
export const INSTRUCTIONS = 'agent-instructions'
/** dsh logs it as the `error.code` of a call that we held. */
const HELD_CODE = 'PFI_HELD'

/**
 * @param {SessionEvent} event
 * @returns {InjectEvent | undefined}
 */
export function translate({ type, seq: position, data, surfaceOp, sourceEventSeqs = [] }) {
  /** @type {{ kind?: string, files?: Delivery[], changes?: InstructionChange[], injectorNotes?: InjectNotes }} */
  const { kind, files, changes, injectorNotes: notes } = (type === 'user/message' && data.source) || {}
  if (typeof surfaceOp === 'object') {
    const compaction = kind === 'compact-checkpoint' && { compactedThrough: surfaceOp.endSeq }
    return { type: 'removed', positions: sourceEventSeqs, ...compaction }
  }
  if (type === 'turn/start') return { type: 'turn', turn: Number(data.turn) }
  if (type === 'working-directory/change') return { type: 'folder', cwd: String(data.cwd) }
  if (kind === ROW_ID) return { type: 'message', position, files: files ?? [], notes: notes ?? {}, servesTurn: true }
  if (kind === INSTRUCTIONS && changes) return { type: 'instructions', position, changes }
  if (notes) return { type: 'message', position, notes }
  // Older logs mark a missed system block by the command line of its notice.
  if (type === 'command/run' && data.name === COMMAND && String(data.args).endsWith('--notice system')) {
    return { type: 'message', position, notes: { missedBlock: true } }
  }
  return undefined
}

/**
 * @param {string} tool
 * @param {unknown} input the arguments; the log has them as JSON text
 * @param {unknown} isError
 * @param {unknown} error
 * @param {string | null} [cwd] where its shell was, if that stays open between calls
 * @returns {InjectEvent[]} an event if the call succeeded, or if we held it
 */
export function finishedCall(tool, input, isError, error, cwd) {
  const held = Object(error).code === HELD_CODE
  return isError && !held
    ? []
    : [{ type: 'call', call: { tool, arguments: /** @type {never} */ (input ?? {}), held, ...(cwd && { cwd }) } }]
}

/**
 * Most turns leave nothing to remember, so the journal does not grow with them.
 * @param {InjectEvent} event
 */
function outlastsTurn(event) {
  if (event.type !== 'message') return event.type !== 'turn'
  return Boolean(event.files?.length) || Object.keys(event.notes ?? {}).length > 0
}

/** dsh applies this to every event of a log, and caches the result. @type {Projection<Journal>} */
export const journal = {
  key: 'promptFileInjector',
  stateVersion: 3,
  stateSchema: { parse: (stored) => /** @type {Journal} */ (stored) },
  init: () => ({ events: [], running: [] }),
  apply(state, logged) {
    const { events, running } = state
    const data = /** @type {LoggedCall} */ (/** @type {unknown} */ (logged.data))
    /** @param {InjectEvent[]} added */
    const add = (added, kept = events) => (added.length ? { events: [...kept, ...added], running } : state)
    // A step uses up the calls before it.
    if (logged.type === 'step/start') return { events: events.filter(({ type }) => type !== 'call'), running: [] }
    if (logged.type === 'tool/call') return { events, running: [...running, data] }
    if (logged.type === 'tool/ptc-dispatch')
      return add(finishedCall(data.name, data.arguments, data.isError, data.error))
    if (logged.type === 'tool/result' && logged.surfaceOp === 'append') {
      const call = running.findLast(({ callId }) => callId === data.message.toolCallId)
      return call ? add(finishedCall(call.name, call.arguments, data.message.isError, data.error)) : state
    }
    const event = translate(logged)
    if (event?.type === 'turn') return add([event], events.slice(0, events.findLastIndex(outlastsTurn) + 1))
    if (event?.type !== 'removed') return add(event ? [event] : [])
    const ours = new Set(events.map((kept) => ('position' in kept ? kept.position : -1)))
    const positions = event.positions.filter((position) => ours.has(position))
    return add(positions.length ? [{ ...event, positions }] : [])
  },
}
