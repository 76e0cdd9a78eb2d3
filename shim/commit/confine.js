// Gives a commit session its five tools, and takes every other away.
import { messageOf } from '../errors.js'
import { SESSION_PREFIX } from './start.js'
import { defineTool } from './tools.js'

/** @import { CommitConfig, CommitDescription } from '../../schemas/protocol.js' */
/** @import { Agent, Context, Disposer } from '../host.js' */
/** @import { Notices } from '../notices.js' */
/** @import { Connection } from '../sidecar/connection.js' */

const DESCRIBE_DEADLINE_MS = 10_000
/** dsh's advice on tools. Some of it stays when its tool is hidden. */
const TOOL_ADVICE = /^(tool:|mcp:|mcp-resource-servers$)/

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {() => CommitConfig} config
 * @param {Notices} notices
 */
export async function confineCommitSessions(ctx, sidecar, config, notices) {
  /** @type {Map<Agent, Confinement>} */
  const confined = new Map()
  ctx.effect(() => () => {
    for (const [agent, confinement] of confined) {
      // Its next step would have every tool, and no review.
      if (agent.status === 'running') agent.cancel({ kind: 'disposed' })
      confinement.release()
    }
    confined.clear()
  })

  /** @param {Agent} agent */
  async function adopt(agent) {
    if (!agent.id.startsWith(SESSION_PREFIX)) return
    const confinement = confined.get(agent) ?? new Confinement(agent, () => confined.delete(agent))
    confined.set(agent, confinement)
    if (confinement.description) return
    const target = () => ({ session: agent.id, cwd: agent.session.header.cwd ?? '', config: config() })
    try {
      const options = { timeoutMs: DESCRIBE_DEADLINE_MS, repeatable: true }
      const description = await sidecar.call('commit/describe', target(), options)
      if (confined.get(agent) !== confinement || confinement.description) return
      confinement.equip(description, (tool) => defineTool(tool, { ctx, sidecar, agent, target }))
    } catch (error) {
      confinement.outage = messageOf(error)
      notices.fail(agent, 'This commit session has no tools for now.', error)
    }
  }

  ctx.on('agent/created', ({ agent }) => adopt(agent))
  // Tries again after an outage.
  ctx.on('agent/pre-step', async ({ agent }, next) => (await adopt(agent), next()))
  await Promise.all(ctx.agents.list().map(adopt))
}

/** Closed from the start, so a session whose sidecar is down has no tools at all. */
class Confinement {
  #agent
  /** @type {Disposer[]} */
  #disposers
  /** @type {CommitDescription | undefined} */
  description
  outage = 'unavailable'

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
      ctx.tools.guard((call) => (isOurs(call) ? undefined : (this.description?.denial ?? this.outage))),
      ctx.tools.restrict({ allow: [] }),
      ctx.tools.presentAs('native'),
      // `restrict` spares the tools that other plugins register on this very agent.
      ctx.on(
        'system-prompt/assemble',
        async (_draft, _request, next) => {
          const assembly = await next()
          const sections = assembly.sections.filter((section) => !TOOL_ADVICE.test(section.name))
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

  /** What is registered through an agent outlives the plugin. */
  release() {
    for (const dispose of this.#disposers.splice(0)) void dispose()
  }
}
