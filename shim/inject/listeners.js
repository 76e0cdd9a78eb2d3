// Forwards dsh's events to the sidecar and applies its answers. No listener throws, since that would end the turn.
import { userMessage } from '../messages.js'
import { printOnce } from '../notices.js'
import { LOST } from '../wording.js'
import { ROW_ID, translate } from './journal.js'

/** @import { InjectNotes } from '../../schemas/protocol.js' */
/** @import { Agent, Context, Message, PreStep } from '../host.js' */
/** @import { Notices } from '../notices.js' */
/** @import { Connection } from '../sidecar/connection.js' */
/** @import { Sessions } from './sessions.js' */
/** @import { Text } from '../language.js' */

/** @typedef {{ sessions: Sessions, sidecar: Connection, notices: Notices }} Injector */

const FIRST = { prepend: true }

/**
 * @param {Context} ctx
 * @param {Injector} injector
 * @param {() => Promise<void>} followNames brings dsh's list of instruction file names up to date
 * @param {(agent: Agent) => Message[]} takeGuardMessages
 */
export function listen(ctx, injector, followNames, takeGuardMessages) {
  const { sessions, notices } = injector
  /** @type {(agent: Agent, signal: AbortSignal | undefined, consequence: Text) => (error: unknown) => undefined} */
  const report = (agent, signal, consequence) => (error) =>
    void (signal?.aborted || notices.fail(agent, consequence, error))
  /** The agents whose coming step has no system block, because asking for it failed. @type {WeakSet<Agent>} */
  const missedBlock = new WeakSet()

  ctx.on(
    'system-prompt/assemble',
    async (_draft, { agent, signal }, next) => {
      const assembly = await next()
      if (!agent) return assembly
      const tracker = sessions.of(agent)
      tracker.model = assembly.variables.model
      const missed = report(agent, signal, LOST.systemFiles)
      const block = tracker.fixedBlock() ?? (sessions.isConfigured() ? tracker.askBlock(signal).catch(missed) : '')
      await followNames().catch(report(agent, signal, LOST.agentsNames))
      const text = await block
      if (text === undefined) missedBlock.add(agent)
      else missedBlock.delete(agent)
      tracker.useBlock(text ?? '')
      if (!text) return assembly
      return {
        ...assembly,
        sections: assembly.sections.map((part) => (part.name === ROW_ID ? { ...part, text } : part)),
      }
    },
    FIRST,
  )

  ctx.on(
    'agent/pre-step',
    async (step, next) => {
      const { agent, signal } = step
      // A compaction runs inside `next`, so only now is the history what the model will see.
      const decision = await next()
      if (decision.kind !== 'enter' || signal.aborted) return decision
      // If another plugin emptied the step, adding to it would cause a model call that nobody wanted.
      if (!decision.messages.length && (step.step === 1 || step.messages.length)) return decision
      if (!sessions.isConfigured() && !sessions.of(agent).isInUse) return decision
      const failed = report(agent, signal, LOST.stepFiles)
      const ours = await additions(injector, step, decision.messages).catch(failed)
      const notes = missedBlock.has(agent) ? { ...ours?.notes, missedBlock: true } : ours?.notes
      const messages = [...takeGuardMessages(agent), ...(ours?.messages ?? []), ...decision.messages]
      return { ...decision, messages: withNotes(messages, notes) }
    },
    FIRST,
  )

  ctx.on('session/event', (session, logged) => {
    const tracker = sessions.trackers.get(session)
    if (logged.type === 'step/start') return tracker?.stepStarted()
    const event = tracker && translate(logged)
    if (event) tracker.push(event)
  })
}

/**
 * @param {Injector} injector
 * @param {PreStep} step
 * @param {Message[]} entering
 */
async function additions({ sessions, sidecar, notices }, step, entering) {
  const { agent } = step
  const tracker = sessions.of(agent)
  const answer = await tracker.askStep(step, entering)
  const outage = sidecar.takeUnreportedOutage()
  if (outage) notices.fail(agent, '', outage)
  for (const text of answer.notices ?? []) {
    printOnce(text)
    notices.show(agent, { kind: 'error', text })
  }
  const messages = (answer.messages ?? []).map((message) => userMessage(tracker.texts.textOf(message), message.source))
  if (answer.instructions) messages.unshift(userMessage(answer.instructions.text, answer.instructions.source))
  return { messages, notes: answer.notes }
}

/**
 * A plugin cannot add events of its own to dsh's log, so the notes go into the `source` of a message: one of ours if
 * the step has one, or else the user's. The model does not see them.
 * @param {Message[]} messages
 * @param {InjectNotes | undefined} injectorNotes
 * @returns {Message[]}
 */
function withNotes(messages, injectorNotes) {
  const carrier = injectorNotes && messages.find(({ source }) => source.kind === ROW_ID || source.kind === 'user')
  if (!carrier) return messages
  const source = { ...carrier.source, injectorNotes }
  return messages.map((message) => (message === carrier ? { ...message, source } : message))
}
