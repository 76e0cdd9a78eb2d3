// What dsh needs when a plugin takes the prompts out of a turn's first step.
import { randomUUID } from 'node:crypto'
import { messageOf } from './errors.js'
import { printOnce } from './notices.js'

/** @import { Agent, Message, PreStep, PreStepDecision } from './host.js' */

/**
 * dsh has taken the step's other messages out of the inbox already, and would drop them with it.
 * @param {Agent} agent
 * @param {Message[]} rest pending context, which goes back to wait for the next prompt
 */
export function dropPrompts(agent, rest) {
  for (const message of rest) agent.inject({ ...message, id: randomUUID() })
  resumeQueue(agent)
}

/**
 * Takes prompts out of a step that the other listeners have let through.
 * @param {PreStep} step
 * @param {Message[]} messages the step's, as the listeners have made them
 * @param {Set<string>} dropped the prompts' ids
 * @returns {PreStepDecision}
 */
export function withoutPrompts({ agent, step, messages: claimed }, messages, dropped) {
  const isKept = (/** @type {Message} */ { id }) => !dropped.has(id)
  const rest = claimed.filter(isKept)
  if (dropped.size === 0 || step > 1 || rest.some(({ source }) => source.kind === 'user')) {
    return { kind: 'enter', messages: messages.filter(isKept) }
  }
  dropPrompts(agent, rest)
  return { kind: 'reject' }
}

/**
 * After a rejected or cancelled turn dsh leaves queued prompts waiting. Queueing the last one again wakes it.
 * @param {Agent} agent
 */
export function resumeQueue(agent) {
  const wake = () => {
    const last = agent.inbox.nextTurn.at(-1)
    if (last && agent.inbox.remove(last.id)) agent.followup(last)
  }
  agent
    .whenIdle()
    .then(wake)
    .catch((error) => printOnce(`Queued messages wait for your next one: ${messageOf(error)}`))
}
