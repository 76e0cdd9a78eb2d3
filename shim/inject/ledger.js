// What a session's log says about our messages. dsh folds it event by event, so a step never scans the history.

/** @import { Delivery, InjectSource } from '../../schemas/protocol.js' */
/** @import { Projection } from './host.js' */

/**
 * @typedef {object} Ledger
 * @property {number} turn
 * @property {{ seq: number, files: Delivery[] }[]} messages
 * @property {boolean} isBlockOwed the sidecar gave no answer at the first request
 * @property {string} [currentFolder] once the session has moved
 * @property {number} [compactedThrough] the last message that a compaction folded
 */

export const ROW_ID = 'prompt-file-injector'
export const COMMAND = 'injected'
/** On the notice of a missed system block, which is the only trace that it leaves in the log. */
export const OWED_TAG = 'system'

/** @type {Projection<Ledger>} */
export const ledger = {
  key: 'promptFileInjector',
  stateVersion: 1,
  stateSchema: { parse: (stored) => /** @type {Ledger} */ (stored) },
  init: () => ({ turn: 0, messages: [], isBlockOwed: false }),
  apply(state, { type, seq, data, surfaceOp, sourceEventSeqs }) {
    const source = /** @type {InjectSource | undefined} */ (type === 'user/message' ? data.source : undefined)
    if (typeof surfaceOp === 'object') {
      const rest = remove(state, new Set(sourceEventSeqs))
      return source?.kind === 'compact-checkpoint' ? { ...rest, compactedThrough: surfaceOp.endSeq } : rest
    }
    if (type === 'turn/start') return { ...state, turn: Number(data.turn) }
    if (type === 'working-directory/change') return { ...state, currentFolder: String(data.cwd) }
    if (type === 'command/run' && data.name === COMMAND && String(data.args).endsWith(`--notice ${OWED_TAG}`)) {
      return { ...state, isBlockOwed: true }
    }
    if (source?.kind !== ROW_ID || !source.files) return state
    return { ...state, messages: [...state.messages, { seq, files: source.files }] }
  },
}

/**
 * @param {Ledger} state
 * @param {Set<number>} seqs
 * @returns {Ledger}
 */
function remove(state, seqs) {
  if (!state.messages.some(({ seq }) => seqs.has(seq))) return state
  /** @param {Delivery} file */
  const removed = (file) => ({ removedInTurn: state.turn, ...file })
  const messages = state.messages.map((kept) =>
    seqs.has(kept.seq) ? { ...kept, files: kept.files.map(removed) } : kept,
  )
  return { ...state, messages }
}

/**
 * @param {Ledger} state
 * @returns {Delivery[]}
 */
export const allDeliveries = (state) => state.messages.flatMap((message) => message.files)

/** @type {WeakMap<Ledger['messages'], Delivery[]>} */
const newestByMessages = new WeakMap()

/**
 * All that a step needs, so that a request does not grow with the session.
 * @param {Ledger} state
 * @returns {Delivery[]}
 */
export function newestDeliveries(state) {
  let newest = newestByMessages.get(state.messages)
  if (!newest) {
    newest = [...new Map(allDeliveries(state).map((file) => [`${file.action === 'kept'} ${file.path}`, file])).values()]
    newestByMessages.set(state.messages, newest)
  }
  return newest
}
