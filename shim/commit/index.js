// The row `commit-agent`: its command, its route methods, and the service for other plugins.
import z from '@deepseek-ai/schemastery'
import { messageOf } from '../errors.js'
import { Notices } from '../notices.js'
import { unlessEnabled } from '../rivals.js'
import { expose } from '../route.js'
import { currentSettings } from '../settings.js'
import { useSidecar } from '../sidecar/index.js'
import { confineCommitSessions } from './confine.js'
import { GIT_DEADLINE_MS, Starter } from './start.js'

/** @import { CommitConfig } from '../../schemas/protocol.js' */
/** @import { Context } from '../host.js' */
/** @import { Contested } from '../rivals.js' */
/** @import { RowConfig } from '../settings.js' */
/** @import { StartRequest } from './host.js' */

export const name = 'commit-agent'

const route = { provider: z.string(), model: z.string(), reasoningEffort: z.string() }

export const Config = z.object({
  dataDir: z.string().volatile(),
  lockDir: z.union([z.string(), z.const(null)]).volatile(),
  promptLanguage: z.union(['follow-ui', 'en', 'zh']).volatile(),
  agentOptions: z.object({ ...route, maxTokens: z.number().step(1).min(1) }).volatile(),
  defaultModel: z.object(route).volatile(),
})

/**
 * @param {Context} ctx
 * @param {RowConfig} live
 */
export function apply(ctx, live) {
  const config = () => currentSettings(live)
  return unlessEnabled(ctx, name, 'dsh-git-commit-agent', {
    inject: ['agents', 'tools', 'systemPrompt'],
    apply: (scoped, contested) => run(scoped, config, contested),
  })
}

/**
 * @param {Context} ctx
 * @param {() => CommitConfig} config
 * @param {Contested} contested
 */
function run(ctx, config, contested) {
  const sidecar = useSidecar(ctx)
  const starter = new Starter(ctx, sidecar, config)
  const notices = new Notices(ctx, {
    name: 'plan-commits',
    description: 'Plan git commits in a new session, and make them after your review',
    input: { hint: '[guidance]' },
    handler: ({ agent, rawInput }) =>
      starter.start({ sessionId: agent.id, guidance: rawInput }).then(
        ({ sessionId }) => ({ kind: 'success', text: `Started ${sessionId}` }),
        (error) => ({ kind: 'error', text: messageOf(error) }),
      ),
  })

  const reading = { timeoutMs: GIT_DEADLINE_MS, repeatable: true }
  /** @param {StartRequest} request */
  const start = ({ sessionId, cwd, guidance }) => starter.start({ sessionId, cwd, guidance })
  /** @param {{ sessionId: string, revision?: number }} request */
  const plan = ({ sessionId, revision }) =>
    sidecar.call('commit/plan', { session: sessionId, revision, config: config() }, reading)

  // Neither the page nor another plugin is given a way to answer a review or to run a tool.
  expose(ctx, {
    'commit/hello': (/** @type {{ language: string }} */ { language }) => void (starter.browserLanguage = language),
    'commit/start': start,
    'commit/plan': plan,
    'commit/diff': (/** @type {{ sessionId: string, revision: number, commit: number }} */ asked, signal) => {
      const params = { session: asked.sessionId, revision: asked.revision, commit: asked.commit, config: config() }
      return sidecar.call('commit/diff', params, { ...reading, signal })
    },
  })
  /** @param {StartRequest} request */
  async function status(request) {
    const { cwd } = await starter.locate(request)
    const pending = await sidecar.call('commit/status', { cwd, config: config() }, reading)
    return { ...pending, plan: request.sessionId ? (await plan({ sessionId: request.sessionId })).plan : null }
  }
  contested(ctx.provide('gitCommitAgent', Object.freeze({ start, status })))
  return confineCommitSessions(ctx, sidecar, config, notices)
}
