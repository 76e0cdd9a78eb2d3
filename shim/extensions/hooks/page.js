// The methods that the Hooks tab may call. None of them takes a path from the browser.
import { PAGE_DEADLINE_MS, expose, workspaceById } from '../../route.js'
import { locationOf } from '../location.js'

/** @import { HookTestResult } from '../../../schemas/protocol.js' */
/** @import { Context } from '../../host.js' */
/** @import { CallOptions, Connection } from '../../sidecar/connection.js' */
/** @import { Runner } from './runner.js' */

/** @typedef {{ workspaceId?: string }} PageParams and the method's own */

const METHODS = /** @type {const} */ (['hooks/list', 'hooks/preview', 'hooks/save', 'hooks/delete', 'hooks/switch'])

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Runner} runner
 */
export function exposeToPage(ctx, sidecar, runner) {
  /** @type {(method: typeof METHODS[number] | 'hooks/test', params: PageParams, options: CallOptions) => Promise<unknown>} */
  function forward(method, params, options) {
    const cwd = params.workspaceId ? workspaceById(ctx, params.workspaceId).path : undefined
    return sidecar.call(method, { ...params, cwd, location: locationOf(ctx, cwd) }, options)
  }

  for (const method of METHODS) {
    const options = { timeoutMs: PAGE_DEADLINE_MS, repeatable: method === 'hooks/list' || method === 'hooks/preview' }
    expose(ctx, { [method]: (params, signal, language) => forward(method, params, { ...options, signal, language }) })
  }
  expose(ctx, {
    'hooks/recent': () => ({ running: [...runner.runs.running], runs: runner.runs.recent }),
    async 'hooks/test'(params, signal, language) {
      // The sidecar ends a test at the hook's own timeout, and the user can cancel it sooner.
      const test = (/** @type {AbortSignal} */ cancel) =>
        forward('hooks/test', params, { timeoutMs: Infinity, cancel, language })
      const result = /** @type {HookTestResult} */ (await runner.cancellable(signal, test))
      runner.record(result.run, true)
      return result
    },
  })
}
