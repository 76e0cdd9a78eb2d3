// SessionStart and SessionEnd.
import { hookMessage, unlessAborted } from './runner.js'

/** @import { Agent, Context, Message } from '../../host.js' */
/** @import { Runner } from './runner.js' */

/**
 * SessionStart's context waits here, not in dsh's inbox: the web app resumes a session whenever it is looked at, which
 * must neither wait for a hook nor pile up its output.
 * @typedef {{ agent: Agent, starting?: Promise<void>, context: Message[] }} OpenSession
 */

export class Sessions {
  #runner
  /** @type {Map<string, OpenSession>} */
  #open = new Map()

  /**
   * @param {Context} ctx
   * @param {Runner} runner
   */
  constructor(ctx, runner) {
    this.#runner = runner
    for (const agent of ctx.get('agents')?.list() ?? []) this.#add(agent)
    ctx.on('agent/created', ({ agent, source }) => this.#start(this.#add(agent), source))
    ctx.on('agent/disposed', ({ agent }) => this.#end(agent))
    ctx.on('session/event', (session, { type, data }) => {
      const open = this.#open.get(session.id)
      if (!open) return
      if (type === 'compaction/end' && !data.error) this.#start(open, 'compact')
      if (type === 'user/message') open.context = open.context.filter(({ id }) => id !== data.id)
    })
  }

  /**
   * Waits for the agent's SessionStart hooks.
   * @param {Agent} agent
   * @param {AbortSignal} signal
   * @returns {Promise<Message[]>} what they gave that is not in the log yet
   */
  async startContext(agent, signal) {
    const open = this.#open.get(agent.session.id)
    if (open?.starting) await unlessAborted(open.starting, signal)
    return open?.context ?? []
  }

  endAll() {
    for (const { agent } of this.#open.values()) this.#end(agent)
  }

  /**
   * @param {Agent} agent
   * @returns {OpenSession}
   */
  #add(agent) {
    const open = { agent, context: [] }
    this.#open.set(agent.session.id, open)
    return open
  }

  /**
   * @param {OpenSession} open
   * @param {string} source
   */
  #start(open, source) {
    open.starting = Promise.resolve(open.starting).then(async () => {
      const { context } = await this.#runner.run(open.agent, 'SessionStart', () => ({ source }))
      if (context) open.context = [...open.context, hookMessage('SessionStart', context)]
    })
  }

  /** @param {Agent} agent */
  #end(agent) {
    if (this.#open.delete(agent.session.id)) void this.#runner.run(agent, 'SessionEnd', () => ({}))
  }
}
