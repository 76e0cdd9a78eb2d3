// The sidecar's answer about a folder's settings, kept until one of the files that it named changes.
import { existsSync, statSync } from 'node:fs'
import { mainAgentOf } from '../../ask.js'
import { choicesFile } from '../../project/changes.js'
import { rowsOff } from '../../project/index.js'
import { LOST } from '../../wording.js'
import { tellFailure } from '../failures.js'
import { locationOf } from '../location.js'

/** @import { ChatSettings } from '../../../schemas/protocol.js' */
/** @import { Agent, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/**
 * Never rejects. After a failure it gives the last answer, and asks no more under the same signal.
 * @typedef {(agent: Agent, more?: { tools?: string[], signal?: AbortSignal }) => Promise<ChatSettings | undefined>} SettingsOf
 */

/** @param {string} path */
function stampOf(path) {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return `${path} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`
  } catch (error) {
    return String(error)
  }
}

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @returns {SettingsOf}
 */
export function keepSettings(ctx, sidecar) {
  /** By the folder that a chat started in. @type {Map<string | undefined, { settings: ChatSettings, stamps: string, tools: Set<string> }>} */
  const answers = new Map()
  /** @type {WeakSet<AbortSignal>} */
  const failed = new WeakSet()

  return async (agent, { tools = [], signal } = {}) => {
    if (!existsSync(choicesFile())) return undefined
    const main = mainAgentOf(ctx, agent)
    const { cwd } = main.session.header
    const last = answers.get(cwd)
    // Taken before the request, so that a change during the request is noticed next time.
    const stamps = (last?.settings.files ?? []).map(stampOf).join()
    const isCurrent = last && last.stamps === stamps && tools.every((tool) => last.tools.has(tool))
    if (isCurrent || (signal && failed.has(signal))) return last?.settings
    const allTools = new Set([...(last?.tools ?? []), ...tools])
    try {
      const params = { location: locationOf(ctx, cwd), rowsOff: rowsOff(ctx), tools: [...allTools] }
      const settings = await sidecar.call('settings/chat', params, { signal, repeatable: true })
      answers.set(cwd, { settings, stamps, tools: allTools })
      return settings
    } catch (error) {
      if (signal) failed.add(signal)
      // An outage is told once, so a row that is sure to have lost something goes first.
      if (signal && !signal.aborted)
        void main.whenIdle().then(() => tellFailure(main, LOST.settings, error, 'settings'))
      return last?.settings
    }
  }
}
