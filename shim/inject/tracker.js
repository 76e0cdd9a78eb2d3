// One live session. It stores the sidecar's state without reading it, and queues the events that are newer.
import { Refusal } from '../errors.js'
import { textOf } from '../messages.js'
import { INSTRUCTIONS } from './journal.js'
import { Texts } from './texts.js'

/** @import { InjectAdvanceParams, InjectAdvanceResult, InjectAsk, InjectConfig } from '../../schemas/protocol.js' */
/** @import { InjectEvent, Situation } from '../../schemas/protocol.js' */
/** @import { Agent, Message, PreStep } from '../host.js' */
/** @import { Sessions } from './sessions.js' */

/** @typedef {Pick<InjectAdvanceResult, 'progress' | 'history' | 'ticket'> & { config?: InjectConfig }} State */

const BLOCK_OPEN = '<pfi-system>\n'
const BLOCK_CLOSE = '</pfi-system>'
/** While the sidecar is down, only this many events are kept, apart from those of the lasting types. */
const MAX_QUEUED = 1000
const LASTING_TYPES = new Set(['message', 'instructions', 'removed', 'folder', 'systemBlock'])

export class Tracker {
  #sessions
  #agent
  /** @type {State} */
  #state = {}
  /** @type {InjectEvent[]} */
  #events
  /** What becomes true if the proposed step starts, which another plugin can still prevent. @type {(() => void) | undefined} */
  #onStart
  /** The system block that the state knows of. @type {string | undefined} */
  #knownBlock
  /** @type {string | undefined} */
  #fixedBlock
  /** The system prompt in the log lacks our block only because it could not be had in time. */
  isBlockOwed
  /** Whether a step has needed the sidecar, so that there may be something to withdraw. */
  isInUse
  /** The last request failed. Until the next step, tool calls do not wait for another try. */
  isDown = false
  /** Which tool calls the sidecar wants to hear of. @type {InjectAdvanceResult['watch']} */
  watch
  /** @type {string | undefined} */
  model
  texts = new Texts()

  /**
   * @param {Sessions} sessions
   * @param {Agent} agent
   */
  constructor(sessions, agent) {
    this.#sessions = sessions
    this.#agent = agent
    this.#events = [...sessions.journalOf(agent.session)]
    this.isInUse = this.#events.some(({ type }) => type === 'message')
    this.isBlockOwed = this.#events.some((event) => event.type === 'message' && event.notes?.missedBlock)
    const block = this.fixedBlock()
    if (block !== undefined) this.useBlock(block)
  }

  /** @param {InjectEvent} event */
  push(event) {
    this.#events.push(event)
  }

  async facts() {
    const hasStarted = this.#state.progress !== undefined && this.#fixedBlock !== undefined
    return {
      ...(await this.#sessions.factsOf(this.#agent, hasStarted)),
      model: this.model ?? this.#agent.options.model,
    }
  }

  /** @returns {Promise<Situation>} for reports, with every delivery that the log has */
  async situation() {
    const text = this.fixedBlock()
    const unlogged = this.#events.filter(({ type }) => type === 'filesChanged' || type === 'ruleBroken')
    const events = [...this.#sessions.journalOf(this.#agent.session), ...unlogged]
    if (text !== undefined) events.push({ type: 'systemBlock', text })
    const session = await this.facts()
    return { config: this.#sessions.config(), session, events: this.#trimmed(events), turn: 1, startsTurn: true }
  }

  /**
   * A session keeps the block of its first system prompt for good, or its lack of one.
   * @returns {string | undefined} '' for none, and undefined while the sidecar must be asked
   */
  fixedBlock() {
    if (this.#fixedBlock !== undefined) return this.#fixedBlock
    const prompts = this.#agent.session.deriveMessages().filter(({ role }) => role === 'system')
    const block = prompts.map(({ content }) => cutBlock(textOf(content))).findLast(Boolean)
    if (block || (prompts.length && !this.isBlockOwed)) this.#fixedBlock = block ?? ''
    return this.#fixedBlock
  }

  /** @param {string} text the block in the prompt of the coming step */
  useBlock(text) {
    if (text !== this.#knownBlock) this.push({ type: 'systemBlock', text })
    this.#knownBlock = text
    this.isInUse ||= Boolean(text)
  }

  /** @param {AbortSignal} [signal] */
  async askBlock(signal) {
    this.isBlockOwed = true
    const { answer, commit } = await this.#ask({ system: {} }, this.#events.slice(), signal)
    commit()
    this.isBlockOwed = Boolean(answer.block)
    return (this.#knownBlock = answer.block ?? '')
  }

  /**
   * @param {PreStep} proposed
   * @param {Message[]} entering
   */
  async askStep({ turn, step: number, signal }, entering) {
    /** @param {string} kind */
    const from = (kind) => entering.filter(({ source }) => source.kind === kind)
    const prompts = from('user').map(({ content }) => textOf(content))
    const instructions = from(INSTRUCTIONS).flatMap(({ source }) => Object(source).changes ?? [])
    this.isInUse = true
    // If there is no answer, the prompts wait for the next step that gets one.
    this.#onStart = () => prompts.forEach((text) => this.push({ type: 'prompt', text }))
    const step = {
      turn,
      prompts,
      instructions,
      knownTexts: number === 1 ? this.texts.digests() : [],
      position: this.#agent.session.seq,
    }
    const { answer, commit } = await this.#ask({ step }, this.#events.slice(), signal)
    this.#onStart = commit
    return answer
  }

  /** @returns {Promise<boolean>} whether any rule guards calls, or waits for one */
  async needsGate() {
    // Unknown if this row was started, or got its first entry, during the step.
    this.watch ??= (await this.#ask({ watch: {} }, this.#lastingEvents())).answer.watch
    return Boolean(this.watch?.hasGuards || this.watch?.followsWrites)
  }

  /**
   * @template T
   * @param {string} tool
   * @param {(state?: InjectAdvanceParams) => Promise<T>} send gets the state if such a call may have to wait for a rule
   */
  withHold(tool, send) {
    return this.watch?.checkedTools.includes(tool) ? this.#send(this.#lastingEvents(), send) : this.#noteOutage(send())
  }

  #lastingEvents() {
    return this.#events.filter(({ type }) => LASTING_TYPES.has(type) || type === 'turn')
  }

  stepStarted() {
    this.#onStart?.()
    this.#onStart = undefined
    const excess = this.#events.length - MAX_QUEUED
    if (excess > 0) this.#events = this.#events.filter(({ type }, at) => at >= excess || LASTING_TYPES.has(type))
  }

  /**
   * @param {InjectAsk} ask
   * @param {InjectEvent[]} events
   * @param {AbortSignal} [signal]
   */
  async #ask(ask, events, signal) {
    const [before, config] = [this.#state, this.#sessions.config()]
    const { sidecar } = this.#sessions
    const answer = await this.#send(events, (state) =>
      sidecar.call('inject/advance', { ...state, ask }, { signal, repeatable: true }),
    )
    const { progress, ticket, history = before.history, watch = this.watch } = answer
    const commit = () => {
      if (this.#state !== before) return
      this.#state = { progress, ticket, history, config }
      this.watch = watch
      this.#events.splice(0, events.length)
    }
    return { answer, commit }
  }

  /**
   * @template T
   * @param {InjectEvent[]} events
   * @param {(state: InjectAdvanceParams) => Promise<T>} send
   */
  async #send(events, send) {
    const [{ progress, ticket, history, config: known }, config] = [this.#state, this.#sessions.config()]
    const request = { progress: progress ?? {}, session: await this.facts(), events: this.#trimmed(events) }
    const sendWhole = () => send({ ...request, config, history })
    const sent = ticket && known === config ? send({ ...request, ticket }) : sendWhole()
    const isStale = (/** @type {unknown} */ error) => error instanceof Refusal && error.code === 'stale'
    return this.#noteOutage(sent.catch((error) => (isStale(error) ? sendWhole() : Promise.reject(error))))
  }

  /**
   * @template T
   * @param {Promise<T>} sent
   */
  #noteOutage(sent) {
    sent.then(
      () => (this.isDown = false),
      () => (this.isDown = true),
    )
    return sent
  }

  /**
   * Leaves out the calls and arguments that the sidecar does not want, such as those of MCP tools.
   * @param {InjectEvent[]} events
   */
  #trimmed(events) {
    return events.flatMap(
      /** @returns {InjectEvent[]} */ (event) => {
        if (event.type !== 'call') return [event]
        const { tool = '', arguments: given } = event.call
        const input = Object(typeof given === 'string' ? JSON.parse(given || '{}') : given)
        const keys = this.watch ? this.watch.arguments[tool] : Object.keys(input)
        const wanted = Object.fromEntries(keys?.map((key) => [key, input[key]]) ?? [])
        return keys ? [{ ...event, call: { ...event.call, arguments: wanted } }] : []
      },
    )
  }
}

/** @param {string} prompt */
function cutBlock(prompt) {
  const start = prompt.lastIndexOf(BLOCK_OPEN)
  const end = prompt.indexOf(BLOCK_CLOSE, start)
  return start === -1 || end === -1 ? undefined : prompt.slice(start, end + BLOCK_CLOSE.length)
}
