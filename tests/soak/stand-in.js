// The least of dsh that the injector's row needs. It is quick, and its memory is the shim's, not that of dsh's logs.
import { journal } from '../../shim/inject/journal.js'
import { listen } from '../../shim/inject/listeners.js'
import { Sessions } from '../../shim/inject/sessions.js'
import { importShim } from '../support/outside-dsh.js'

const { guardCalls } = await importShim('gate/rules.js')
const APPEND = { surfaceOp: 'append' }
const message = (role, text, kind) => ({ role, content: [{ type: 'text', text }], source: { kind } })

/**
 * Mounts the row's listeners, as a start of dsh does. Gives a maker of agents, which resumes `log` if there is one.
 * Before each event, `restartsNow` says whether the row is first started anew, with nothing left but the log.
 */
export function mountInjector(sidecar, config, restartsNow = () => false) {
  let listeners = startRow(sidecar, config)
  const emit = (event, ...args) => {
    if (restartsNow()) listeners = startRow(sidecar, config)
    return listeners[event].map((listener) => listener(...args)).at(-1)
  }
  return (id, cwd, log) => new StandInAgent(emit, id, cwd, log)
}

function startRow(sidecar, config) {
  const listeners = {}
  const ctx = {
    on: (event, listener) => (listeners[event] ??= []).push(listener),
    get() {},
    inject() {},
    effect: (start) => start(),
    root: { inject: ([service], start) => void (service === 'tools' && start(ctx)) },
    registry: new Map(),
    sessionProjections: { register() {}, stateOf: (session) => session.state },
    systemPrompt: { section() {}, assemble: async () => ({ sections: [{ name: 'prompt-file-injector' }] }) },
  }
  const notices = { fail: (agent) => agent.failures++, show() {} }
  const sessions = new Sessions(ctx, config, sidecar, () => [])
  listen(ctx, { sessions, sidecar, notices }, async () => {}, guardCalls(ctx, { sessions, sidecar }))
  return listeners
}

class StandInAgent {
  options = {}
  /** How often the user would have been told of a failure. */
  failures = 0
  /** Every event, if the agent was given a log to start from. */
  log
  #signal = new AbortController().signal
  #emit
  #turn = 0
  #step = 0
  #system = []
  /** The numbers of the events that a compaction can take. */
  #visible = []

  constructor(emit, id, cwd, log) {
    this.id = id
    this.#emit = emit
    this.session = { header: { id, cwd }, seq: 0, state: journal.init(), deriveMessages: () => this.#system }
    this.log = log
    for (const event of log ?? []) this.#fold(JSON.parse(JSON.stringify(event)))
  }

  #fold(event) {
    this.session.seq++
    this.session.state = journal.apply(this.session.state, event)
    if (event.type === 'turn/start') this.#turn = event.data.turn
    if (event.type === 'system/message') this.#system = [event.data.message]
    else if (event.surfaceOp === 'append') this.#visible.push(event.seq)
    else if (event.surfaceOp) this.#visible.splice(0, event.sourceEventSeqs.length, event.seq)
  }

  #append(type, data, more) {
    const event = { type, seq: this.session.seq, data, ...more }
    this.log?.push(event)
    this.#fold(event)
    this.#emit('session/event', this.session, event)
  }

  /** A turn's first step. Gives the texts that the injector added. */
  turn(prompt = 'Go on.', options = {}) {
    this.#append('turn/start', { turn: this.#turn + 1 })
    this.#step = 0
    return this.step([message('user', prompt, 'user')], options)
  }

  /** With `isRejected`, another plugin stops the step after the injector has answered. */
  async step(entering = [], { isRejected = false } = {}) {
    const draft = { sections: [{ name: 'prompt-file-injector', text: '' }], variables: {} }
    const { sections } = await this.#emit(
      'system-prompt/assemble',
      draft,
      { agent: this, signal: this.#signal },
      async () => draft,
    )
    const place = { turn: this.#turn, step: ++this.#step }
    const proposed = { agent: this, messages: entering, ...place, signal: this.#signal }
    const { messages } = await this.#emit('agent/pre-step', proposed, async () => ({
      kind: 'enter',
      messages: entering,
    }))
    if (isRejected) return []
    this.#append('step/start', place)
    const system = message('system', `Prompt. ${sections[0].text}`)
    if (system.content[0].text !== this.#system[0]?.content[0].text)
      this.#append('system/message', { message: system }, APPEND)
    for (const entered of messages) this.#append('user/message', entered, APPEND)
    this.#append('assistant/message', { message: message('assistant', 'On it.') }, APPEND)
    return messages.slice(0, messages.length - entering.length).map(({ content }) => content[0].text)
  }

  /** Runs nothing. Gives whether the injector held the call. */
  async call(name, input) {
    const callId = `call ${this.session.seq}`
    const execution = { agent: this, callId, name, arguments: input, signal: this.#signal }
    this.#append('tool/call', { callId, name, arguments: JSON.stringify(input) })
    const { kind, info } = await this.#emit('tools/pre-execute', execution, async () => ({ kind: 'allow' }))
    const isError = kind === 'deny'
    this.#emit('tools/result', execution, { isError, error: { info } })
    this.#append('tool/result', { message: { toolCallId: callId, isError }, error: info }, APPEND)
    return isError
  }

  moveTo(cwd) {
    this.#append('working-directory/change', { cwd })
  }

  /** Takes this share of the history from the model, oldest first. */
  compact(share = 1) {
    const taken = this.#visible.slice(0, Math.ceil(this.#visible.length * share))
    if (!taken.length) return
    const surfaceOp = { op: 'replace', startSeq: taken[0], endSeq: taken.at(-1) }
    this.#append('user/message', message('user', 'Summary.', 'compact-checkpoint'), {
      surfaceOp,
      sourceEventSeqs: taken,
    })
  }
}
