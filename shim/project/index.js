// `/project`, the Project tab's methods, and the line that offers a project's setup where there is no browser.
import { failedCommand } from '../errors.js'
import { Notices, printOnce } from '../notices.js'
import { PAGE_DEADLINE_MS, expose, workspaceById } from '../route.js'
import { currentSettings } from '../settings.js'
import { COMMANDS } from '../wording.js'
import { announceChoice } from './changes.js'

/** @import { ProjectListParams, SetupChoice } from '../../schemas/protocol.js' */
/** @import { Agent, Context } from '../host.js' */
/** @import { Connection } from '../sidecar/connection.js' */

/** @typedef {{ workspaceId?: string, sessionId?: string }} PagePlace */

const INJECTOR_ROW = 'prompt-file-injector'
const READING = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true }

/** While this row runs. @type {Notices | undefined} */
let current

/**
 * Shows a notice in a chat under the name `/project`, or else on stderr.
 * @param {Agent} agent
 * @param {string} text
 */
export function tellAboutSetup(agent, text) {
  if (current) current.show(agent, { kind: 'error', text })
  else printOnce(text)
}

/** @type {(ctx: Context) => string[]} */
export const rowsOff = (ctx) =>
  [...(ctx.get('loader')?.entries() ?? [])].flatMap((row) => (row.disabled ? [row.options.id] : []))

/**
 * @param {Context} ctx
 * @param {string | undefined} cwd
 * @returns {ProjectListParams}
 */
function paramsFor(ctx, cwd) {
  const rows = [...(ctx.get('loader')?.entries() ?? [])]
  const settings = rows.find((row) => row.options.id === INJECTOR_ROW)?.fiber?.config
  return { cwd, config: currentSettings(settings ?? {}), rowsOff: rowsOff(ctx) }
}

/**
 * @param {Context} ctx
 * @param {PagePlace} place
 * @returns {string | undefined}
 */
function folderOf(ctx, { workspaceId, sessionId }) {
  if (workspaceId) return workspaceById(ctx, workspaceId).path
  if (!sessionId) return undefined
  // Looking at a closed session must not resume it.
  const workspaces = ctx.get('workspaceRegistry')?.list() ?? []
  const workspace = workspaces.find(({ sessionIds }) => sessionIds.includes(sessionId))
  return ctx.get('agents')?.get(sessionId)?.session.header.cwd ?? workspace?.path
}

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 */
export function applyProject(ctx, sidecar) {
  const notices = new Notices(ctx, {
    name: 'project',
    description: COMMANDS.project,
    hint: COMMANDS.projectHint,
    async handler({ agent, rawInput }) {
      try {
        const params = { ...paramsFor(ctx, agent.session.header.cwd), input: rawInput }
        const { text, chose } = await sidecar.call('project/command', params, { timeoutMs: PAGE_DEADLINE_MS })
        if (chose) await announceChoice()
        return { kind: 'success', text }
      } catch (error) {
        return failedCommand(error)
      }
    },
  })
  ctx.effect(() => {
    current = notices
    return () => void (current === notices && (current = undefined))
  })

  expose(ctx, {
    'project/list': (/** @type {PagePlace} */ place, signal, language) =>
      sidecar.call('project/list', paramsFor(ctx, folderOf(ctx, place)), { ...READING, signal, language }),
    async 'project/choose'(/** @type {PagePlace & { choice: SetupChoice }} */ { choice, ...place }, _signal, language) {
      const params = { ...paramsFor(ctx, folderOf(ctx, place)), choice }
      const list = await sidecar.call('project/choose', params, { timeoutMs: PAGE_DEADLINE_MS, language })
      await announceChoice()
      return list
    },
  })

  offerOnStderr(ctx, sidecar)
}

/**
 * The turn does not wait for the list, but dsh's exit does.
 * @param {Context} ctx
 * @param {Connection} sidecar
 */
function offerOnStderr(ctx, sidecar) {
  /** @type {Map<string, Promise<void>>} */
  const offered = new Map()
  ctx.effect(() => async () => void (await Promise.all(offered.values())))
  ctx.on('agent/created', ({ agent }) => {
    const { cwd, origin } = agent.session.header
    const hasBrowser = ctx.get('connection') !== undefined
    if (hasBrowser || origin === 'subagent' || !cwd || offered.has(cwd)) return
    const printing = sidecar.call('project/offer', paramsFor(ctx, cwd), READING).then(
      ({ line }) => void (line && printOnce(line)),
      // An outage is told by the row that loses something by it.
      () => {},
    )
    offered.set(cwd, printing)
  })
}
