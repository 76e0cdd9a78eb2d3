// The methods that the Hooks tab may call. None of them takes a path from the browser.
import { PAGE_DEADLINE_MS, expose, workspaceById } from '../../route.js'
import { locationOf } from '../location.js'

/** @import { HookDraft, Methods } from '../../../schemas/protocol.js' */
/** @import { Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */
/** @import { Runner } from './runner.js' */

/** @typedef {{ hook: HookDraft, input?: string, workspaceId?: string }} TestRequest */

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Runner} runner
 */
export function exposeToPage(ctx, sidecar, runner) {
  const folderOf = (/** @type {string | undefined} */ id) => (id ? workspaceById(ctx, id).path : undefined)
  const reading = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true }

  for (const method of /** @type {const} */ (['hooks/save', 'hooks/delete', 'hooks/switch'])) {
    expose(ctx, {
      [method]: (/** @type {Methods[typeof method]['params']} */ params, signal, language) =>
        sidecar.call(method, params, { signal, language, timeoutMs: PAGE_DEADLINE_MS }),
    })
  }
  expose(ctx, {
    'hooks/list'(/** @type {{ workspaceId?: string }} */ { workspaceId }, signal, language) {
      const location = locationOf(ctx, folderOf(workspaceId))
      return sidecar.call('hooks/list', { location }, { ...reading, signal, language })
    },
    'hooks/recent'(_params, _signal, language) {
      const runs = runner.recent.map((run) => ({ ...run, problems: run.problemTexts.map((text) => text[language]) }))
      return { running: [...runner.running], runs }
    },
    'hooks/preview': (/** @type {TestRequest} */ { hook, workspaceId }, signal, language) =>
      sidecar.call('hooks/preview', { hook, cwd: folderOf(workspaceId) }, { ...reading, signal, language }),
    async 'hooks/test'(/** @type {TestRequest} */ { hook, input, workspaceId }, signal, language) {
      const params = { hook, input, cwd: folderOf(workspaceId) }
      // The sidecar ends a test at the hook's own timeout, and the user can cancel it sooner.
      const result = await runner.cancellable(signal, (cancel) =>
        sidecar.call('hooks/test', params, { timeoutMs: Infinity, cancel, language }),
      )
      runner.record(result.run, true)
      return result
    },
  })
}
