// What the user can ask: `/injected`, the settings page and the conversation's control.
import { failedCommand, withCause } from '../errors.js'
import { inLanguage } from '../language.js'
import { textOf } from '../messages.js'
import { PAGE_DEADLINE_MS, agentById, expose, workspaceById } from '../route.js'
import { COMMANDS, OUTAGE } from '../wording.js'
import { COMMAND, ROW_ID } from './journal.js'

/** @import { InjectConfig } from '../../schemas/protocol.js' */
/** @import { Agent, Context } from '../host.js' */
/** @import { Connection } from '../sidecar/connection.js' */
/** @import { Sessions } from './sessions.js' */
/** @import { SlashCommand } from '../slash-command.js' */

/** @typedef {{ sessionId?: string, workspaceId?: string, config?: InjectConfig }} ExplainRequest */

const PATIENT = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true }
const REPORTED_SOURCES = new Set([ROW_ID, 'agent-instructions'])

/**
 * @param {Sessions} sessions
 * @param {Agent} agent
 */
async function conversationOf(sessions, agent) {
  const tracker = sessions.of(agent)
  const situation = await tracker.situation()
  const visible = agent.session.deriveMessages().filter(({ source }) => REPORTED_SOURCES.has(source?.kind))
  const messages = visible.map(({ content, source }) => ({ text: textOf(content), source }))
  return { situation, view: { block: tracker.fixedBlock() ?? '', messages } }
}

/** @param {Connection} sidecar */
const sidecarLine = (sidecar) =>
  sidecar.call('sidecar/describe', { restarts: sidecar.restarts }, { repeatable: true }).then(
    ({ text }) => text,
    (error) => inLanguage(withCause(OUTAGE.inReport, error)),
  )

/**
 * @param {Sessions} sessions
 * @param {Connection} sidecar
 * @returns {SlashCommand}
 */
export const injectedCommand = (sessions, sidecar) => ({
  name: COMMAND,
  description: COMMANDS.injected,
  hint: COMMANDS.injectedHint,
  async handler({ agent, rawInput }) {
    try {
      const params = { ...(await conversationOf(sessions, agent)), query: rawInput }
      const { text } = await sidecar.call('inject/describe', params, PATIENT)
      if (rawInput.trim()) return { kind: 'success', text }
      return { kind: 'success', text: `${text}\n${await sidecarLine(sidecar)}` }
    } catch (error) {
      return failedCommand(error)
    }
  },
})

/**
 * @param {Context} ctx
 * @param {Sessions} sessions
 * @param {Connection} sidecar
 */
export function exposePage(ctx, sessions, sidecar) {
  /** @param {string | undefined} workspaceId */
  const folderOf = (workspaceId) => (workspaceId ? workspaceById(ctx, workspaceId).path : undefined)

  expose(ctx, {
    /** @param {ExplainRequest} request a live session, or a new one in a workspace under a draft config */
    async 'inject/explain'({ sessionId, workspaceId, config = sessions.config() }, _signal, language) {
      if (sessionId) {
        const agent = await agentById(ctx, sessionId)
        const tracker = sessions.of(agent)
        const report = await sidecar.call('inject/explain', await tracker.situation(), { ...PATIENT, language })
        return { ...report, system: tracker.fixedBlock() || report.system }
      }
      const preset = ctx.get('agentPresets')?.defaultId
      const model = ctx.get('agentDefaultModel')?.currentSelection()?.model
      const session = { cwd: folderOf(workspaceId), workspaceId, preset, model }
      return sidecar.call('inject/explain', { config, session, turn: 1, startsTurn: true }, { ...PATIENT, language })
    },
    /** @param {{ sessionId: string }} request */
    async 'inject/conversation'({ sessionId }, _signal, language) {
      const params = await conversationOf(sessions, await agentById(ctx, sessionId))
      return sidecar.call('inject/conversation', params, { ...PATIENT, language })
    },
    /** @param {{ workspaceId?: string, typed: string }} request */
    'inject/complete': ({ workspaceId, typed }) =>
      sidecar.call('inject/complete', { cwd: folderOf(workspaceId), typed }, PATIENT),
  })
}
