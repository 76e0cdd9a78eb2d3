// What the settings page asks about guards.
import { PAGE_DEADLINE_MS, expose, workspaceById } from '../route.js'

/** @import { InjectConfig } from '../../schemas/protocol.js' */
/** @import { Context } from '../host.js' */
/** @import { Injector } from '../inject/listeners.js' */

/** @typedef {{ workspaceId?: string, config?: InjectConfig }} Subject */

const FOR_PAGE = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true }

/**
 * @param {Context} ctx
 * @param {Injector} injector
 */
export function exposeGuards(ctx, { sessions, sidecar }) {
  /** @param {Subject} subject */
  function newChat({ workspaceId, config = sessions.config() }) {
    const cwd = workspaceId ? workspaceById(ctx, workspaceId).path : undefined
    const preset = ctx.get('agentPresets')?.defaultId
    const model = ctx.get('agentDefaultModel')?.currentSelection()?.model
    return { config, session: { cwd, workspaceId, preset, model } }
  }

  expose(ctx, {
    /** @param {Subject} subject */
    'guard/list': (subject, _signal, language) =>
      sidecar.call('guard/list', newChat(subject), { ...FOR_PAGE, language }),
    /** @param {Subject & { text: string, path?: string }} request */
    'guard/try': ({ text, path, ...subject }, _signal, language) =>
      sidecar.call('guard/try', { ...newChat(subject), text, path }, { ...FOR_PAGE, language }),
  })
}
