// Gives a commit session its five tools, and takes every other away.
import { messageOf } from '../errors.js'
import { LOST } from '../wording.js'
import { SESSION_PREFIX } from './names.js'
import { defineTool } from './tools.js'

/** @import { CommitDescription } from '../../schemas/protocol.js' */
/** @import { Agent, Context, Disposer } from '../host.js' */
/** @import { Notices } from '../notices.js' */
/** @import { Connection } from '../sidecar/connection.js' */
/** @import { Plans } from './plans.js' */

const DESCRIBE_DEADLINE_MS = 10_000

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Plans} plans
 * @param {Notices} notices
 */
export async function confineCommitSessions(ctx, sidecar, plans, notices) {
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
    if (!agent.id.startsWith(SESSION_PREFIX)) return
    const confinement = confined.get(agent) ?? new Confinement(agent, () => confined.delete(agent))
    confined.set(agent, confinement)
    if (confinement.description) return
    try {
      const options = { timeoutMs: DESCRIBE_DEADLINE_MS, repeatable: true }
      const description = await sidecar.call('commit/describe', plans.target(agent), options)
      if (confined.get(agent) !== confinement || confinement.description) return
      confinement.equip(description, (tool) => defineTool(tool, agent, plans))
    } catch (error) {
      confinement.outage = messageOf(error)
      notices.fail(agent, LOST.commitTools, error)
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
  /** @type {Disposer[]} */
  #disposers
  /** @type {CommitDescription | undefined} */
  description
  /** Why there is no description yet. */
  outage = ''

  /**
   * @param {Agent} agent
   * @param {() => void} onGone
   */
  constructor(agent, onGone) {
    this.#agent = agent
    const { ctx } = agent
    /** @param {{ name: string }} tool */
    const isOurs = ({ name }) => this.description?.tools.some((tool) => tool.name === name)
    this.#disposers = [
      ctx.tools.guard((call) =>
        isOurs(call) ? undefined : (this.description?.denial ?? (this.outage || LOST.commitTools.en)),
      ),
      ctx.tools.restrict({ allow: [] }),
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

  /**
   * @param {CommitDescription} description
   * @param {(tool: CommitDescription['tools'][number]) => ReturnType<typeof defineTool>} define
   */
  equip(description, define) {
    const { tools, systemPrompt } = this.#agent.ctx
    this.description = description
    for (const tool of description.tools) this.#disposers.push(tools.register(define(tool)))
    const text = description.instructions
    this.#disposers.push(systemPrompt.section({ name: 'commit-agent', order: 100, interpolate: false, text }))
  }

  /** dsh does not remove what was registered on an agent when the plugin unloads. */
  release() {
    for (const dispose of this.#disposers.splice(0)) void dispose()
  }
}
