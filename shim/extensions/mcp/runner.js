// A local server is started through `dsh-sidecar mcp-run`, which redacts its stderr, ends its whole process tree, and
// leaves files that say what it prints while it starts, and how it ended.
import { mkdtempSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { scrubbedParentEnv } from '@deepseek-ai/dsh-subprocess'
import { messageOf } from '../../errors.js'
import { printOnce } from '../../notices.js'
import { findBinary } from '../../sidecar/binary.js'
import { variableKey } from '../../system.js'

/** @import { McpEnding, McpLaunch } from '../../../schemas/protocol.js' */

/** @type {Promise<void> | undefined} */
let allowingSlowStarts

/**
 * dsh's client leaves the MCP library at its one minute for a server's first answer, and has no setting for that.
 * So the library's request is wrapped, for the servers that a `Runner` starts and no others. Never rejects.
 * @param {number} timeout
 */
export function allowSlowStarts(timeout) {
  allowingSlowStarts ??= import('@modelcontextprotocol/client')
    .then(({ Client: { prototype } }) => {
      const { request } = prototype
      prototype.request = function (message, ...rest) {
        const isOurStart = message.method === 'initialize' && this.transport?._serverParams?.env?.DSH_MCP_RUN
        return isOurStart ? request.call(this, message, { ...rest[0], timeout }) : request.call(this, message, ...rest)
      }
    })
    .catch((error) => printOnce(`An MCP server has only one minute to start: ${messageOf(error)}`))
  return allowingSlowStarts
}

export class Runner {
  /** Made at the first start. @type {string | undefined} */
  #folder
  #launch
  /** The names of dsh's environment variables that the server does not get. @type {string[]} */
  withheld = []

  /** @param {McpLaunch} launch */
  constructor(launch) {
    this.#launch = launch
  }

  get #files() {
    this.#folder ??= mkdtempSync(join(tmpdir(), 'dsh-mcp-'))
    return { report: join(this.#folder, 'ending.json'), progress: join(this.#folder, 'progress.txt') }
  }

  /** What dsh's client starts in the place of the server's own command. */
  endpoint() {
    const { endpoint, namespace, secrets, inherits } = this.#launch
    const passedOn = scrubbedParentEnv()
    const named = Object.keys((endpoint.transport === 'stdio' && endpoint.env) || {}).map((name) => variableKey(name))
    /** @param {string} name */
    const isGiven = (name) =>
      named.includes(variableKey(name)) || (name in passedOn && (!inherits || inherits.includes(variableKey(name))))
    this.withheld = Object.keys({ ...process.env, ...passedOn }).filter((name) => !isGiven(name))
    const job = JSON.stringify({ ...endpoint, secrets, withheld: this.withheld, ...this.#files })
    return { transport: 'stdio', command: findBinary().path, args: ['mcp-run', namespace], env: { DSH_MCP_RUN: job } }
  }

  /** @returns {Promise<McpEnding | undefined>} how the last process ended */
  async ending() {
    try {
      return JSON.parse(await readFile(this.#files.report, 'utf8'))
    } catch {
      return undefined
    }
  }

  async forgetEnding() {
    await rm(this.#files.report, { force: true, maxRetries: 3 })
  }

  /** @returns {Promise<string | undefined>} the last lines that the server printed while it started, redacted */
  async progress() {
    if (!this.#folder) return undefined
    return (await readFile(this.#files.progress, 'utf8').catch(() => '')) || undefined
  }

  async cleanUp() {
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
