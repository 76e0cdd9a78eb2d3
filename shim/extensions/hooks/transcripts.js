// Hands the new events of a session's log to the sidecar, which keeps the transcript that hooks read.
import { Queue } from '../../waiting.js'

/** @import { Session } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** @typedef {{ seq: number, bytes: number }} Progress the next event to send, and the file's size */

/** @type {Progress} */
const START = { seq: 0, bytes: 0 }
const MESSAGE_EVENTS = new Set(['user/message', 'assistant/message', 'tool/result'])
/** Keeps a request of a long session far below the size limit. */
const EVENTS_PER_REQUEST = 100

export class Transcripts {
  #sidecar
  /** @type {WeakMap<Session, { queue: Queue, progress: Progress }>} */
  #transcripts = new WeakMap()

  /** @param {Connection} sidecar */
  constructor(sidecar) {
    this.#sidecar = sidecar
  }

  /**
   * The updates of one session run one after another.
   * @param {Session} session
   */
  async update(session) {
    const transcript = this.#transcripts.get(session) ?? { queue: new Queue(), progress: START }
    this.#transcripts.set(session, transcript)
    await transcript.queue.run(async () => {
      const { progress } = transcript
      // After a failure, the file is written anew.
      transcript.progress = START
      transcript.progress = await this.#sendFrom(session, progress)
    })
  }

  /**
   * @param {Session} session
   * @param {Progress} progress
   * @returns {Promise<Progress>}
   */
  async #sendFrom(session, { seq, bytes }) {
    const end = session.seq
    const unsent = session.snapshotEvents(seq).filter(({ type }) => MESSAGE_EVENTS.has(type))
    do {
      const events = unsent.splice(0, EVENTS_PER_REQUEST).map(({ type, time, data }) => ({
        type,
        timestamp: new Date(time).toISOString(),
        // An answer is logged twice: whole, and as the pieces that it arrived in.
        data: { ...data, stream: undefined },
      }))
      const params = { sessionId: session.id, cwd: session.header.cwd ?? '', bytes, events }
      const result = await this.#sidecar.call('hooks/transcript', params)
      if (result.bytes == null) return this.#sendFrom(session, START)
      bytes = result.bytes
    } while (unsent.length > 0)
    return { seq: end, bytes }
  }
}
