// Carries a commit session's calls to the sidecar, and its reviews to the user.
import { sessionEnvironment } from '../envs/session.js'
import { messageOf, wordingOf } from '../errors.js'
import { userMessage } from '../messages.js'
import { LOST } from '../wording.js'
import { QUESTION_ID } from './names.js'
import { GIT_DEADLINE_MS } from './start.js'

/** @import { CommitAnswer, CommitConfig, CommitEnvironment, CommitReview } from '../../schemas/protocol.js' */
/** @import { CommitSession, CommitToolResult } from '../../schemas/protocol.js' */
/** @import { Agent, Context } from '../host.js' */
/** @import { Bilingual } from '../language.js' */
/** @import { Notices } from '../notices.js' */
/** @import { Connection, Language } from '../sidecar/connection.js' */

export class Plans {
  #ctx
  #sidecar
  #config
  #notices
  /** Takes back the review that is on screen, by session. @type {Map<string, AbortController>} */
  #questions = new Map()
  /** Sessions with a review or a run that the user started from a card. @type {Set<string>} */
  #resumed = new Set()
  /** Why the last of those failed. A row in the chat would stay after a later success. @type {Map<string, Bilingual>} */
  #failures = new Map()
  #unloaded = new AbortController()

  /**
   * @param {Context} ctx
   * @param {Connection} sidecar
   * @param {() => CommitConfig} config
   * @param {Notices} notices
   */
  constructor(ctx, sidecar, config, notices) {
    this.#ctx = ctx
    this.#sidecar = sidecar
    this.#config = config
    this.#notices = notices
    ctx.effect(() => () => this.#unloaded.abort())
  }

  /**
   * @param {Agent} agent
   * @returns {CommitSession}
   */
  target(agent) {
    return { session: agent.id, cwd: agent.session.header.cwd ?? '', config: this.#config() }
  }

  /**
   * Whether a turn, a review or a run may still change the session's plan.
   * @param {string} sessionId
   */
  isActive(sessionId) {
    return this.#resumed.has(sessionId) || this.#ctx.get('agents')?.get(sessionId)?.status === 'running'
  }

  /**
   * @param {string} sessionId
   * @param {Language} language
   */
  failureOf(sessionId, language) {
    return this.#failures.get(sessionId)?.[language]
  }

  /**
   * @param {Agent} agent
   * @param {string} name
   * @param {Record<string, unknown>} args
   * @param {AbortSignal} signal
   * @returns {Promise<CommitToolResult>}
   */
  async callTool(agent, name, args, signal) {
    this.#failures.delete(agent.id)
    const params = { ...this.target(agent), name, arguments: args, environment: await this.#environment(agent) }
    // No deadline: the user's hooks may take any time, and Stop ends the wait.
    const result = await this.#sidecar.call('commit/tool', params, { timeoutMs: Infinity, signal })
    return result.review ? this.#review(agent, result.review, signal) : result
  }

  /**
   * @param {Agent} agent
   * @param {number | undefined} revision
   * @param {Language} language
   */
  async decline(agent, revision, language) {
    const options = { timeoutMs: GIT_DEADLINE_MS, language }
    await this.#sidecar.call('commit/decline', { ...this.target(agent), revision }, options)
    this.#failures.delete(agent.id)
    this.#questions.get(agent.id)?.abort()
  }

  /**
   * @param {Agent} agent
   * @param {{ revision: number, commit: number, message: string }} edit
   * @param {Language} language
   */
  async reword(agent, edit, language) {
    const options = { timeoutMs: GIT_DEADLINE_MS, language }
    await this.#sidecar.call('commit/reword', { ...this.target(agent), ...edit }, options)
    this.#questions.get(agent.id)?.abort()
    // The new revision is saved, so this is no failure of the edit.
    await this.resume(agent, language).catch((error) => this.#failures.set(agent.id, wordingOf(error)))
  }

  /**
   * Opens a review outside a turn, and returns without waiting for the answer. An approval starts the run.
   * @param {Agent} agent
   * @param {Language} language
   */
  async resume(agent, language) {
    if (this.isActive(agent.id)) return
    this.#resumed.add(agent.id)
    this.#failures.delete(agent.id)
    let finished = Promise.resolve()
    try {
      const params = { ...this.target(agent), environment: await this.#environment(agent) }
      const next = await this.#sidecar.call('commit/resume', params, { timeoutMs: GIT_DEADLINE_MS, language })
      if ('prompt' in next) agent.followup(userMessage(next.prompt, { kind: 'user' }))
      else finished = this.#reviewAndRun(agent, next.review, language)
    } finally {
      void finished.finally(() => this.#resumed.delete(agent.id))
    }
  }

  /**
   * @param {Agent} agent
   * @param {CommitReview} review
   * @param {Language} language
   */
  async #reviewAndRun(agent, review, language) {
    const { signal } = this.#unloaded
    try {
      const { approved, revision } = await this.#review(agent, review, signal)
      const params = { ...this.target(agent), revision }
      if (approved) await this.#sidecar.call('commit/run', params, { timeoutMs: Infinity, signal, language })
    } catch (error) {
      if (!signal.aborted) this.#failures.set(agent.id, wordingOf(error))
    }
  }

  /**
   * Asks until there is a decision: after the user edits a message, the sidecar answers with the next review.
   * @param {Agent} agent
   * @param {CommitReview} review
   * @param {AbortSignal} signal
   * @returns {Promise<CommitToolResult>}
   */
  async #review(agent, review, signal) {
    const answer = await this.#ask(agent, review, signal)
    const params = { ...this.target(agent), revision: review.revision, digest: review.digest, answer }
    const result = await this.#sidecar.call('commit/answer', params, { timeoutMs: GIT_DEADLINE_MS, signal })
    return result.review ? this.#review(agent, result.review, signal) : result
  }

  /**
   * Uses dsh's user questions, because under full access its `approval` service answers without asking.
   * @param {Agent} agent
   * @param {CommitReview} review
   * @param {AbortSignal} signal
   * @returns {Promise<CommitAnswer>}
   */
  async #ask(agent, { header, question, detail, approve, decline }, signal) {
    const options = [{ label: approve }, { label: decline }]
    const withdrawal = new AbortController()
    this.#questions.set(agent.id, withdrawal)
    try {
      const asked = await this.#ctx.get('userQuestions')?.ask({
        agent,
        signal: AbortSignal.any([signal, withdrawal.signal]),
        questions: [{ id: QUESTION_ID, header, question, detail, options, intent: { kind: 'plan-review', approve } }],
      })
      if (!asked) return { kind: 'unavailable' }
      const answer = asked.answers.find(({ id }) => id === QUESTION_ID)
      return { kind: 'answered', selected: answer?.selected ?? [], custom: answer?.custom }
    } catch (error) {
      if (withdrawal.signal.aborted) return { kind: 'withdrawn' }
      const isDismissed = /** @type {{ code?: string } | undefined} */ (error)?.code === 'ASK_CANCELLED'
      return isDismissed ? { kind: 'dismissed' } : { kind: 'unavailable', cause: messageOf(error) }
    } finally {
      if (this.#questions.get(agent.id) === withdrawal) this.#questions.delete(agent.id)
    }
  }

  /**
   * @param {Agent} agent
   * @returns {Promise<CommitEnvironment | undefined>}
   */
  async #environment(agent) {
    try {
      return (await sessionEnvironment(agent.id)).activation ?? undefined
    } catch (error) {
      this.#notices.fail(agent, LOST.gitEnvironment, error)
      return undefined
    }
  }
}
