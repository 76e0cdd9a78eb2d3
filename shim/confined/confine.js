// Gives a session of ours the tools that the sidecar describes, and takes every other away.
import { messageOf } from '../errors.js'

/** @import { ConfinedSession, ToolDeclaration } from '../../schemas/protocol.js' */
/** @import { Agent, Context, Disposer, ToolDefinition } from '../host.js' */
/** @import { Bilingual } from '../language.js' */
/** @import { Notices } from '../notices.js' */

/**
 * @typedef {object} SessionKind
 * @property {(agent: Agent) => boolean} includes goes by what dsh stores, so that a session is known after a restart
 * @property {string} section the name of its part of the system prompt
 * @property {Bilingual} loss for while the sidecar is down
 * @property {(agent: Agent) => Promise<ConfinedSession>} describe
 * @property {(tool: ToolDeclaration, agent: Agent) => ToolDefinition} define
 */

export const DESCRIBING = { timeoutMs: 10_000, repeatable: true }

/** For a tool whose value has the `text` that the model reads. @type {ToolDefinition['output']} */
export const TEXT_OUTPUT = {
  schema: { type: 'object', additionalProperties: true },
  render: (_, value) => [{ type: 'text', text: Object(value).text }],
}

/**
 * @param {Context} ctx with the services `agents`, `tools` and `systemPrompt`
 * @param {Notices} notices
 * @param {SessionKind} kind
 */
export async function confineSessions(ctx, notices, kind) {
  /** @type {Map<Agent, Confinement>} */
  const confined = new Map()
  ctx.effect(() => () => {
    for (const [agent, confinement] of confined) {
      // Without this row, the turn's next step would have every tool and need no review.
      if (agent.status === 'running') agent.cancel({ kind: 'disposed' })
      confinement.release()
    }
    confined.clear()
  })

  /** @param {Agent} agent */
  async function confine(agent) {
    if (!kind.includes(agent)) return
    const confinement = confined.get(agent) ?? new Confinement(agent, kind, () => confined.delete(agent))
    confined.set(agent, confinement)
    if (confinement.description) return
    try {
      const description = await kind.describe(agent)
      if (confined.get(agent) !== confinement || confinement.description) return
      confinement.equip(description)
    } catch (error) {
      confinement.outage = messageOf(error)
      notices.fail(agent, kind.loss, error)
    }
  }

  ctx.on('agent/created', ({ agent }) => confine(agent))
  // If the sidecar was down when the session started, this tries again.
  ctx.on('agent/pre-step', async ({ agent }, next) => (await confine(agent), next()))
  await Promise.all(ctx.agents.list().map(confine))
}

/** Denies every tool until the sidecar has described the session, so an outage leaves it with no tools at all. */
class Confinement {
  #agent
  #kind
  #unrestrict
  /** @type {Disposer[]} */
  #disposers
  /** @type {ConfinedSession | undefined} */
  description
  /** Why there is no description yet. */
  outage = ''

  /**
   * @param {Agent} agent
   * @param {SessionKind} kind
   * @param {() => void} onGone
   */
  constructor(agent, kind, onGone) {
    this.#agent = agent
    this.#kind = kind
    const { ctx } = agent
    /** @param {{ name: string }} tool */
    const isOurs = ({ name }) =>
      this.description?.keptTools.includes(name) || this.description?.tools.some((tool) => tool.name === name)
    this.#unrestrict = ctx.tools.restrict({ allow: [] })
    this.#disposers = [
      ctx.tools.guard((call) =>
        isOurs(call) ? undefined : (this.description?.denial ?? (this.outage || kind.loss.en)),
      ),
      () => this.#unrestrict(),
      ctx.tools.presentAs('native'),
      // `restrict` spares the tools that other plugins register on this very agent.
      ctx.on(
        'system-prompt/assemble',
        async (_draft, _request, next) => {
          const assembly = await next()
          const hidden = this.description?.hiddenSections ?? []
          const sections = assembly.sections.filter(({ name }) => !hidden.some((start) => name.startsWith(start)))
          return { ...assembly, sections, tools: assembly.tools.filter(isOurs) }
        },
        { prepend: true },
      ),
      ctx.on('agent/request', async (_step, next) => {
        const maxTokens = this.description?.maxTokens
        return maxTokens ? { ...(await next()), maxTokens } : next()
      }),
      ctx.effect(() => () => void onGone()),
    ]
  }

  /** @param {ConfinedSession} description */
  equip(description) {
    const [agent, { section: name, define }] = [this.#agent, this.#kind]
    const { tools, systemPrompt } = agent.ctx
    this.description = description
    // dsh refuses to allow a tool that the preset lacks, and tells which it has only while nothing hides them.
    void this.#unrestrict()
    this.#unrestrict = tools.restrict({ allow: description.keptTools.filter((kept) => tools.get(kept, agent)) })
    for (const tool of description.tools) this.#disposers.push(tools.register(define(tool, agent)))
    this.#disposers.push(systemPrompt.section({ name, order: 100, interpolate: false, text: description.instructions }))
  }

  /** dsh does not remove what was registered on an agent when the plugin unloads. */
  release() {
    for (const dispose of this.#disposers.splice(0)) void dispose()
  }
}
