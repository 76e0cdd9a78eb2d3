// Carries the guards and the gate's state of one chat, which is a session with its subagents, between requests.
import fs from 'node:fs'
import path from 'node:path'
import { writeFileAtomic } from '@deepseek-ai/dsh-atomic-write'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'
import { askUser, mainAgentOf } from '../ask.js'
import { messageOf, wordingOf } from '../errors.js'
import { userMessage } from '../messages.js'
import { printOnce } from '../notices.js'
import { runInSandbox } from '../sandbox.js'
import { Queue } from '../waiting.js'
import { record, rowsOf } from './rows.js'

/** @import { ChangeQuestion, ChatUpdate, GuardContext, GuardReport } from '../../schemas/protocol.js' */
/** @import { Methods, VerifyOutcome, VerifyRun } from '../../schemas/protocol.js' */
/** @import { Agent, Context } from '../host.js' */
/** @import { Injector } from '../inject/listeners.js' */

/** @typedef {'before' | 'release' | 'start' | 'after' | 'filter' | 'answer' | 'stop' | 'command'} Step */

/** The sidecar ends its own wait for a scan well before this. */
const SCAN_DEADLINE_MS = 60_000
const GOOD_NEWS = new Set(['allowed', 'continued', 'mended', 'verified'])
export const SOURCE = { kind: 'prompt-file-injector-guard' }

export class Chat {
  #ctx
  #injector
  #file
  #queue = new Queue()
  /** @type {Pick<GuardContext, 'guards' | 'state' | 'stored'>} */
  #carried
  /** For each agent's next step. @type {WeakMap<Agent, Set<string>>} */
  #messages = new WeakMap()
  isGuarded
  isSettled

  /**
   * @param {Context} ctx
   * @param {Injector} injector
   * @param {Agent} main
   */
  constructor(ctx, injector, main) {
    this.#ctx = ctx
    this.#injector = injector
    this.main = main
    this.#file = path.join(dshHomePath('kept-guards'), `${encodeURIComponent(main.id)}.json`)
    this.#carried = { stored: fs.existsSync(this.#file) ? readOrSpoil(this.#file) : '' }
    this.isGuarded = Boolean(this.#carried.stored)
    this.isSettled = !this.isGuarded
  }

  /**
   * Requests run one at a time, because each replaces the state. None is abandoned, so that no change is lost.
   * @template {Step} Name
   * @param {Agent} agent
   * @param {`gate/${Name}`} method
   * @param {Omit<Methods[`gate/${Name}`]['params'], 'guards'>} params
   * @param {{ timeoutMs?: number }} [options]
   * @returns {Promise<Methods[`gate/${Name}`]['result']>}
   */
  send(agent, method, params, options = { timeoutMs: SCAN_DEADLINE_MS }) {
    return this.#queue.run(async () => {
      const whole = /** @type {never} */ ({ ...params, guards: await this.#context(agent) })
      const answer = await this.#injector.sidecar.call(method, whole, { ...options, repeatable: true })
      if (answer.chat) await this.#apply(agent, answer.chat)
      return answer
    })
  }

  /**
   * Puts the question, and any that follows from its answer.
   * @param {Agent} agent
   * @param {ChangeQuestion | null | undefined} question
   * @param {AbortSignal} signal
   */
  async settle(agent, question, signal) {
    while (question) {
      const { answer, reply } = await askUser(this.#ctx, agent, signal, question)
      const params = { topic: question.topic, answer: answer === 'yes' || answer === 'no' ? answer : 'none', reply }
      question = (await this.send(agent, 'gate/answer', /** @type {never} */ (params))).question
    }
  }

  /**
   * @param {Agent} agent
   * @param {VerifyRun[]} runs
   * @param {AbortSignal} signal
   * @returns {Promise<VerifyOutcome[]>}
   */
  async verify(agent, runs, signal) {
    const failed = (/** @type {unknown} */ error) => ({ error: messageOf(error), translation: wordingOf(error).zh })
    const outcomes = []
    for (const run of runs) {
      const ending = await runInSandbox(this.#ctx, agent, { ...run, signal }).catch(failed)
      outcomes.push({ rule: run.rule, written: run.written, cwd: run.cwd, ...ending })
    }
    signal.throwIfAborted()
    return outcomes
  }

  /**
   * @param {Agent} agent
   * @param {GuardReport} report
   */
  tell(agent, { message, rules, notices }) {
    if (message) this.#messages.set(agent, (this.#messages.get(agent) ?? new Set()).add(message))
    // The injector sends each rule's text with the next step, unless the model has it.
    for (const rule of rules) this.#injector.sessions.of(agent).push({ type: 'ruleBroken', rule })
    for (const notice of notices) {
      if (!GOOD_NEWS.has(notice.kind)) printOnce(notice.text)
      record(this.main, 'notice', { ...notice, isOfSubagent: agent !== this.main })
      this.#injector.notices.tellClient(this.main, notice.text)
    }
  }

  /** `/rule INPUT`, typed or from a refusal's button. @type {(input: string, refusalId?: string) => Promise<string>} */
  command = async (input, refusalId) => {
    const { text, leave } = await this.send(this.main, 'gate/command', { input, refusalId, rows: rowsOf(this.main) })
    for (const id of leave?.refusals ?? [])
      record(this.main, 'leave', { id, names: leave?.names, isAlways: leave?.isAlways })
    if (leave) this.main.steer(userMessage(leave.prompt, SOURCE))
    return text
  }

  /** @param {Agent} agent */
  takeMessages(agent) {
    const messages = [...(this.#messages.get(agent) ?? [])]
    this.#messages.delete(agent)
    return messages
  }

  /**
   * @param {Agent} agent
   * @param {ChatUpdate} update
   */
  async #apply(agent, { guards, state, stored, isGuarded, isSettled, changed, report }) {
    const hasChanged = stored !== this.#carried.stored
    this.#carried = { guards: guards ?? this.#carried.guards, state, stored }
    Object.assign(this, { isGuarded, isSettled })
    this.tell(agent, report)
    for (const { agent: id, ...files } of changed) {
      this.#injector.sessions.of(this.#ctx.get('agents')?.get(id) ?? this.main).push({ type: 'filesChanged', ...files })
    }
    if (!hasChanged) return
    // Both try again while another program has the file open, which Windows does not put up with.
    const saving = stored
      ? writeFileAtomic(this.#file, stored, { mode: 0o600 })
      : fs.promises.rm(this.#file, { force: true, recursive: true, maxRetries: 3 })
    await saving.catch((error) => this.#injector.notices.fail(this.main, '', error))
  }

  /**
   * @param {Agent} agent
   * @returns {Promise<GuardContext>}
   */
  async #context(agent) {
    const [ctx, { sessions }] = [this.#ctx, this.#injector]
    const { cwd, workspaceId } = await sessions.of(this.main).facts()
    const currentFolder = ctx.get('workingDirectory')?.get(agent.session) ?? agent.session.header.cwd
    const members = (ctx.get('agents')?.list() ?? [agent]).filter((one) => mainAgentOf(ctx, one) === this.main)
    return {
      ...this.#carried,
      stored: this.#carried.state ? undefined : this.#carried.stored,
      config: sessions.config(),
      session: { ...(await sessions.of(agent).facts()), cwd, workspaceId, currentFolder },
      chat: this.main.id,
      followsWrites: sessions.of(agent).watch?.followsWrites,
      hasJobs: members.some(({ id }) =>
        ctx
          .get('jobs')
          ?.list(id)
          .some(({ status }) => status === 'running'),
      ),
      workingAgents: members.filter((one) => one !== agent && one.status === 'running').map(({ id }) => id),
    }
  }
}

/**
 * @param {string} file
 * @returns {string} for an unreadable file, a text that the sidecar refuses, so that the user is asked
 */
function readOrSpoil(file) {
  try {
    return fs.readFileSync(file, 'utf8')
  } catch (error) {
    return String(error)
  }
}
