// The events of a session's life, and the hook output that waits for the model's next request.
import { mainAgentOf } from '../../ask.js'
import { textOf } from '../../messages.js'
import { addPrelude } from '../../shell-prelude.js'
import { Queue, waitFor } from '../../waiting.js'
import { keepSandbox } from './exit-sandbox.js'
import { createRunner, hookMessage } from './runner.js'

/** @import { HookEvent, HookVerdict } from '../../../schemas/protocol.js' */
/** @import { Agent, ContentBlock, Context, Message } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/**
 * @typedef {object} OpenSession
 * @property {Agent} agent
 * @property {Queue} queue its start and compaction hooks, which the next step waits for
 * @property {AbortController} stop ends those hooks
 * @property {Message[]} context It waits here, not in dsh's inbox: the web app resumes a session whenever it is looked
 *   at, which must neither wait for a hook nor pile up its output.
 * @property {Record<string, string>} preludes from `CLAUDE_ENV_FILE`, by hook
 * @property {number} wakes by background hooks, since the user's last prompt
 * @property {string} [summary] of the compaction that is running
 * @property {NodeJS.Timeout} [idleTimer]
 */

/** @typedef {ReturnType<typeof followSessions>} Sessions */

/** As in Claude Code. */
const IDLE_MS = 60_000

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 */
export function followSessions(ctx, sidecar) {
  /** @type {Map<string | undefined, OpenSession>} */
  const sessions = new Map()
  const of = (/** @type {Agent | undefined} */ agent) => sessions.get(agent?.session.id)
  const runner = createRunner(ctx, sidecar, { deliver, wakesSinceLastPrompt: (agent) => of(agent)?.wakes ?? 0 })
  let hasPreludes = false

  /** @param {Agent} agent */
  function add(agent) {
    const open = { agent, queue: new Queue(), stop: new AbortController(), context: [], preludes: {}, wakes: 0 }
    sessions.set(agent.session.id, open)
    keepSandbox(ctx, agent.session)
    return open
  }

  /** @param {{ agent: Agent }} session */
  function end({ agent }) {
    clearTimeout(of(agent)?.idleTimer)
    if (sessions.delete(agent.session.id)) void runner.run(agent, 'SessionEnd', () => ({}))
  }

  /** @type {(open: OpenSession, event: HookEvent, data: object) => void} */
  function enqueue({ agent, queue, stop }, event, data) {
    void queue.run(async () => deliver(agent, event, await runner.run(agent, event, () => data, stop.signal)))
  }

  /**
   * Takes what hooks have said that no step is waiting for.
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @param {Partial<HookVerdict>} verdict
   */
  function deliver(agent, event, { context, wakesModel, preludes }) {
    const open = of(agent)
    if (!open) return
    // Only once there is a prelude, because that wraps dsh's shell.
    if (Object.keys(Object.assign(open.preludes, preludes)).length > 0 && !hasPreludes) startPreludes()
    if (!context) return
    if (!wakesModel) return void open.context.push(hookMessage(event, context))
    open.wakes++
    open.agent.steer(hookMessage(event, context))
  }

  function startPreludes() {
    hasPreludes = true
    /** @type {Parameters<typeof addPrelude>[1]['prepare']} */
    const prepare = async (agent, { dialect }) =>
      dialect === 'bash' ? { prelude: Object.values(of(mainAgentOf(ctx, agent))?.preludes ?? {}).join('') } : {}
    addPrelude(ctx, { name: 'hooks', order: 2, prepare })
  }

  /**
   * Waits for the session's start and compaction hooks. An abort ends them.
   * @param {Agent} agent
   * @param {AbortSignal} signal
   * @returns {Promise<Message[]>} what hooks have given the model that is not in the log yet
   */
  async function waitingContext(agent, signal) {
    const open = of(agent)
    await waitFor(open?.queue.settled(), { signal })
    if (open && signal.aborted) {
      open.stop.abort()
      open.stop = new AbortController()
    }
    return open?.context ?? []
  }

  ctx.get('agents')?.list().forEach(add)
  ctx.on('agent/created', ({ agent, source }) => {
    enqueue(add(agent), agent.session.header.origin === 'subagent' ? 'SubagentStart' : 'SessionStart', { source })
  })
  ctx.on('agent/disposed', end)
  ctx.on('session/event', (session, { type, data }) => {
    const open = sessions.get(session.id)
    if (!open) return
    const isManual = data?.sourceCommandId !== undefined
    if (type === 'user/message') {
      open.context = open.context.filter(({ id }) => id !== data.id)
      if (/** @type {Message['source']} */ (data.source).kind === 'user') open.wakes = 0
    }
    if (type === 'compaction/start') enqueue(open, 'PreCompact', { isManual })
    if (type === 'compaction/summary') open.summary = textOf(/** @type {ContentBlock[]} */ (data.summary))
    if (type === 'compaction/end' && !data.error) {
      enqueue(open, 'PostCompact', { isManual, summary: open.summary ?? '' })
      enqueue(open, 'SessionStart', { source: 'compact' })
    }
    if (type === 'turn/start') clearTimeout(open.idleTimer)
    if (type === 'turn/end') {
      const notify = () => runner.run(open.agent, 'Notification', () => ({ waitingFor: { kind: 'prompt' } }))
      open.idleTimer = setTimeout(notify, IDLE_MS).unref()
    }
  })
  ctx.effect(() => () => sessions.forEach((open) => clearTimeout(open.idleTimer)))
  return { runner, deliver, waitingContext, endAll: () => sessions.forEach(end) }
}
