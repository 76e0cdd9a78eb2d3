// The row `commit-agent`: its command, its route methods, and the service for other plugins.
import z from '@deepseek-ai/schemastery'
import { DESCRIBING, confineSessions } from '../confined/confine.js'
import { failedCommand } from '../errors.js'
import { notePageLanguage } from '../language.js'
import { Notices } from '../notices.js'
import { unlessEnabled } from '../rivals.js'
import { agentById, expose } from '../route.js'
import { currentSettings } from '../settings.js'
import { useSidecar } from '../sidecar/index.js'
import { COMMANDS, LOST } from '../wording.js'
import { COMMAND, ROW, SESSION_PREFIX } from './names.js'
import { Plans } from './plans.js'
import { GIT_DEADLINE_MS, Starter } from './start.js'
import { defineTool } from './tools.js'

/** @import { CommitConfig } from '../../schemas/protocol.js' */
/** @import { Context } from '../host.js' */
/** @import { Contested } from '../rivals.js' */
/** @import { RowConfig } from '../settings.js' */
/** @import { Language } from '../sidecar/connection.js' */
/** @import { CardRequest, StartRequest } from './host.js' */

export const name = ROW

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
    name: COMMAND,
    description: COMMANDS.planCommits,
    hint: COMMANDS.planCommitsHint,
    handler: ({ agent, rawInput }) =>
      starter.start({ sessionId: agent.id, guidance: rawInput }).then(
        // A command's result holds nothing but a text. The page words it, and links to the session.
        ({ sessionId }) => ({ kind: 'success', text: sessionId }),
        failedCommand,
      ),
  })
  const plans = new Plans(ctx, sidecar, config, notices)

  const reading = { timeoutMs: GIT_DEADLINE_MS, repeatable: true }
  /** @param {StartRequest} request */
  const start = ({ sessionId, cwd, guidance }) => starter.start({ sessionId, cwd, guidance })
  /**
   * @param {{ sessionId: string, revision?: number }} request
   * @param {Language} [language]
   */
  const plan = ({ sessionId, revision }, language) =>
    sidecar.call('commit/plan', { session: sessionId, revision, config: config() }, { ...reading, language })

  // Neither the page nor another plugin is given a way to approve a plan or to run a tool.
  expose(ctx, {
    'commit/hello': (/** @type {{ language: string }} */ { language }) =>
      notePageLanguage(/^zh/i.test(language) ? 'zh' : 'en'),
    'commit/start': start,
    async 'commit/plan'(/** @type {CardRequest} */ asked, _signal, language) {
      // Read first: a card stops polling at an answer that is not active, which must then hold the final state.
      const isActive = plans.isActive(asked.sessionId)
      return { ...(await plan(asked, language)), isActive, failure: plans.failureOf(asked.sessionId, language) }
    },
    'commit/diff'(/** @type {CardRequest} */ { sessionId, revision, commit, byHooks }, signal, language) {
      const params = { session: sessionId, revision, commit, byHooks, config: config() }
      return sidecar.call('commit/diff', params, { ...reading, signal, language })
    },
    'commit/decline': async (/** @type {CardRequest} */ { sessionId, revision }, _signal, language) =>
      plans.decline(await agentById(ctx, sessionId), revision, language),
    'commit/reword': async (/** @type {CardRequest} */ { sessionId, revision, commit, message }, _signal, language) =>
      plans.reword(await agentById(ctx, sessionId), { revision, commit, message }, language),
    'commit/resume': async (/** @type {CardRequest} */ { sessionId }, _signal, language) =>
      plans.resume(await agentById(ctx, sessionId), language),
  })
  /**
   * For other plugins, which may hand it to a model.
   * @param {StartRequest} request
   */
  async function status(request) {
    const { cwd } = await starter.locate(request)
    const pending = await sidecar.call('commit/status', { cwd, config: config() }, { ...reading, language: 'en' })
    return { ...pending, plan: request.sessionId ? (await plan({ sessionId: request.sessionId }, 'en')).plan : null }
  }
  contested(ctx.provide('gitCommitAgent', Object.freeze({ start, status })))
  return confineSessions(ctx, notices, {
    includes: (agent) => agent.id.startsWith(SESSION_PREFIX),
    section: ROW,
    loss: LOST.commitTools,
    describe: (agent) => sidecar.call('commit/describe', plans.target(agent), DESCRIBING),
    define: (tool, agent) => defineTool(tool, agent, plans),
  })
}
