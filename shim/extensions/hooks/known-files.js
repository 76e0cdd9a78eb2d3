// Notices when hooks change files that the model has read or written, and tells it.
// dsh keeps each such file's version, and refuses the model's next edit when the file has another.
import { LOST } from '../../wording.js'

/** @import { HookEvent } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, FileSystem, FileTarget, Session, ToolResult } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Runner } from './runner.js' */

/** @typedef {{ target: FileTarget, version: unknown }} KnownFile */
/** @typedef {ReturnType<typeof followKnownFiles>} WatchKnownFiles */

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
  /** @type {(file: KnownFile) => Promise<KnownFile>} with the version that it has now */
  async function look({ target }) {
    const stats = fs()?.stat(target)
    return { target, version: (await stats?.catch(() => undefined))?.version }
  }

  ctx.on('fs/observed', (target, { version }, actor) => {
    if (!actor?.agent) return
    const known = bySession.get(actor.agent.session) ?? []
    const others = known.filter((file) => file.target.targetKey !== target.targetKey)
    bySession.set(actor.agent.session, [...others, { target, version }].slice(-FILES_PER_SESSION))
  })

  /**
   * Call it before hooks run, and its result after them. Neither rejects.
   * @param {Agent} agent
   * @param {HookEvent} event
   * @param {ToolResult} [result] of the call that the event is about
   * @returns {Promise<() => Promise<string | null | undefined>>} gives what the model must be told
   */
  return async function watch(agent, event, result) {
    const known = (runner.mayHave(agent, event) && bySession.get(agent.session)) || []
    const before = await Promise.all(known.map(look))
    const upToDate = known.filter(({ version }, index) => version !== undefined && version === before[index].version)
    async function compare() {
      const now = await Promise.all(upToDate.map(look))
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
    return () => compare().catch((error) => void runner.tellFailure(agent, LOST.hookChanges, error))
  }
}
