// The row's config, what dsh's services say about a session, and a tracker for each live session.
import { frontEndOf } from '../front-ends.js'
import { currentSettings } from '../settings.js'
import { ROW_ID, journal } from './journal.js'
import { Tracker } from './tracker.js'

/** @import { InjectConfig, InjectEvent, SessionFacts } from '../../schemas/protocol.js' */
/** @import { Agent, Context, Services, Session } from '../host.js' */
/** @import { Connection } from '../sidecar/connection.js' */
/** @import { Journal } from './host.js' */
/** @import { RowConfig } from '../settings.js' */

/** @typedef {Pick<SessionFacts, 'withoutPages' | 'instructionNames'>} PluginFacts */

/** After the persona and dsh's own guidance. */
const SECTION_ORDER = 9500

export class Sessions {
  #ctx
  #row
  #instructionNames
  /** @type {InjectConfig | undefined} */
  #config
  /** Kept here, because looking a service up is slow. @type {Partial<Services>} */
  #optional = {}
  /** @type {WeakMap<Agent, { preset: string | undefined, sections: string[] }>} */
  #prompts = new WeakMap()
  /** What dsh's running plugins mean for each agent. @type {WeakMap<Agent, PluginFacts>} */
  #pluginFacts = new WeakMap()
  /** @type {WeakMap<Session, Tracker>} */
  trackers = new WeakMap()

  /**
   * @param {Context} ctx
   * @param {RowConfig} row
   * @param {Connection} sidecar
   * @param {(agent: Agent) => string[]} instructionNames
   * @param {() => boolean} [hasChoices] whether the user has chosen to use any project's setup
   */
  constructor(ctx, row, sidecar, instructionNames, hasChoices = () => false) {
    this.#ctx = ctx
    this.#row = row
    this.sidecar = sidecar
    this.#instructionNames = instructionNames
    this.hasChoices = hasChoices
    ctx.sessionProjections.register(journal)
    ctx.on('loader/volatile-update', () => void (this.#config = undefined), { prepend: true })
    ctx.on('internal/status', () => void (this.#pluginFacts = new WeakMap()), { global: true })
    for (const name of /** @type {const} */ (['agentPresets', 'workspaceRegistry'])) {
      ctx.inject([name], (scoped) => {
        Object.assign(this.#optional, { [name]: scoped[name] })
        scoped.effect(() => () => void delete this.#optional[name])
      })
    }
    // A listener fills in the text. If an assembled prompt lacks this section, a preset has replaced the whole prompt.
    ctx.systemPrompt.section({ name: ROW_ID, order: SECTION_ORDER, interpolate: false, text: '' })
  }

  /** @returns {InjectConfig} the same object until the settings change */
  config() {
    return (this.#config ??= /** @type {InjectConfig} */ (currentSettings(this.#row)))
  }

  /** @returns {boolean} while it is false, the row needs no sidecar */
  isConfigured() {
    const { entries, projectRules } = this.config()
    return Boolean(entries?.length || projectRules) || this.hasChoices()
  }

  /** @param {Agent} agent */
  of(agent) {
    const tracker = this.trackers.get(agent.session) ?? new Tracker(this, agent)
    this.trackers.set(agent.session, tracker)
    return tracker
  }

  /**
   * @param {Session} session
   * @returns {InjectEvent[]} all that its log says about us
   */
  journalOf(session) {
    return /** @type {Journal} */ (this.#ctx.sessionProjections.stateOf(session, journal.key)).events
  }

  /**
   * @param {Agent} agent
   * @param {boolean} hasStarted only a blank session can switch its preset
   * @returns {Promise<SessionFacts>}
   */
  async factsOf(agent, hasStarted) {
    const { id, cwd, origin } = agent.session.header
    let prompt = this.#prompts.get(agent)
    const preset = prompt && hasStarted ? prompt.preset : this.#optional.agentPresets?.composedPreset(agent.ctx)
    // Assembling a prompt is too slow for every step, so it is repeated only for a new preset.
    if (!prompt || prompt.preset !== preset) {
      const { sections } = await this.#ctx.systemPrompt.assemble({ scope: agent })
      prompt = { preset, sections: sections.some(({ name }) => name === ROW_ID) ? [ROW_ID] : [] }
      this.#prompts.set(agent, prompt)
      this.#pluginFacts.delete(agent)
    }
    // Going through all plugins is slow too, so it is repeated only after one has started or stopped.
    let plugins = this.#pluginFacts.get(agent)
    if (!plugins) {
      plugins = { withoutPages: Boolean(frontEndOf(this.#ctx)), instructionNames: this.#instructionNames(agent) }
      this.#pluginFacts.set(agent, plugins)
    }
    const workspaceId = this.#optional.workspaceRegistry?.list().find((workspace) => workspace.path === cwd)?.id
    return { id, cwd, workspaceId, subagent: origin === 'subagent', ...prompt, ...plugins }
  }
}
