// What hooks are told about the session in which they run.
import { mainAgentOf } from '../../ask.js'
import { locationOf } from '../location.js'
import { isJudge, promptIdOf, rolesOf } from './roles.js'
import { unsentLog } from './transcripts.js'

/** @import { HookEvent, HookSession } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, Session } from '../../host.js' */

/**
 * The folder whose project's hooks count. The model can start a subagent in any other.
 * @type {(ctx: Context, agent: Agent | undefined) => string}
 */
export const mainProjectDirOf = (ctx, agent) => (agent && mainAgentOf(ctx, agent).session.header.cwd) ?? process.cwd()

/**
 * The model of the session's last request, or else the one that it starts with.
 * @param {Context} ctx
 * @param {Agent} agent
 * @returns {Agent['options']}
 */
export function modelOf(ctx, { session, options }) {
  const first = options.model ? options : ctx.get('agentDefaultModel')?.currentSelection()
  return session.requestHeader()?.config ?? first ?? {}
}

/**
 * The sessions whose transcripts a hook may read.
 * @type {(ctx: Context, agent: Agent | undefined) => Session[]}
 */
export const sessionsOf = (ctx, agent) => (agent ? [...new Set([mainAgentOf(ctx, agent).session, agent.session])] : [])

/**
 * @param {Context} ctx
 * @param {Agent | undefined} agent
 * @param {HookEvent} event
 * @returns {HookSession}
 */
export function describeSession(ctx, agent, event) {
  const projectDir = agent?.session.header.cwd ?? process.cwd()
  if (!agent) return { id: '', cwd: projectDir, projectDir }
  const { session } = agent
  const isSubagent = session.header.origin === 'subagent'
  // dsh cannot be asked about a session that is closing.
  const isOpen = event !== 'SessionEnd'
  return {
    id: session.id,
    cwd: (isOpen && ctx.get('workingDirectory')?.get(session)) || projectDir,
    projectDir,
    logs: sessionsOf(ctx, agent).map(unsentLog),
    isSubagent,
    isFork: !isSubagent && Boolean(session.header.parentSession),
    hasFullAccess: isOpen && ctx.get('sandboxPolicy')?.resolve({ session }).mode === 'danger-full-access',
    location: locationOf(ctx, mainProjectDirOf(ctx, agent)),
    ...rolesOf(agent),
    isJudge: isJudge(ctx, agent),
    promptId: promptIdOf(mainAgentOf(ctx, agent)),
    model: modelOf(ctx, agent).model,
    mainId: mainAgentOf(ctx, agent).session.id,
  }
}
