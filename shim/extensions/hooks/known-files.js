// Notices when hooks change files that the model has read or written, and tells it.
// dsh keeps each such file's version, and refuses the model's next edit when the file has another.
import { LOST } from '../../wording.js'

/** @import { HookEvent, HookVerdict } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, FileSystem, FileTarget, Session, ToolResult } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Runner } from './runner.js' */

/** @typedef {{ target: FileTarget, version: unknown }} KnownFile */
/** @typedef {ReturnType<typeof followKnownFiles>} KnownFiles */

/** Each file costs two `stat` calls whenever hooks run after a tool call. */
const FILES_PER_SESSION = 50

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Runner} runner
 */
export function followKnownFiles(ctx, sidecar, runner) {
  /** The most recently seen last. @type {WeakMap<Session, KnownFile[]>} */
  const bySession = new WeakMap()
  const fs = () => /** @type {FileSystem | undefined} */ (ctx.get('fs'))
  const versionOf = async (/** @type {KnownFile} */ { target }) =>
    (
      await fs()
        ?.stat(target)
        .catch(() => {})
    )?.version

  ctx.on('fs/observed', (target, { version }, actor) => {
    if (!actor?.agent) return
    const others =
      bySession.get(actor.agent.session)?.filter((file) => file.target.targetKey !== target.targetKey) ?? []
    bySession.set(actor.agent.session, [...others, { target, version }].slice(-FILES_PER_SESSION))
  })

  /**
   * Call it before hooks run, and its result after them. Neither rejects.
   * @param {Agent} agent
   * @param {HookEvent} event
   * @param {ToolResult} [result] of the call that the event is about
   * @returns {Promise<() => Promise<string | null | void>>} gives what the model must be told
   */
  async function watch(agent, event, result) {
    const known = bySession.get(agent.session) ?? []
    const before = await Promise.all(known.map(versionOf))
    const upToDate = known.filter(({ version }, index) => version !== undefined && version === before[index])
    async function compare() {
      const now = await Promise.all(upToDate.map(async (file) => ({ ...file, version: await versionOf(file) })))
      const changed = now.filter(({ version }, index) => version !== upToDate[index].version)
      if (changed.length === 0) return
      const written = /** @type {{ path?: string, after?: string } | undefined} */ (result?.value)
      const paths = changed.map(({ target }) => fs()?.processPath(target) ?? '')
      const files = paths.map((path) => ({ path, knownText: path === written?.path ? written.after : undefined }))
      const { context, knownAgain } = await sidecar.call('hooks/changes', { event, files }, { repeatable: true })
      // The versions are from before the sidecar read the files, so a later change still counts as one.
      for (const { target, version } of changed.filter((_, index) => knownAgain.includes(paths[index]))) {
        ctx.emit('fs/observed', target, { kind: 'present', version }, { agent })
      }
      return context
    }
    return () => compare().catch((error) => runner.tellFailure(agent, LOST.hookChanges, error))
  }

  /**
   * Runs an event's hooks as `Runner.run` does.
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @param {() => object} data
   * @param {AbortSignal} signal
   * @param {ToolResult} [result]
   * @returns {Promise<{ verdict: HookVerdict, changes?: string | null | void }>} `changes` must reach the model
   */
  async function runAndCompare(agent, event, data, signal, result) {
    /** @type {Awaited<ReturnType<typeof watch>> | undefined} */
    let compare
    const beforeJobs = async () => (compare = agent && (await watch(agent, event, result)))
    const verdict = await runner.run(agent, event, data, signal, beforeJobs)
    return { verdict, changes: signal.aborted ? undefined : await compare?.() }
  }

  return { watch, runAndCompare }
}
