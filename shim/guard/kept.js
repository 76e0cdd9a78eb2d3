// Stores the guards that a chat keeps although their rules were weakened, so that they outlive a restart of dsh.
import fs from 'node:fs'
import path from 'node:path'
import { writeFileAtomic } from '@deepseek-ai/dsh-atomic-write'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'

export class KeptGuards {
  #file

  /** @param {string} sessionId */
  constructor(sessionId) {
    this.#file = path.join(dshHomePath('kept-guards'), `${encodeURIComponent(sessionId)}.json`)
    this.text = fs.existsSync(this.#file) ? readOrSpoil(this.#file) : ''
  }

  /** @param {string} text empty for none */
  async save(text) {
    if (text === this.text) return
    this.text = text
    // Both try again while another program has the file open, which Windows does not put up with.
    if (text) await writeFileAtomic(this.#file, text, { mode: 0o600 })
    else await fs.promises.rm(this.#file, { force: true, recursive: true, maxRetries: 3 })
  }
}

/**
 * @param {string} file
 * @returns {string} for an unreadable file, a text that the sidecar refuses, so that the user is asked
 */
function readOrSpoil(file) {
  try {
    return fs.readFileSync(file, 'utf8')
  } catch (error) {
    return String(error)
  }
}
