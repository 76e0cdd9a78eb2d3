// Answers the calls of our skills: the model's, through dsh's tool, and the user's `/name`.
// dsh's own way to load a skill takes no arguments and runs nothing.
import { returnPrompt } from '../../composer.js'
import { failedCommand, messageOf, wordingOf } from '../../errors.js'
import { withoutPrompts } from '../../inbox.js'
import { textOf, userMessage } from '../../messages.js'
import { takeEffect } from '../commands/effects.js'
import { isExpanded } from '../commands/send.js'
import { tell } from '../failures.js'
import { PROVIDER, TOOL, fillSkill, lookupOf, renderSkill } from './fill.js'

/** @import { SkillCaller } from '../../../schemas/protocol.js' */
/** @import { Context, Message, PreStep } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { SkillCall } from './fill.js' */

/** The `source.kind` of the message in which dsh sends a skill that the user has named. */
const INVOCATION = 'skill-invocation'
const LINE = /^\s*\/([^\s/]+)(\s.*)?$/s

/** @type {(message: Message) => string | undefined} */
const skillNameOf = ({ source }) => (source.kind === INVOCATION ? Object(source).name : undefined)

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 */
export function answerSkillCalls(ctx, sidecar) {
  /**
   * @param {SkillCaller} caller
   * @param {SkillCall} call
   */
  async function invoke(caller, call) {
    const filled = await fillSkill(ctx, sidecar, caller, call)
    if (!filled) return undefined
    const [{ agent, signal }, { skill, effect, note }] = [call, filled]
    if (note && caller === 'user') tell(agent, { kind: 'success', text: note }, 'skills')
    const content = [{ type: 'text', text: renderSkill(ctx, agent, skill) }]
    const instead = await takeEffect(ctx, sidecar, { agent, effect, content, signal, waits: caller === 'model' })
    return { ...skill, content: instead ?? skill.content }
  }

  ctx.on('tools/execute', async ({ name: tool, arguments: input, agent, signal }, next) => {
    const { name, args } = Object(input)
    if (tool !== TOOL || !agent || typeof name !== 'string') return next()
    try {
      const call = { agent, name, input: typeof args === 'string' ? args : undefined, signal }
      const value = await invoke('model', call)
      // dsh renders the content from the value.
      if (value) return { isError: false, value, content: [] }
    } catch (error) {
      if (Object(error).code === 'not-approved') tell(agent, failedCommand(error), 'skills')
      const message = messageOf(error)
      return { isError: true, content: [{ type: 'text', text: `Error: ${message}` }], error: { message } }
    }
    return next()
  })

  /**
   * @param {PreStep} step
   * @param {string} name
   * @param {{ prompt: Message, input?: string }} [typed] a prompt that starts with the name, which a failure gives back
   * @returns {Promise<Message | null | undefined>} null if it has failed, and undefined if it is none of ours
   */
  async function invokeForUser({ agent, signal }, name, typed) {
    try {
      const skill = await invoke('user', { agent, name, input: typed?.input, signal })
      const source = { kind: INVOCATION, name: skill?.name, form: 'instructions' }
      return skill && userMessage(renderSkill(ctx, agent, skill), source)
    } catch (error) {
      if (!signal.aborted) tell(agent, failedCommand(error), 'skills')
      if (typed) returnPrompt(agent, typed.prompt, signal.aborted ? undefined : wordingOf(error))
      return null
    }
  }

  /**
   * A prompt that starts with a skill's name gives it the rest as arguments. dsh also finds names further on, and has
   * added each of those skills as it is written. A name in a subagent's task or in a command's text runs nothing, since
   * the user has not typed it.
   * @param {PreStep} step
   * @param {Message[]} proposed
   */
  async function fillNamedSkills(step, proposed) {
    const { agent } = step
    const prompts = proposed.filter((message) => message.source.kind === 'user' && !isExpanded(message))
    const typed = agent.session.header.origin === 'subagent' ? [] : prompts
    const foundByDsh = proposed.flatMap((message) => skillNameOf(message) ?? [])
    /** @type {Message[]} */
    const added = []
    const [replaced, failed] = [new Set(), new Set()]
    for (const prompt of typed) {
      const [, first, input] = LINE.exec(prompt.content[0]?.text ?? '') ?? []
      const words = foundByDsh.length > 0 ? textOf(prompt.content).split(/\s/) : []
      for (const name of new Set([first, ...foundByDsh.filter((found) => words.includes(`/${found}`))])) {
        const message = name
          ? await invokeForUser(step, name, name === first ? { prompt, input } : undefined)
          : undefined
        if (message !== undefined) replaced.add(name)
        if (message) added.push(message)
        if (message !== null || name !== first) continue
        failed.add(prompt.id)
        break
      }
    }
    const listed = foundByDsh.length > 0 ? (await ctx.skills.snapshot(lookupOf(ctx, agent))).skills : []
    for (const { name, provider } of listed) if (provider === PROVIDER) replaced.add(name)
    const kept = proposed.filter((message) => !replaced.has(skillNameOf(message)))
    return withoutPrompts(step, [...kept, ...added], failed)
  }

  ctx.on(
    'agent/pre-step',
    async (step, next) => {
      const decision = await next()
      return decision.kind === 'reject'
        ? decision
        : { ...decision, ...(await fillNamedSkills(step, decision.messages)) }
    },
    { prepend: true },
  )
}
