// Gathers from dsh what a request must say about a session.
import { currentSettings } from '../settings.js'
import { ROW_ID, ledger, newestDeliveries } from './ledger.js'
import { Watch } from './watch.js'

/** @import { BlockFile, InjectConfig, SessionFacts, Situation } from '../../schemas/protocol.js' */
/** @import { Agent, Context, Services, Session } from '../host.js' */
/** @import { Connection } from '../sidecar/connection.js' */
/** @import { Ledger } from './ledger.js' */
/** @import { RowConfig } from '../settings.js' */

/** After the persona and dsh's own guidance. */
const SECTION_ORDER = 9500

export class Sessions {
  #ctx
  #config
  #sidecar
  #instructionNames
  /** @type {WeakMap<Session, Watch>} */
  #watches = new WeakMap()
  /** Kept, because each look-up of a service costs as much as the rest of our work on a step. @type {Partial<Services>} */
  #optional = {}
  /** @type {InjectConfig | undefined} */
  #settings

  /**
   * @param {Context} ctx
   * @param {RowConfig} config
   * @param {Connection} sidecar
   * @param {(agent: Agent) => string[]} instructionNames
   */
  constructor(ctx, config, sidecar, instructionNames) {
    this.#ctx = ctx
    this.#config = config
    this.#sidecar = sidecar
    this.#instructionNames = instructionNames
    ctx.sessionProjections.register(ledger)
    ctx.on('loader/volatile-update', () => void (this.#settings = undefined), { prepend: true })
    for (const name of /** @type {const} */ (['agentPresets', 'workspaceRegistry'])) {
      ctx.inject([name], (scoped) => {
        Object.assign(this.#optional, { [name]: scoped[name] })
        scoped.effect(() => () => void delete this.#optional[name])
      })
    }
    // Empty until an assembly fills it. Being there always, it is also the probe.
    ctx.systemPrompt.section({ name: ROW_ID, order: SECTION_ORDER, interpolate: false, text: '' })
  }

  /** @returns {InjectConfig} with its unknown keys, for the sidecar to warn of */
  config() {
    return (this.#settings ??= plain(this.#config))
  }

  /** @returns {boolean} false lets an unconfigured plugin go without a sidecar */
  isConfigured() {
    const { entries, projectRules } = this.config()
    return Boolean(entries?.length || projectRules)
  }

  /**
   * @param {Session} session
   * @returns {Watch}
   */
  watch(session) {
    const watch = this.#watches.get(session) ?? new Watch()
    this.#watches.set(session, watch)
    return watch
  }

  /**
   * @param {Session} session
   * @returns {Ledger}
   */
  ledger(session) {
    const watch = this.watch(session)
    if (watch.ledger?.nextSeq !== session.seq) {
      const state = /** @type {Ledger} */ (this.#ctx.sessionProjections.stateOf(session, ledger.key))
      watch.ledger = { state, nextSeq: session.seq }
    }
    return watch.ledger.state
  }

  /**
   * @param {Agent} agent
   * @returns {string | undefined} '' when the session is fixed without one
   */
  fixedBlock({ session }) {
    return this.watch(session).recoverBlock(session, this.ledger(session).isBlockOwed)
  }

  /**
   * @param {Agent} agent
   * @param {string | undefined} block undefined while it is not fixed
   * @param {AbortSignal} [signal]
   * @returns {Promise<Situation>}
   */
  async situation(agent, block, signal) {
    const watch = this.watch(agent.session)
    const state = this.ledger(agent.session)
    const files = block === undefined ? undefined : await this.#filesOf(block, watch, signal)
    const history = {
      block: files,
      deliveries: newestDeliveries(state),
      heard: watch.heard,
      position: agent.session.seq,
      compactedThrough: state.compactedThrough,
    }
    return { config: this.config(), session: await this.#facts(agent, watch), history, turn: state.turn }
  }

  /**
   * @param {string} block
   * @param {Watch} watch
   * @param {AbortSignal} [signal]
   * @returns {Promise<BlockFile[]>}
   */
  async #filesOf(block, watch, signal) {
    if (!block) return []
    if (watch.blockRead.block !== block) {
      const { files } = await this.#sidecar.call('inject/readBlock', { block }, { signal, repeatable: true })
      watch.blockRead = { block, files }
    }
    return watch.blockRead.files
  }

  /**
   * @param {Agent} agent
   * @param {Watch} watch
   * @returns {Promise<SessionFacts>}
   */
  async #facts(agent, watch) {
    const { id, cwd, origin } = agent.session.header
    const preset = this.#optional.agentPresets?.composedPreset(agent.ctx)
    // A blank session can still switch its preset. An assembly is too slow to repeat at every step.
    if (!watch.probe || watch.probe.preset !== preset) {
      const { sections } = await this.#ctx.systemPrompt.assemble({ scope: agent })
      watch.probe = { preset, sections: sections.map((section) => section.name) }
    }
    const workspaces = this.#optional.workspaceRegistry?.list()
    return {
      id,
      cwd,
      currentFolder: this.ledger(agent.session).currentFolder,
      workspaceId: workspaces?.find((workspace) => workspace.path === cwd)?.id,
      preset,
      model: watch.model ?? agent.options.model,
      subagent: origin === 'subagent',
      sections: watch.probe.sections,
      instructionNames: this.#instructionNames(agent),
    }
  }
}

/**
 * Without the five empty lists that dsh fills in for every entry, which would be half of each request.
 * @param {RowConfig} config
 * @returns {InjectConfig}
 */
function plain(config) {
  const values = currentSettings(config)
  return JSON.parse(JSON.stringify(values), (_, value) => (Array.isArray(value) && !value.length ? undefined : value))
}
