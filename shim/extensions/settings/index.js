// What Claude Code's settings change in a chat. See docs/settings.md.
import { SESSION_PREFIX as COMMIT_PREFIX } from '../../commit/names.js'
import { draftingSessionOf } from '../../draft/origin.js'
import { textOf } from '../../messages.js'
import { onChoicesChanged } from '../../project/changes.js'
import { tellAboutSetup } from '../../project/index.js'
import { addPrelude } from '../../shell-prelude.js'
import { useSidecar } from '../../sidecar/index.js'
import { LOST } from '../../wording.js'
import { runAsAgent } from '../agents/children.js'
import { tellFailure } from '../failures.js'
import { locationOf } from '../location.js'
import { keepSettings } from './answers.js'
import { usePlanMode } from './plan-mode.js'

/** @import { Agent, Context, Message, PreStep } from '../../host.js' */

export const inject = ['agents', 'systemPrompt']

const SECTION = 'project-settings'
/** Just before the injector's block. */
const SECTION_ORDER = 9400
const OUTERMOST = { prepend: true }

/** A commit or drafting session has its own prompt and tools. @type {(agent: Agent) => boolean} */
const isChat = (agent) =>
  agent.session.header.origin !== 'subagent' && !agent.id.startsWith(COMMIT_PREFIX) && !draftingSessionOf(agent)

/** @param {Context} ctx */
export async function apply(ctx) {
  const sidecar = useSidecar(ctx)
  const settingsOf = keepSettings(ctx, sidecar)
  const planMode = usePlanMode(ctx, sidecar)
  /** @type {WeakSet<Agent>} */
  const started = new WeakSet()
  /** @type {WeakMap<Agent, Set<string>>} */
  const told = new WeakMap()

  /**
   * Runs when a chat opens and after a choice of the user's. An agent that edits the settings thus frees itself of nothing.
   * @param {Agent[]} agents
   */
  async function start(agents) {
    for (const chat of agents.filter(isChat)) {
      const settings = await settingsOf(chat)
      if (!settings) continue
      started.add(chat)
      planMode.follow(chat, Boolean(settings.withoutPlanMode))
      await runAsAgent(chat, settings.agent ?? undefined)
    }
  }

  /** @type {(chat: Agent, text: string | null | undefined) => void} */
  function tellOnce(chat, text) {
    if (!text || told.get(chat)?.has(text)) return
    told.set(chat, (told.get(chat) ?? new Set()).add(text))
    tellAboutSetup(chat, text)
  }

  /** @type {(step: PreStep, message: Message) => Promise<Message>} */
  async function withoutExcluded({ agent, signal }, message) {
    const { cwd } = agent.session.header
    const folder = ctx.get('workingDirectory')?.get(agent.session) ?? cwd
    if (message.source.kind !== 'agent-instructions' || !folder) return message
    try {
      const params = { location: locationOf(ctx, cwd), folder, text: textOf(message.content), source: message.source }
      const { text } = await sidecar.call('settings/exclude', params, { signal, repeatable: true })
      return text === params.text ? message : { ...message, content: [{ type: 'text', text }] }
    } catch (error) {
      if (!signal.aborted) tellFailure(agent, LOST.settings, error, 'settings')
      return message
    }
  }

  // First, so that a chosen environment goes before the settings' own PATH.
  addPrelude(ctx, {
    name: 'settings',
    order: 0,
    prepare: async (agent, { dialect, signal }) => ({
      prelude: (await settingsOf(agent, { signal }))?.prelude[dialect],
    }),
  })

  ctx.systemPrompt.section({ name: SECTION, order: SECTION_ORDER, interpolate: false, text: '' })
  ctx.on(
    'system-prompt/assemble',
    async (_draft, { agent, signal }, next) => {
      const assembly = await next()
      const settings = agent && (await settingsOf(agent, { tools: assembly.tools.map(({ name }) => name), signal }))
      if (!agent || !settings) return assembly
      const text = agent.session.header.origin === 'subagent' ? settings.subagentPrompt : settings.prompt
      return {
        ...assembly,
        sections: assembly.sections.map((part) => (part.name === SECTION ? { ...part, text } : part)),
        tools: assembly.tools.filter(({ name }) => !settings.deniedTools.includes(name)),
      }
    },
    OUTERMOST,
  )

  ctx.on(
    'agent/pre-step',
    async (step, next) => {
      const { agent, signal } = step
      const decision = await next()
      if (decision.kind !== 'enter') return decision
      const settings = await settingsOf(agent, { signal })
      if (settings && isChat(agent)) {
        // The sidecar did not answer when the chat opened.
        if (!started.has(agent)) await start([agent])
        tellOnce(agent, settings.notice)
        if (planMode.isMissing(agent)) tellOnce(agent, settings.withoutPlanMode)
      }
      if (!settings?.hasExcludes) return decision
      return { ...decision, messages: await Promise.all(decision.messages.map((one) => withoutExcluded(step, one))) }
    },
    OUTERMOST,
  )

  ctx.on('agent/created', ({ agent }) => start([agent]))
  onChoicesChanged(ctx, () => start(ctx.agents.list()))
  await start(ctx.agents.list())
}
