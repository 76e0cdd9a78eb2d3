// Hooks: the user's commands that run at points of a session. See docs/hooks.md.
import { useSidecar } from '../../sidecar/index.js'
import { followKnownFiles } from './known-files.js'
import { exposeToPage } from './page.js'
import { followSessions } from './sessions.js'
import { hookCalls } from './tools.js'
import { hookTurns } from './turns.js'

/** @import { Context } from '../../host.js' */

const FIBER_UNLOADING = 5
/** dsh gives its plugins 5 s to unload. */
const SHUTDOWN_GRACE_MS = 4000

/** @param {Context} ctx */
export function apply(ctx) {
  const sidecar = useSidecar(ctx)
  const sessions = followSessions(ctx, sidecar)
  const { runner } = sessions
  const watchKnownFiles = followKnownFiles(ctx, sidecar, runner)
  hookTurns(ctx, sessions, watchKnownFiles)
  hookCalls(ctx, sidecar, runner, watchKnownFiles)
  exposeToPage(ctx, sidecar, runner)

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
}
