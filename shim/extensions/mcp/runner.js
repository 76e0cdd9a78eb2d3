// A local server is started through `dsh-sidecar mcp-run`, which redacts its stderr, ends its whole process tree, and
// leaves a file that says how it ended.
import { mkdtempSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { scrubbedParentEnv } from '@deepseek-ai/dsh-subprocess'
import { findBinary } from '../../sidecar/binary.js'
import { variableKey } from '../../system.js'

/** @import { McpEnding, McpLaunch } from '../../../schemas/protocol.js' */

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

  get #report() {
    this.#folder ??= mkdtempSync(join(tmpdir(), 'dsh-mcp-'))
    return join(this.#folder, 'ending.json')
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
    const job = JSON.stringify({ ...endpoint, secrets, withheld: this.withheld, report: this.#report })
    return { transport: 'stdio', command: findBinary().path, args: ['mcp-run', namespace], env: { DSH_MCP_RUN: job } }
  }

  /** @returns {Promise<McpEnding | undefined>} how the last process ended, once */
  async takeEnding() {
    try {
      const ending = JSON.parse(await readFile(this.#report, 'utf8'))
      await rm(this.#report)
      return ending
    } catch {
      return undefined
    }
  }

  async cleanUp() {
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
