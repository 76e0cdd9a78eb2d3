// What we gather about one live session between its steps. All that must outlive the process is in the ledger.
import { textOf } from '../messages.js'
import { ledger } from './ledger.js'
import { Texts } from './texts.js'

/** @import { BlockFile, ObservedCall } from '../../schemas/protocol.js' */
/** @import { Session, SessionEvent } from '../host.js' */
/** @import { Ledger } from './ledger.js' */

const BLOCK_OPEN = '<pfi-system>\n'
const BLOCK_CLOSE = '</pfi-system>'

export class Watch {
  /**
   * Our own copy, since asking dsh for it takes longer than a whole call to the sidecar.
   * @type {{ state: Ledger, nextSeq: number } | undefined}
   */
  ledger
  /** The system block, or '' for none, once the history has fixed it. @type {string | undefined} */
  fixedBlock
  /** Overrules the ledger. @type {boolean | undefined} */
  isBlockOwed
  /** The block in the prompt of the step at hand. */
  block = ''
  /** @type {{ block: string, files: BlockFile[] }} */
  blockRead = { block: '', files: [] }
  /** @type {{ preset: string | undefined, sections: string[] } | undefined} */
  probe
  /** @type {string | undefined} */
  model

  /** The last turn in which a step had the sidecar's answer. */
  servedTurn = 0
  step = 0
  /** Those of steps that had no answer. @type {string[]} */
  missedPrompts = []
  /** @type {ObservedCall[]} */
  calls = []
  /** @type {string[]} */
  heard = []
  texts = new Texts()
  /** @type {string[]} */
  guardedTools = []
  /** For this turn: the steps in which each file's write was held. @type {Map<string, Set<number>>} */
  heldIn = new Map()
  /** A step can still be rejected after we answered, so its effects wait for its start. @type {(() => void) | undefined} */
  onStepStart

  /** @param {SessionEvent} event */
  follow(event) {
    if (this.ledger?.nextSeq === event.seq) {
      this.ledger = { state: ledger.apply(this.ledger.state, event), nextSeq: event.seq + 1 }
    }
    if (event.type !== 'step/start') return
    this.onStepStart?.()
    this.onStepStart = undefined
  }

  /**
   * The history is the latch: a block once sent is sent for good, and so is the absence of one.
   * @param {Session} session
   * @param {boolean} isOwedByLog
   * @returns {string | undefined} undefined while the sidecar has yet to be asked
   */
  recoverBlock(session, isOwedByLog) {
    if (this.fixedBlock !== undefined) return this.fixedBlock
    const prompts = session.deriveMessages().filter((message) => message.role === 'system')
    const block = prompts.map((prompt) => cutBlock(textOf(prompt.content))).findLast(Boolean)
    if (block || (prompts.length && !(this.isBlockOwed ?? isOwedByLog))) this.fixedBlock = block ?? ''
    return this.fixedBlock
  }
}

/**
 * @param {string} prompt
 * @returns {string | undefined}
 */
function cutBlock(prompt) {
  const start = prompt.lastIndexOf(BLOCK_OPEN)
  const end = prompt.indexOf(BLOCK_CLOSE, start)
  return start === -1 || end === -1 ? undefined : prompt.slice(start, end + BLOCK_CLOSE.length)
}
