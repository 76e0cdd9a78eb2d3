// The way to the model: the system block, each step's messages, and held writes. No listener here throws.
import { printOnce } from '../notices.js'
import { textOf, userMessage } from '../messages.js'
import { OWED_TAG, ROW_ID } from './ledger.js'

/** @import { ObservedCall } from '../../schemas/protocol.js' */
/** @import { Agent, Context, Message, PreStep, ToolExecution } from '../host.js' */
/** @import { Notices } from '../notices.js' */
/** @import { Connection } from '../sidecar/connection.js' */
/** @import { Sessions } from './sessions.js' */

/** @typedef {{ sessions: Sessions, sidecar: Connection, notices: Notices }} Injector */

const PATH_ARGUMENTS = ['file_path', 'path', 'command', 'workdir']
/** What piles up while the sidecar is down. */
const MAX_MISSED = { calls: 1000, prompts: 20 }

/**
 * @param {Context} ctx
 * @param {Injector} injector
 * @param {() => Promise<void>} followNames brings dsh's candidate list up to date
 */
export function listen(ctx, injector, followNames) {
  const { sessions, notices } = injector
  /**
   * @template T
   * @param {Agent} agent
   * @param {AbortSignal | undefined} signal
   * @param {string} consequence
   * @param {Promise<T>} work
   * @param {string} [tag]
   * @returns {Promise<T | undefined>}
   */
  const guard = (agent, signal, consequence, work, tag) =>
    work.catch((error) => void (signal?.aborted || notices.fail(agent, consequence, error, tag)))
  const first = { prepend: true }

  ctx.on(
    'system-prompt/assemble',
    async (_draft, { agent, signal }, next) => {
      const assembly = await next()
      if (!agent) return assembly
      const watch = sessions.watch(agent.session)
      watch.model = assembly.variables.model
      const missed = 'Your system prompt files are not in this session yet.'
      const block = guard(agent, signal, missed, systemBlock(injector, agent, signal), OWED_TAG)
      await guard(agent, signal, 'Your AGENTS names are not in use yet.', followNames())
      const text = (watch.block = (await block) ?? '')
      if (!text) return assembly
      return {
        ...assembly,
        sections: assembly.sections.map((part) => (part.name === ROW_ID ? { ...part, text } : part)),
      }
    },
    first,
  )

  ctx.on(
    'agent/pre-step',
    async (step, next) => {
      // Compaction runs inside `next`, so only now is the history what the model will see.
      const decision = await next()
      if (decision.kind !== 'enter' || step.signal.aborted) return decision
      // Adding to a step that another plugin emptied would make a model call out of nothing.
      if (!decision.messages.length && (step.step === 1 || step.messages.length)) return decision
      const work = stepMessages(injector, step, decision.messages)
      const ours = await guard(step.agent, step.signal, 'Your files were left out of a step.', work)
      return ours?.length ? { ...decision, messages: [...ours, ...decision.messages] } : decision
    },
    first,
  )

  ctx.on('session/event', (session, event) => sessions.watch(session).follow(event))

  ctx.on(
    'tools/pre-execute',
    async (execution, next) => {
      const { agent, signal } = execution
      if (!agent || !sessions.watch(agent.session).guardedTools.includes(execution.name)) return next()
      const unchecked = 'A write went ahead without a check for its rules.'
      const reason = await guard(agent, signal, unchecked, holdReason(injector, agent, execution))
      return reason ? { kind: 'deny', reason } : next()
    },
    first,
  )

  ctx.on('tools/result', (execution, result) => {
    if (!execution.agent || result.isError || !sessions.isConfigured()) return
    const call = observe(sessions, execution.agent, execution)
    if (Object.keys(call.arguments ?? {}).length) sessions.watch(execution.agent.session).calls.push(call)
  })
}

/**
 * @param {Injector} injector
 * @param {Agent} agent
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>}
 */
async function systemBlock({ sessions, sidecar }, agent, signal) {
  const fixed = sessions.fixedBlock(agent)
  if (fixed !== undefined || !sessions.isConfigured()) return fixed ?? ''
  const watch = sessions.watch(agent.session)
  watch.isBlockOwed = true
  const situation = await sessions.situation(agent, undefined)
  const { block } = await sidecar.call('inject/system', situation, { signal, repeatable: true })
  watch.isBlockOwed = Boolean(block)
  return block ?? ''
}

/**
 * @param {Injector} injector
 * @param {PreStep} step
 * @param {Message[]} entering
 * @returns {Promise<Message[]>}
 */
async function stepMessages({ sessions, sidecar, notices }, { agent, turn, step, signal }, entering) {
  const watch = sessions.watch(agent.session)
  watch.step = step
  watch.guardedTools = []
  if (step === 1) watch.heldIn.clear()
  if (!sessions.isConfigured() && !watch.block && !sessions.ledger(agent.session).messages.length) return []

  const typed = entering.filter((message) => message.source.kind === 'user').map((message) => textOf(message.content))
  const prompts = [...watch.missedPrompts, ...typed]
  const calls = watch.calls.slice()
  watch.onStepStart = () => {
    watch.missedPrompts = prompts.slice(-MAX_MISSED.prompts)
    watch.calls = watch.calls.slice(-MAX_MISSED.calls)
  }
  const startsTurn = watch.servedTurn !== turn
  const knownTexts = startsTurn ? watch.texts.digests() : []
  const situation = {
    ...(await sessions.situation(agent, watch.block, signal)),
    turn,
    startsTurn,
    prompts,
    calls,
    knownTexts,
  }
  const answer = await sidecar.call('inject/step', situation, { signal, repeatable: true })

  watch.guardedTools = answer.guardedTools
  watch.onStepStart = () => {
    watch.servedTurn = turn
    watch.missedPrompts = []
    watch.calls.splice(0, calls.length)
    watch.heard.push(...answer.heard)
  }
  const untold = sidecar.takeUntold()
  if (untold) notices.fail(agent, '', untold)
  for (const text of answer.notices) {
    printOnce(text)
    notices.show(agent, { kind: 'error', text })
  }
  return answer.messages.map(({ parts, source }) => userMessage(watch.texts.join(parts), source))
}

/**
 * @param {Injector} injector
 * @param {Agent} agent
 * @param {ToolExecution} execution
 * @returns {Promise<string | null | undefined>}
 */
async function holdReason({ sessions, sidecar }, agent, execution) {
  const watch = sessions.watch(agent.session)
  const call = observe(sessions, agent, execution)
  const file = call.arguments?.file_path ?? call.arguments?.path ?? ''
  const heldSteps = [...(watch.heldIn.get(file) ?? [])].filter((step) => step !== watch.step).length
  const params = { situation: await sessions.situation(agent, watch.block), call, heldSteps }
  const { reason } = await sidecar
    .call('inject/hold', params, { signal: execution.signal, repeatable: true })
    .catch((error) => {
      // The step's other writes do not each wait for a sidecar that is down.
      watch.guardedTools = []
      throw error
    })
  if (reason) {
    watch.calls.push({ ...call, held: true })
    watch.heldIn.set(file, (watch.heldIn.get(file) ?? new Set()).add(watch.step))
  }
  return reason
}

/**
 * Leaves out a call's other arguments, such as the content of a write.
 * @param {Sessions} sessions
 * @param {Agent} agent
 * @param {ToolExecution} execution
 * @returns {ObservedCall}
 */
function observe(sessions, agent, { name, arguments: given }) {
  const named = PATH_ARGUMENTS.filter((key) => typeof given?.[key] === 'string').map((key) => [key, given[key]])
  return { tool: name, arguments: Object.fromEntries(named), cwd: sessions.ledger(agent.session).currentFolder }
}
