// Carries the guards and their state for one chat, which is a session and its subagents, between calls to the sidecar.
import { continuationsBefore } from '../continuations.js'
import { messageOf, wordingOf } from '../errors.js'
import { printOnce } from '../notices.js'
import { runInSandbox } from '../sandbox.js'
import { LOST } from '../wording.js'
import { Overlaps } from './overlaps.js'
import { Queue, WAIT_MS, waitAtMost } from './waiting.js'

/** @import { GuardCallResult, GuardContext, GuardReport, VerifyOutcome, VerifyRun } from '../../schemas/protocol.js' */
/** @import { Agent, Context, ToolExecution, ToolResult, TurnStopping } from '../host.js' */
/** @import { KeptGuards } from './kept.js' */
/** @import { Injector } from '../inject/listeners.js' */

/** @typedef {{ agent: Agent, isGuarded: boolean, skippedTools?: string[], toolsWithArguments?: string[], messages: string[] }} Member */

/** Longer than a step's deadline, because a missed one puts a question to the user. */
const DECISION = { timeoutMs: 10_000, repeatable: true }
const SCAN = { timeoutMs: 120_000, repeatable: true }

export class Chat {
  #ctx
  #injector
  /** @type {Map<string, Member>} */
  #members = new Map()
  #kept
  #guards
  /** @type {string | undefined} */
  #state
  /** @type {number | undefined} */
  #snapshot
  /** @type {string[]} */
  #ruleHolders = []
  #overlaps = new Overlaps()
  #hasFollowedCall = false
  /** Requests that replace the guards or the state run one at a time. Scans have a queue of their own. */
  #decisions = new Queue()
  #scans = new Queue()

  /**
   * @param {Context} ctx
   * @param {Injector} injector
   * @param {Agent} main
   * @param {KeptGuards} kept
   */
  constructor(ctx, injector, main, kept) {
    this.#kept = kept
    this.#guards = kept.text
    this.#ctx = ctx
    this.#injector = injector
    this.main = main
  }

  /**
   * Until the sidecar has answered for a subagent, the main agent's guards hold for it.
   * @param {Agent} agent
   */
  isGuarded(agent) {
    return (this.#members.get(agent.id) ?? this.#members.get(this.main.id))?.isGuarded ?? Boolean(this.#kept.text)
  }

  /**
   * Without a guard, a request only tracks which files are written, so it gets the short default deadline.
   * @param {Agent} agent
   */
  #optionsFor(agent) {
    const { watch } = this.#injector.sessions.of(agent)
    return this.isGuarded(agent) || !watch || watch.hasGuards ? DECISION : { repeatable: true }
  }

  /** @param {Agent} agent */
  step(agent) {
    return this.#decisions.run(async () => {
      const params = { context: await this.#context(agent), ruleHolders: this.#ruleHolders }
      const { guards, kept, state, report, ...forAgent } = await this.#injector.sidecar.call(
        'guard/step',
        params,
        this.#optionsFor(agent),
      )
      this.#guards = guards ?? this.#guards
      this.#state = state
      Object.assign(this.#member(agent), forAgent)
      this.tell(agent, report)
      await this.#kept.save(kept)
    })
  }

  /**
   * @param {Agent} agent
   * @param {ToolExecution} execution
   * @returns {Promise<GuardCallResult | undefined>}
   */
  async judge(agent, { name, arguments: input, signal }) {
    // The injector learns of a session's first guard during a step, which is too late for that step's `step`.
    const hasFirstGuard = this.#injector.sessions.of(agent).watch?.hasGuards && !this.isGuarded(agent)
    if (hasFirstGuard || !this.#members.get(agent.id)?.skippedTools) await this.step(agent)
    const { skippedTools, toolsWithArguments } = this.#member(agent)
    if (skippedTools?.includes(name)) return undefined
    return this.#decisions.run(async () => {
      const params = {
        context: await this.#context(agent),
        tool: name,
        arguments: toolsWithArguments?.includes(name) ? input : {},
      }
      const verdict = await this.#injector.sidecar.call('guard/call', params, { ...this.#optionsFor(agent), signal })
      if (verdict.guards) {
        this.#guards = verdict.guards
        this.#member(agent).isGuarded = true
      }
      return verdict
    })
  }

  /**
   * @param {Agent} agent
   * @param {Record<string, unknown>} value a search's result
   * @returns {Promise<unknown>} it without the files that may not be read, or null if there are none
   */
  async filter(agent, value) {
    const answer = await this.#injector.sidecar.call(
      'guard/search',
      { context: await this.#context(agent), value },
      DECISION,
    )
    this.tell(agent, answer.report)
    return answer.value
  }

  /**
   * Runs a call between two scans.
   * @param {Agent} agent
   * @param {AbortSignal} signal
   * @param {string} ticket
   * @param {string | undefined} file the only one that it can change
   * @param {() => Promise<ToolResult>} run
   */
  async follow(agent, signal, ticket, file, run) {
    this.#hasFollowedCall = true
    const before = this.#scan(agent, file)
    const end = this.#overlaps.start(ticket)
    await waitAtMost(this.isGuarded(agent) ? WAIT_MS.guardedCall : WAIT_MS.step, signal, before)
    try {
      return await run()
    } finally {
      const after = this.#scan(agent, file)
      end()
      await waitAtMost(WAIT_MS.step, signal, after)
    }
  }

  /**
   * @param {TurnStopping} stop
   * @returns {Promise<string | null | undefined>} the message with which the turn must go on
   */
  async stop(stop) {
    const { agent, signal } = stop
    if (!this.#hasFollowedCall && !(this.#snapshot && this.isGuarded(agent))) return undefined
    if (this.#snapshot) await waitAtMost(WAIT_MS.stop, signal, this.#scan(agent, undefined))
    else
      await waitAtMost(
        WAIT_MS.stop,
        signal,
        this.#scans.run(async () => {}),
      )

    const ask = (/** @type {VerifyOutcome[] | undefined} */ outcomes) =>
      this.#decisions.run(async () => {
        const working = [...this.#members.values()].filter(
          (other) => other.agent !== agent && other.agent.status === 'running',
        )
        const workingAgents = working.map((other) => other.agent.id)
        const params = {
          context: await this.#context(agent),
          continuations: continuationsBefore(stop),
          workingAgents,
          outcomes,
        }
        const answer = await this.#injector.sidecar.call('guard/stop', params, DECISION)
        this.#state = answer.state
        this.tell(agent, { ...answer.report, message: null })
        return answer
      })
    let answer = await ask(undefined)
    if (answer.runs.length) {
      const outcomes = []
      for (const run of answer.runs) outcomes.push(await this.#verify(stop, run))
      signal.throwIfAborted()
      answer = await ask(outcomes)
    }
    if (answer.report.message) return answer.report.message
    if (agent === this.main) this.#hasFollowedCall = false
    else this.#members.delete(agent.id)
    return undefined
  }

  /**
   * @param {Agent} agent
   * @param {GuardReport} report
   */
  tell(agent, { message, rules, notices }) {
    if (message && !this.#member(agent).messages.includes(message)) this.#member(agent).messages.push(message)
    this.bringRules(agent, rules)
    for (const text of notices) {
      printOnce(text)
      this.#injector.notices.show(this.main, { kind: 'error', text })
    }
  }

  /**
   * The injector sends each rule's text with the next step, unless the model has it.
   * @param {Agent} agent
   * @param {string[]} rules
   */
  bringRules(agent, rules) {
    for (const rule of rules) this.#injector.sessions.of(agent).push({ type: 'ruleBroken', rule })
  }

  /** @param {Agent} agent */
  takeMessages(agent) {
    return this.#members.get(agent.id)?.messages.splice(0) ?? []
  }

  /**
   * @param {Agent} agent
   * @param {string | undefined} file
   * @returns {Promise<void>} never rejects
   */
  #scan(agent, file) {
    const { sidecar, sessions, notices } = this.#injector
    const { calls, otherCalls } = this.#overlaps.current()
    const scanOnce = async () => {
      const chat = { chat: this.main.id, calls }
      const params = { ...chat, guards: this.#guards, state: this.#state, since: this.#snapshot, file }
      const { snapshot, findings, ruleHolders } = await sidecar.call('guard/scan', params, SCAN)
      this.#snapshot = snapshot ?? undefined
      if (!findings && !calls.length) return ruleHolders
      await this.#decisions.run(async () => {
        const params = { ...chat, guards: this.#guards, state: this.#state, findings, otherCalls }
        const { state, changed, report } = await sidecar.call('guard/changed', params, DECISION)
        this.#state = state
        this.tell(agent, report)
        for (const { agent: id, paths, isUncertain } of changed) {
          sessions.of(this.#members.get(id)?.agent ?? this.main).push({ type: 'filesChanged', paths, isUncertain })
        }
      })
      return ruleHolders
    }
    const scan = async () => {
      const ruleHolders = await scanOnce()
      if (ruleHolders.every((folder) => this.#ruleHolders.includes(folder))) return
      // The scan found new rule folders. Load their guards, and scan again so that their files are in the snapshot.
      this.#ruleHolders = ruleHolders
      await this.step(agent)
      await scanOnce()
    }
    return this.#scans.run(scan).catch((error) => notices.fail(this.main, LOST.changeCheck, error))
  }

  /**
   * @param {TurnStopping} stop
   * @param {VerifyRun} run
   * @returns {Promise<VerifyOutcome>}
   */
  async #verify({ agent, signal }, { rule, written, command, cwd, timeoutMs }) {
    const running = runInSandbox(this.#ctx, agent, { command, cwd, timeoutMs, signal })
    const failed = (/** @type {unknown} */ error) => ({ error: messageOf(error), translation: wordingOf(error).zh })
    return { rule, written, ...(await running.catch(failed)) }
  }

  /** @param {Agent} agent */
  #member(agent) {
    const member = this.#members.get(agent.id) ?? { agent, isGuarded: this.isGuarded(agent), messages: [] }
    this.#members.set(agent.id, member)
    return member
  }

  /**
   * @param {Agent} agent
   * @returns {Promise<GuardContext>}
   */
  async #context(agent) {
    const { sessions } = this.#injector
    const currentFolder = this.#ctx.get('workingDirectory')?.get(agent.session)
    const session = { ...(await sessions.of(agent).facts()), currentFolder }
    return { config: sessions.config(), session, guards: this.#guards, state: this.#state }
  }
}
