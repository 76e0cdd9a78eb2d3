// What the Rules tab asks.
import { PAGE_DEADLINE_MS, expose, workspaceById } from '../route.js'

/** @import { EditedRule, TriedCall } from '../../schemas/protocol.js' */
/** @import { Context } from '../host.js' */
/** @import { Injector } from '../inject/listeners.js' */

/** @typedef {{ workspaceId?: string }} Subject */

const WRITING = { timeoutMs: PAGE_DEADLINE_MS }
const READING = { ...WRITING, repeatable: true }
/** A project may have thousands of session logs and commits. */
const READING_THE_PAST = { timeoutMs: 5 * 60_000 }

/**
 * @param {Context} ctx
 * @param {Injector} injector
 */
export function exposeRules(ctx, { sessions, sidecar }) {
  /** @param {Subject} subject */
  function newChat({ workspaceId }) {
    const cwd = workspaceId ? workspaceById(ctx, workspaceId).path : undefined
    const preset = ctx.get('agentPresets')?.defaultId
    const model = ctx.get('agentDefaultModel')?.currentSelection()?.model
    return { config: sessions.config(), session: { cwd, workspaceId, preset, model } }
  }

  expose(ctx, {
    /** @param {Subject & { readsLogs?: boolean }} request */
    'rules/list': ({ readsLogs, ...subject }, signal, language) =>
      sidecar.call(
        'rules/list',
        { place: newChat(subject), readsLogs },
        { ...(readsLogs ? READING_THE_PAST : READING), signal, language },
      ),
    /** @param {Subject & { path?: string }} request */
    'rules/open': ({ path, ...subject }, _signal, language) =>
      sidecar.call('rules/open', { place: newChat(subject), path }, { ...READING, language }),
    /** @param {Subject & { draft: EditedRule }} request */
    'rules/preview': ({ draft, ...subject }, _signal, language) =>
      sidecar.call('rules/preview', { place: newChat(subject), draft }, { ...READING, language }),
    /** @param {Subject & { draft: EditedRule, version?: string | null }} request */
    'rules/save': ({ draft, version, ...subject }, _signal, language) =>
      sidecar.call('rules/save', { place: newChat(subject), draft, version }, { ...WRITING, language }),
    /** @param {Subject & { paths: string[] }} request */
    'rules/delete': ({ paths, ...subject }, _signal, language) =>
      sidecar.call('rules/delete', { place: newChat(subject), paths }, { ...WRITING, language }),
    /** @param {Subject} subject */
    'rules/recipes': (subject, _signal, language) =>
      sidecar.call('rules/recipes', newChat(subject), { ...READING, language }),
    /** @param {Subject & { name: string }} request */
    'rules/addRecipe': ({ name, ...subject }, _signal, language) =>
      sidecar.call('rules/addRecipe', { place: newChat(subject), name }, { ...WRITING, language }),
    /** @param {Subject & { call: TriedCall, draft?: EditedRule }} request */
    'rules/try': ({ call, draft, ...subject }, _signal, language) =>
      sidecar.call('rules/try', { place: newChat(subject), call, draft }, { ...READING, language }),
    /** @param {Subject & { commits: number, paths?: string[], draft?: EditedRule }} request */
    'rules/backtest': ({ commits, paths, draft, ...subject }, signal, language) =>
      sidecar.call(
        'rules/backtest',
        { place: newChat(subject), commits, paths, draft },
        { ...READING_THE_PAST, signal, language },
      ),
  })
}
