// One sidecar process and the JSON-RPC client on its stdio.
import { spawn } from 'node:child_process'
import { JSONRPCClient, createJSONRPCRequest } from 'json-rpc-2.0'
import { Refusal, WordedError } from '../errors.js'
import { bilingual } from '../language.js'
import { environmentWithout } from '../system.js'
import { PROCESS } from '../wording.js'

/** @import { Socket } from 'node:net' */
/** @import { Bilingual } from '../language.js' */

const MAX_LINE_BYTES = 64 << 20
const NEWLINE = 0x0a
const TERMINATE_AFTER_MS = 500
const KILL_AFTER_MS = 2000

export class Child {
  #process
  #client
  #nextId = 0
  /** Why it is gone; undefined while it runs. @type {Bilingual | undefined} */
  ending
  /** Gives `ending` once the process is gone. @type {Promise<Bilingual>} */
  gone

  /** @param {string} binary */
  constructor(binary) {
    const env = environmentWithout('DEEPSEEK_API_KEY')
    const child = spawn(binary, ['serve'], { env, stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true })
    this.#process = child
    this.#client = new JSONRPCClient((request) => void child.stdin.write(serialise(request)))

    const closed = new Promise((resolve) => {
      child.on('error', (error) => resolve(PROCESS.notStarted(error)))
      child.on('close', (code, signal) => resolve(signal ? PROCESS.signalled(signal) : PROCESS.exited(code)))
    })
    // A stopped process would never see its input end. Windows has no such signal, and ends a process with its parent.
    const wake = () => void (process.platform !== 'win32' && child.kill('SIGCONT'))
    process.on('exit', wake)
    this.gone = closed.then((why) => {
      process.off('exit', wake)
      this.ending = why
      this.#client.rejectAllPendingRequests(why.en)
      return why
    })
    // A broken pipe is followed by `close`, which knows the cause.
    child.stdin?.on('error', () => {})
    child.stdout?.on(
      'data',
      splitLines((line) => this.#receive(line)),
    )
    // Only a pending call's timer keeps the host alive.
    for (const handle of [child, child.stdin, child.stdout]) /** @type {Socket | null} */ (handle)?.unref()
  }

  get pid() {
    return this.#process.pid
  }

  /** @param {string} line */
  #receive(line) {
    try {
      this.#client.receive(JSON.parse(line))
    } catch {
      // The program is not a sidecar. That is reported when the call times out.
    }
  }

  /**
   * @param {string} method
   * @param {unknown} params
   * @param {string} [language]
   * @returns {{ answer: Promise<unknown>, cancel(): void }} `answer` fails with a Refusal, or when the process ends
   */
  request(method, params, language) {
    if (this.ending) return { answer: Promise.reject(new WordedError(this.ending)), cancel() {} }
    const id = ++this.#nextId
    const request = { ...createJSONRPCRequest(id, method, params), language: language === 'en' ? undefined : language }
    const answer = Promise.resolve(this.#client.requestAdvanced(request))
    return {
      answer: answer.then(({ result, error }) => {
        if (!error) return result
        if (this.ending) throw new WordedError(this.ending)
        const text = bilingual(error.data?.english ?? error.message, error.message)
        throw new Refusal(error.data?.code ?? 'bad-request', text)
      }),
      cancel: () => this.#client.notify('$/cancelRequest', { id }),
    }
  }

  kill() {
    this.#process.kill('SIGKILL')
  }

  /** Closes its stdin, then sends SIGTERM, then SIGKILL. */
  async stop() {
    this.#process.stdin?.end()
    const timers = [
      setTimeout(() => this.#process.kill('SIGTERM'), TERMINATE_AFTER_MS),
      setTimeout(() => this.kill(), KILL_AFTER_MS),
    ]
    // The timers end before a killed process is reaped.
    this.#process.ref()
    await this.gone
    timers.forEach(clearTimeout)
  }
}

/**
 * @param {unknown} request
 * @returns {string}
 */
function serialise(request) {
  let line = JSON.stringify(request)
  // JSON.stringify escapes a surrogate only when it stands alone, and the sidecar refuses those.
  if (line.includes('\\ud')) {
    line = JSON.stringify(request, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value))
  }
  if (line.length * 3 > MAX_LINE_BYTES && Buffer.byteLength(line) > MAX_LINE_BYTES) {
    throw new Error(`the request is over the limit of ${MAX_LINE_BYTES >> 20} MiB`)
  }
  return `${line}\n`
}

/**
 * `node:readline` would also split at U+2028, which JSON leaves unescaped.
 * @param {(line: string) => void} onLine
 * @returns {(chunk: Buffer) => void}
 */
function splitLines(onLine) {
  /** @type {Buffer[]} */
  let pieces = []
  return (chunk) => {
    let start = 0
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      const last = chunk.subarray(start, end)
      onLine((pieces.length ? Buffer.concat([...pieces, last]) : last).toString())
      pieces = []
    }
    if (start < chunk.length) pieces.push(chunk.subarray(start))
  }
}
