// The servers that are rows of the profile. dsh runs them; we show and switch them.
import { Refusal } from '../../errors.js'
import { MISSING } from '../../wording.js'
import { statusInLog } from './client.js'
import { explanation } from './redaction.js'

/** @import { McpEndpoint, SecretText } from '../../../schemas/protocol.js' */
/** @import { Context, LoaderEntry } from '../../host.js' */
/** @import { Language, Connection as Sidecar } from '../../sidecar/connection.js' */
/** @import { ClientConfig } from './host.js' */
/** @import { ProfileServer, Status } from './types.js' */

const CLIENT = '@deepseek-ai/dsh-mcp-client'
const FIBER_ACTIVE = 2
const FIBER_FAILED = 3
const LOG_LEVEL_WARN = 2

/**
 * @param {LoaderEntry} entry
 * @returns {ClientConfig}
 */
const configOf = (entry) => entry.fiber?.config ?? entry.options.config ?? {}

/** @param {LoaderEntry} entry */
function nameOf(entry) {
  const { serverName } = configOf(entry)
  return typeof serverName === 'string' ? serverName : entry.id
}

/**
 * For when the sidecar has never been able to say which values are secret: all that could be.
 * @param {ClientConfig} config
 * @returns {SecretText[]}
 */
function possibleSecrets({ env, headers, url, args = [] }) {
  const values = Object.values({ ...env, ...headers }).map(String)
  const passwords = [url, ...args, ...values].flatMap((text) => /:([^:/]+)@/.exec(String(text))?.[1] ?? [])
  const texts = [...values.flatMap((value) => value.split(/\s+/)), ...passwords]
  return texts.filter(Boolean).map((text) => ({ text, name: 'secret' }))
}

export class ProfileServers {
  #ctx
  #sidecar
  /** @type {WeakMap<ClientConfig, SecretText[]>} */
  #secrets = new WeakMap()
  /** What each row's current run last logged. @type {WeakMap<object, Status>} */
  #logged = new WeakMap()

  /**
   * @param {Context} ctx
   * @param {Sidecar} sidecar
   */
  constructor(ctx, sidecar) {
    this.#ctx = ctx
    this.#sidecar = sidecar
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

  /** @returns {string[]} of the servers that are switched on */
  namespaces() {
    return this.#entries().flatMap((entry) => (entry.disabled ? [] : [nameOf(entry)]))
  }

  /**
   * @param {Language} language
   * @returns {Promise<ProfileServer[]>}
   */
  list(language) {
    const describe = async (/** @type {LoaderEntry} */ entry) => {
      const name = nameOf(entry)
      const enabled = !entry.disabled
      const tools = enabled ? this.#ctx.tools.schemas().filter((tool) => tool.name.startsWith(`mcp__${name}__`)) : []
      /** @type {ProfileServer['transport']} */
      const transport = configOf(entry).transport === 'stdio' ? 'stdio' : 'http'
      const status = enabled ? await this.#statusOf(entry, language) : undefined
      return { id: entry.id, name, transport, enabled, status, toolCount: tools.length }
    }
    return Promise.all(this.#entries().map(describe))
  }

  /**
   * @param {LoaderEntry} entry
   * @param {Language} language
   * @returns {Promise<Status>}
   */
  async #statusOf(entry, language) {
    const { fiber } = entry
    const logged = fiber && this.#logged.get(fiber)
    const error = logged?.error && (await this.#explain(entry, logged.error, language))
    if (fiber?.state === FIBER_FAILED) return { state: 'failed', error }
    if (logged) return { ...logged, error }
    return { state: fiber?.state === FIBER_ACTIVE ? 'connected' : 'connecting' }
  }

  /**
   * @param {LoaderEntry} entry
   * @param {string} error a line of dsh's log
   * @param {Language} language
   */
  async #explain(entry, error, language) {
    const secrets = await this.#secretsOf(entry)
    return (await explanation(this.#sidecar, { stage: 'connecting', error, secrets })(language)).text
  }

  /** @param {(namespace: string) => boolean} isCalled */
  async secrets(isCalled) {
    const called = this.#entries().filter((entry) => !entry.disabled && isCalled(nameOf(entry)))
    return (await Promise.all(called.map((entry) => this.#secretsOf(entry)))).flat()
  }

  /** @param {LoaderEntry} entry */
  async #secretsOf(entry) {
    const config = configOf(entry)
    const known = this.#secrets.get(config)
    if (known) return known
    try {
      const endpoint = /** @type {McpEndpoint} */ (config)
      const { secrets } = await this.#sidecar.call('mcp/secrets', { endpoint }, { repeatable: true })
      this.#secrets.set(config, secrets)
      return secrets
    } catch {
      return possibleSecrets(config)
    }
  }

  /**
   * @param {string} id
   * @returns {string}
   */
  namespaceOf(id) {
    const entry = this.#entries().find((candidate) => candidate.id === id)
    if (entry) return nameOf(entry)
    throw new Refusal('not-found', MISSING.profileServer(id))
  }

  /**
   * Flips the row's switch as dsh's Plugins page does.
   * @param {string} id
   * @param {boolean} enabled
   */
  async switch(id, enabled) {
    const name = this.namespaceOf(id)
    const outcome = await this.#ctx.get('pluginManager')?.setPluginEnabled(id, enabled)
    if (outcome?.application === 'applied') return
    // dsh's own message could quote the row's config.
    const why = outcome?.error?.code ?? outcome?.application ?? 'no plugin manager'
    throw new Refusal('not-switched', MISSING.switch(name, enabled, why))
  }
}
