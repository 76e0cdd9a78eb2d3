// The servers that are rows of the profile. dsh runs them; we show and switch them.
import { Refusal } from '../../errors.js'
import { redactor, statusInLog } from './report.js'

/** @import { Context, LoaderEntry } from '../../host.js' */
/** @import { ClientConfig } from './host.js' */
/** @import { ProfileServer, Status } from './page.js' */

const CLIENT = '@deepseek-ai/dsh-mcp-client'
const FIBER_ACTIVE = 2
const FIBER_FAILED = 3
const LOG_LEVEL_WARN = 2

/**
 * @param {LoaderEntry} entry
 * @returns {ClientConfig}
 */
const configOf = (entry) => entry.fiber?.config ?? entry.options.config ?? {}

export class ProfileServers {
  #ctx
  /** What each row's current run last logged. @type {WeakMap<object, Status>} */
  #logged = new WeakMap()

  /** @param {Context} ctx */
  constructor(ctx) {
    this.#ctx = ctx
    ctx.logger.exporter({
      levels: { default: LOG_LEVEL_WARN },
      export: ({ args: [line] }) => {
        const change = typeof line === 'string' ? statusInLog(line) : undefined
        const entry =
          change && this.#entries().find((row) => !row.disabled && configOf(row).serverName === change.namespace)
        if (entry?.fiber && change) this.#logged.set(entry.fiber, change.status)
      },
    })
  }

  #entries() {
    return [...(this.#ctx.get('loader')?.entries() ?? [])].filter((entry) => entry.options.name === CLIENT)
  }

  /** @returns {ProfileServer[]} */
  list() {
    const tools = this.#ctx.tools.schemas()
    return this.#entries().map((entry) => {
      const { serverName, transport } = configOf(entry)
      const name = typeof serverName === 'string' ? serverName : entry.id
      const enabled = !entry.disabled
      return {
        id: entry.id,
        name,
        transport: transport === 'stdio' ? 'stdio' : 'http',
        enabled,
        status: enabled ? this.#statusOf(entry) : undefined,
        toolCount: enabled ? tools.filter((tool) => tool.name.startsWith(`mcp__${name}__`)).length : 0,
      }
    })
  }

  /**
   * @param {LoaderEntry} entry
   * @returns {Status}
   */
  #statusOf(entry) {
    const { fiber } = entry
    const logged = fiber && this.#logged.get(fiber)
    const error = logged?.error && redactor(configOf(entry))(logged.error)
    if (fiber?.state === FIBER_FAILED) return { state: 'failed', error }
    if (logged) return { ...logged, error }
    return { state: fiber?.state === FIBER_ACTIVE ? 'connected' : 'connecting' }
  }

  /**
   * @param {string} id
   * @returns {ProfileServer}
   */
  find(id) {
    const server = this.list().find((candidate) => candidate.id === id)
    if (!server) throw new Refusal('not-found', `The profile has no MCP server ${id}.`)
    return server
  }

  /**
   * Flips the row's switch as dsh's Plugins page does.
   * @param {ProfileServer} server
   * @param {boolean} enabled
   */
  async switch({ id, name }, enabled) {
    const outcome = await this.#ctx.get('pluginManager')?.setPluginEnabled(id, enabled)
    if (outcome?.application === 'applied') return
    // dsh's own words could quote the row's config.
    const why = outcome?.error?.code ?? outcome?.application ?? 'no plugin manager'
    throw new Refusal('not-switched', `dsh did not switch ${name} ${enabled ? 'on' : 'off'} (${why}).`)
  }
}
