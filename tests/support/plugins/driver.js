// Runs the tests' functions inside dsh. They arrive over the parent's IPC channel, so no port is open for it.
import { inspect } from 'node:util'

export const name = 'test-driver'

export function apply(ctx) {
  const helpers = {
    /** Lives as long as the host: a place to keep values between calls. */
    state: {},
    /** Imports as a plugin would, so dsh's own packages are found. */
    load: (specifier) => import(specifier),
    /** The agent of a session, which is resumed if it is not live. */
    async agent(sessionId) {
      const resolved = await ctx.get('sessionController').resolveAgent(sessionId)
      if (!resolved.agent) throw resolved.error
      return resolved.agent
    },
  }

  async function run({ id, source, args }) {
    try {
      const result = await new Function(`return ${source}`)()(ctx, args, helpers)
      process.send({ id, result })
    } catch (error) {
      process.send({
        id,
        error: { message: error?.message ?? String(error), code: error?.code, inHost: inspect(error) },
      })
    }
  }

  process.on('message', run)
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'))
  process.channel.unref()
  ctx.effect(() => () => process.off('message', run))
  ctx.inject(['appReady'], ({ appReady }) => void appReady.onReady(() => process.send({ ready: true })))
}
