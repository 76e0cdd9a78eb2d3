// Opening a commit session.
import { randomUUID } from 'node:crypto'
import { startSession } from '../confined/start.js'
import { handOnEnvironment } from '../envs/session.js'
import { Refusal } from '../errors.js'
import { userLanguage } from '../language.js'
import { agentById } from '../route.js'
import { MISSING } from '../wording.js'
import { SESSION_PREFIX } from './names.js'

/** @import { CommitConfig } from '../../schemas/protocol.js' */
/** @import { Context } from '../host.js' */
/** @import { Connection } from '../sidecar/connection.js' */
/** @import { StartRequest } from './host.js' */

/** The sidecar gives each git process two minutes. */
export const GIT_DEADLINE_MS = 600_000

export class Starter {
  #ctx
  #sidecar
  #config

  /**
   * @param {Context} ctx
   * @param {Connection} sidecar
   * @param {() => CommitConfig} config
   */
  constructor(ctx, sidecar, config) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#config = config
  }

  /**
   * @param {StartRequest} request
   * @returns {Promise<{ cwd: string, workspace?: string }>} the folder, and the one that its conversation began in
   */
  async locate({ sessionId, cwd }) {
    const session = sessionId ? (await agentById(this.#ctx, sessionId)).session : undefined
    const folder = cwd ?? (session && (this.#ctx.get('workingDirectory')?.get(session) ?? session.header.cwd))
    if (!folder) throw new Refusal('no-folder', MISSING.folder)
    return { cwd: folder, workspace: session?.header.cwd }
  }

  /**
   * @param {StartRequest} request
   * @returns {Promise<{ sessionId: string }>}
   */
  async start(request) {
    const sessionId = `${SESSION_PREFIX}${randomUUID()}`
    const facts = {
      ...(await this.locate(request)),
      session: sessionId,
      guidance: request.guidance,
      config: this.#config(),
      uiLanguage: userLanguage(),
      hostModel: this.#ctx.get('agentDefaultModel')?.currentSelection(),
    }
    const options = { timeoutMs: GIT_DEADLINE_MS, repeatable: true }
    const opening = await this.#sidecar.call('commit/prepare', facts, options)
    if (request.sessionId) await handOnEnvironment(request.sessionId, { id: sessionId, workspace: opening.cwd })
    await startSession(this.#ctx, sessionId, opening)
    return { sessionId }
  }
}
