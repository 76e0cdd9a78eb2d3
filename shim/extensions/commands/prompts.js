// Commands that arrive as an ordinary prompt: any under headless, ACP and the SDK, and in the web app those in Claude
// Code's spelling, such as `/git:commit`.
import { returnPrompt } from '../../composer.js'
import { failedCommand, wordingOf } from '../../errors.js'
import { frontEndOf } from '../../front-ends.js'
import { dropPrompts, withoutPrompts } from '../../inbox.js'
import { PAGE_DEADLINE_MS } from '../../route.js'
import { LOST } from '../../wording.js'
import { takeEffect } from './effects.js'
import { asTyped, effectOf, expand, isExpanded, replaceLine } from './send.js'

/** @import { Agent, Context, Disposer, Message, PreStep, PreStepDecision } from '../../host.js' */
/** @import { Notices } from '../../notices.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Menus } from './menus.js' */

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Menus} menus
 * @param {Notices} notices
 */
export function expandTypedCommands(ctx, sidecar, menus, notices) {
  /**
   * @param {PreStep} step
   * @param {Message} message
   * @returns {Promise<Message | undefined>} what to send in its place, if anything
   */
  async function interpret({ agent, signal }, message) {
    const [first] = message.content
    const isTyped = message.source.kind === 'user' && !isExpanded(message)
    if (!isTyped || !first?.text?.trimStart().startsWith('/')) return message

    const place = menus.placeOf(agent)
    const options = { signal, timeoutMs: PAGE_DEADLINE_MS, repeatable: true }
    const match = await sidecar.call('commands/match', { place, text: first.text }, options).catch((error) => {
      if (!signal.aborted) notices.fail(agent, LOST.typedCommand, error)
      return /** @type {const} */ ({ kind: 'text', note: null })
    })
    // The web app runs the other commands itself.
    if (match.kind !== 'file' && !frontEndOf(ctx)) return message
    switch (match.kind) {
      case 'refused':
        throw new Error(match.reason)
      case 'report': {
        const waiting = agent.inbox.nextStep.length
        const answer = await ctx.get('commands')?.execute(agent, match.line, [], signal)
        if (answer?.result.text) notices.tellClient(agent, answer.result.text)
        // `/rule allow` tells the model to go on, and an empty step would end the turn before that arrives.
        const steered = agent.inbox.nextStep.at(waiting)
        return steered && agent.inbox.remove(steered.id) ? steered : undefined
      }
      case 'text':
        if (match.note) notices.show(agent, { kind: 'error', text: match.note })
        return message
      case 'file': {
        const prompt = await expand(ctx, sidecar, { agent, place, signal, ...match })
        if (prompt.note) notices.show(agent, { kind: 'success', text: prompt.note })
        return replaceLine(agent, message, prompt)
      }
    }
  }

  /**
   * @param {PreStep} step
   * @param {Message} message
   * @param {unknown} error
   */
  function refuse({ agent, signal }, message, error) {
    if (!signal.aborted) notices.show(agent, failedCommand(error))
    returnPrompt(agent, asTyped(agent, message), signal.aborted ? undefined : wordingOf(error))
  }

  /**
   * Comes after the other listeners, so that a command that a hook blocks has no effect.
   * @param {PreStep} step
   * @param {PreStepDecision} decision
   * @returns {Promise<PreStepDecision>}
   */
  async function applyEffects(step, decision) {
    const { agent, signal } = step
    if (decision.kind === 'reject') return decision
    const [messages, failed] = [[...decision.messages], new Set()]
    for (const [index, message] of messages.entries()) {
      const effect = effectOf(message)
      try {
        const text = effect && (await takeEffect(ctx, sidecar, { agent, effect, content: message.content, signal }))
        if (text)
          messages[index] = {
            ...message,
            content: [...asTyped(agent, message).content.slice(0, 1), { type: 'text', text }],
          }
      } catch (error) {
        refuse(step, message, error)
        failed.add(message.id)
      }
    }
    return { ...decision, ...withoutPrompts(step, messages, failed) }
  }

  /**
   * Changes `step.messages` in place, since every later listener (rules, hooks) reads that array.
   * @param {PreStep} step
   * @param {() => Promise<PreStepDecision>} next
   * @returns {Promise<PreStepDecision>}
   */
  async function beforeStep(step, next) {
    const { agent, messages } = step
    let hasFailed = false
    const kept = []
    for (const message of messages) {
      try {
        kept.push(await interpret(step, message))
      } catch (error) {
        refuse(step, message, error)
        hasFailed = true
      }
    }
    const rest = kept.filter((message) => message !== undefined)
    const hasLostPrompt = rest.length < messages.length
    messages.splice(0, messages.length, ...rest)
    if (!hasLostPrompt || step.step > 1 || rest.some(({ source }) => source.kind === 'user'))
      return applyEffects(step, await next())
    dropPrompts(agent, rest)
    // Under headless the first ends with exit code 1, and the second with 0.
    return hasFailed ? { kind: 'reject' } : { kind: 'enter', messages: [] }
  }

  /** @type {Map<Agent, Disposer>} */
  const listeners = new Map()
  /**
   * Added for each agent as it appears, which puts it ahead of the listeners that rows add when they load.
   * @param {Agent} agent
   */
  function listenTo(agent) {
    if (agent.session.header.origin === 'subagent' || listeners.has(agent)) return
    /** @type {typeof beforeStep} */
    const listener = (step, next) => (step.agent === agent ? beforeStep(step, next) : next())
    listeners.set(agent, ctx.on('agent/pre-step', listener, { prepend: true }))
  }
  ctx.on('agent/created', ({ agent }) => listenTo(agent))
  ctx.on('agent/disposed', ({ agent }) => {
    void listeners.get(agent)?.()
    listeners.delete(agent)
  })
  ctx.agents.list().forEach(listenTo)
}
