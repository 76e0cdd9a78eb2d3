// The events of a session's life, and the hook output that waits for the model's next request.
import { mainAgentOf } from '../../ask.js'
import { textOf } from '../../messages.js'
import { addPrelude } from '../../shell-prelude.js'
import { Queue, waitFor } from '../../waiting.js'
import { hookMessage } from './runner.js'

/** @import { HookEvent, HookVerdict } from '../../../schemas/protocol.js' */
/** @import { Agent, ContentBlock, Context, Message, Session, SessionEvent } from '../../host.js' */
/** @import { Runner } from './runner.js' */

/**
 * @typedef {object} OpenSession
 * @property {Agent} agent
 * @property {Queue} queue its start and compaction hooks, which the next step waits for
 * @property {AbortController} stop ends those
 * @property {Message[]} context It waits here, not in dsh's inbox: the web app resumes a session whenever it is looked
 *   at, which must neither wait for a hook nor pile up its output.
 * @property {Record<string, string>} preludes from `CLAUDE_ENV_FILE`, by hook
 * @property {number} wakes by background hooks, since the user's last prompt
 * @property {string} summary of the compaction that is running
 * @property {NodeJS.Timeout} [idleTimer]
 */

/** As in Claude Code. */
const IDLE_MS = 60_000

export class Sessions {
  #ctx
  #runner
  /** @type {Map<string, OpenSession>} */
  #open = new Map()
  #hasPreludes = false

  /**
   * @param {Context} ctx
   * @param {Runner} runner
   */
  constructor(ctx, runner) {
    this.#ctx = ctx
    this.#runner = runner
    for (const agent of ctx.get('agents')?.list() ?? []) this.#add(agent)
    ctx.on('agent/created', ({ agent, source }) => {
      const isSubagent = agent.session.header.origin === 'subagent'
      this.#enqueue(this.#add(agent), isSubagent ? 'SubagentStart' : 'SessionStart', { source })
    })
    ctx.on('agent/disposed', ({ agent }) => this.#end(agent))
    ctx.effect(() => () => this.#open.forEach((open) => clearTimeout(open.idleTimer)))
  }

  /**
   * Waits for the session's start and compaction hooks. An abort ends them.
   * @param {Agent} agent
   * @param {AbortSignal} signal
   * @returns {Promise<Message[]>} what hooks have given the model that is not in the log yet
   */
  async waitingContext(agent, signal) {
    const open = this.#open.get(agent.session.id)
    if (!open) return []
    await waitFor(open.queue.settled(), { signal })
    if (signal.aborted) {
      open.stop.abort()
      open.stop = new AbortController()
    }
    return open.context
  }

  /**
   * @param {Agent} agent
   * @param {Message} message for the model's next request, which this does not cause
   */
  addContext(agent, message) {
    const open = this.#open.get(agent.session.id)
    if (open) open.context = [...open.context, message]
  }

  /** @param {Agent} agent */
  wakesSinceLastPrompt(agent) {
    return this.#open.get(agent.session.id)?.wakes ?? 0
  }

  /**
   * @param {Agent} agent
   * @param {HookEvent} event
   * @param {HookVerdict} verdict of hooks that no step is waiting for
   */
  deliver(agent, event, { context, wakesModel, preludes }) {
    const open = this.#open.get(agent.session.id)
    if (!open) return
    Object.assign(open.preludes, preludes)
    if (Object.keys(preludes).length > 0) this.#startPreludes()
    if (!context) return
    if (!wakesModel) return this.addContext(agent, hookMessage(event, context))
    open.wakes++
    agent.steer(hookMessage(event, context))
  }

  endAll() {
    for (const { agent } of this.#open.values()) this.#end(agent)
  }

  /**
   * @param {Agent} agent
   * @returns {OpenSession}
   */
  #add(agent) {
    const stop = new AbortController()
    const open = { agent, queue: new Queue(), stop, context: [], preludes: {}, wakes: 0, summary: '' }
    this.#open.set(agent.session.id, open)
    return open
  }

  /**
   * @param {Session} session
   * @param {SessionEvent} event
   */
  follow(session, { type, data }) {
    const open = this.#open.get(session.id)
    if (!open) return
    const isManual = data?.sourceCommandId !== undefined
    switch (type) {
      case 'user/message':
        open.context = open.context.filter(({ id }) => id !== data.id)
        if (/** @type {Message['source']} */ (data.source).kind === 'user') open.wakes = 0
        break
      case 'compaction/start':
        this.#enqueue(open, 'PreCompact', { isManual })
        break
      case 'compaction/summary':
        open.summary = textOf(/** @type {ContentBlock[]} */ (data.summary))
        break
      case 'compaction/end':
        if (data.error) break
        this.#enqueue(open, 'PostCompact', { isManual, summary: open.summary })
        this.#enqueue(open, 'SessionStart', { source: 'compact' })
        break
      case 'turn/start':
        clearTimeout(open.idleTimer)
        break
      case 'turn/end': {
        const notify = () => this.#runner.run(open.agent, 'Notification', () => ({ waitingFor: { kind: 'prompt' } }))
        open.idleTimer = setTimeout(notify, IDLE_MS).unref()
      }
    }
  }

  /**
   * @param {OpenSession} open
   * @param {HookEvent} event
   * @param {object} data
   */
  #enqueue(open, event, data) {
    const { agent, stop } = open
    void open.queue.run(async () => {
      this.deliver(agent, event, await this.#runner.run(agent, event, () => data, stop.signal))
    })
  }

  /** Only once there is one, because it wraps dsh's shell. */
  #startPreludes() {
    if (this.#hasPreludes) return
    this.#hasPreludes = true
    addPrelude(this.#ctx, {
      name: 'hooks',
      order: 2,
      prepare: async (agent, { dialect }) => {
        const open = this.#open.get(mainAgentOf(this.#ctx, agent).session.id)
        return open && dialect === 'bash' ? { prelude: Object.values(open.preludes).join('') } : {}
      },
    })
  }

  /** @param {Agent} agent */
  #end(agent) {
    clearTimeout(this.#open.get(agent.session.id)?.idleTimer)
    if (this.#open.delete(agent.session.id)) void this.#runner.run(agent, 'SessionEnd', () => ({}))
  }
}
