// Notices when hooks change files that the model has read or written, and tells it.
// dsh keeps each such file's version, and refuses the model's next edit when the file has another.
import { LOST } from '../../wording.js'

/** @import { HookEvent, HookVerdict } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, FileSystem, FileTarget, Session, ToolResult } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Runner } from './runner.js' */

/** @typedef {{ target: FileTarget, version: unknown }} KnownFile */

/** Each file costs two `stat` calls whenever hooks run after a tool call. */
const FILES_PER_SESSION = 50

export class KnownFiles {
  #ctx
  #sidecar
  #runner
  /** The most recently seen last. @type {WeakMap<Session, Map<unknown, KnownFile>>} */
  #bySession = new WeakMap()

  /**
   * @param {Context} ctx
   * @param {Connection} sidecar
   * @param {Runner} runner
   */
  constructor(ctx, sidecar, runner) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#runner = runner
    ctx.on('fs/observed', (target, { version }, actor) => {
      if (!actor?.agent) return
      const files = this.#bySession.get(actor.agent.session) ?? new Map()
      this.#bySession.set(actor.agent.session, files)
      files.delete(target.targetKey)
      if (version !== undefined) files.set(target.targetKey, { target, version })
      if (files.size > FILES_PER_SESSION) files.delete(files.keys().next().value)
    })
  }

  get #fs() {
    return /** @type {FileSystem | undefined} */ (this.#ctx.get('fs'))
  }

  /**
   * Runs an event's hooks as `Runner.run` does.
   * @param {Agent | undefined} agent
   * @param {HookEvent} event
   * @param {() => object} data
   * @param {AbortSignal} signal
   * @param {ToolResult} [result] of the call that the event is about
   * @returns {Promise<{ verdict: HookVerdict, changes?: string | null }>} `changes` must reach the model
   */
  async runAndCompare(agent, event, data, signal, result) {
    /** @type {KnownFile[]} */
    let upToDate = []
    const verdict = await this.#runner.run(agent, event, data, signal, async () => {
      const known = [...((agent && this.#bySession.get(agent.session))?.values() ?? [])]
      const now = await this.#look(known)
      upToDate = known.filter((file, index) => file.version === now[index].version)
    })
    if (!agent || upToDate.length === 0 || signal.aborted) return { verdict }
    const changed = (await this.#look(upToDate)).filter((file, index) => file.version !== upToDate[index].version)
    if (changed.length === 0) return { verdict }
    try {
      return { verdict, changes: await this.#describe(agent, event, changed, result) }
    } catch (error) {
      this.#runner.tellFailure(agent, LOST.hookChanges, error)
      return { verdict }
    }
  }

  /**
   * @param {KnownFile[]} files
   * @returns {Promise<KnownFile[]>} with the versions that they have now
   */
  #look(files) {
    const stat = (/** @type {FileTarget} */ target) => this.#fs?.stat(target).catch(() => undefined)
    return Promise.all(files.map(async ({ target }) => ({ target, version: (await stat(target))?.version })))
  }

  /**
   * @param {Agent} agent
   * @param {HookEvent} event
   * @param {KnownFile[]} changed
   * @param {ToolResult} [result]
   */
  async #describe(agent, event, changed, result) {
    const written = /** @type {{ path?: string, after?: string } | undefined} */ (result?.value)
    const paths = changed.map(({ target }) => this.#fs?.processPath(target) ?? '')
    const files = paths.map((path) => ({ path, knownText: path === written?.path ? written.after : undefined }))
    const { context, knownAgain } = await this.#sidecar.call('hooks/changes', { event, files }, { repeatable: true })
    // The versions are from before the sidecar read the files, so a later change still counts as one.
    for (const { target, version } of changed.filter((_, index) => knownAgain.includes(paths[index]))) {
      this.#ctx.emit('fs/observed', target, { kind: 'present', version }, { agent })
    }
    return context
  }
}
