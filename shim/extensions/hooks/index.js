// Hooks: the user's shell commands at points of a session. See docs/hooks.md.
import { PAGE_DEADLINE_MS, expose, workspaceById } from '../../route.js'
import { useSidecar } from '../../sidecar/index.js'
import { Runner } from './runner.js'
import { Sessions } from './sessions.js'
import { hookTools } from './tools.js'
import { hookTurns } from './turns.js'

/** @import { HookDraft, Methods } from '../../../schemas/protocol.js' */
/** @import { Context } from '../../host.js' */

const FIBER_UNLOADING = 5
/** dsh gives its plugins 5 s to unload. */
const SHUTDOWN_GRACE_MS = 4000

/** @param {Context} ctx */
export function apply(ctx) {
  const sidecar = useSidecar(ctx)
  const runner = new Runner(ctx, sidecar)
  const sessions = new Sessions(ctx, runner)
  hookTurns(ctx, runner, sessions)
  hookTools(ctx, runner)

  ctx.effect(() => {
    const release = sidecar.hold()
    return async () => {
      // Switching the row off ends no session.
      const isShutdown = ctx.root.fiber.state === FIBER_UNLOADING
      if (isShutdown) sessions.endAll()
      await runner.close(isShutdown ? SHUTDOWN_GRACE_MS : 0)
      await release()
    }
  })

  // None of these takes a path.
  for (const method of /** @type {const} */ (['hooks/list', 'hooks/save', 'hooks/delete', 'hooks/switch'])) {
    expose(ctx, {
      [method]: (/** @type {Methods[typeof method]['params']} */ params, signal) =>
        sidecar.call(method, params, { signal, timeoutMs: PAGE_DEADLINE_MS, repeatable: method === 'hooks/list' }),
    })
  }
  expose(ctx, {
    'hooks/recent': () => ({ runs: runner.recent }),
    'hooks/test': (/** @type {{ hook: HookDraft, workspaceId?: string }} */ { hook, workspaceId }, signal) =>
      runner.test(hook, workspaceId ? workspaceById(ctx, workspaceId).path : undefined, signal),
  })
}
