// The row `prompt-file-injector-ui`: dsh hangs the browser half on it, and it owns the route and `/project`.
import { exposeComposer } from './composer.js'
import { applyProject } from './project/index.js'
import { answer, expose } from './route.js'
import { useSidecar } from './sidecar/index.js'

/** @import { Context } from './host.js' */

export const name = 'prompt-file-injector-ui'

/** @param {Context} ctx */
export function apply(ctx) {
  const sidecar = useSidecar(ctx)
  expose(ctx, { 'sidecar/health': (_params, _signal, language) => sidecar.health(language) })
  exposeComposer(ctx)
  applyProject(ctx, sidecar)
  // Unlike a raw web server route, this one is behind dsh's cookie, Origin and Host checks.
  ctx.inject(['connection'], ({ connection }) => {
    const path = '/api/prompt-file-injector/call'
    connection.fetch.register({ path, methods: ['POST'], requestBody: 'buffered', fetch: answer })
  })
}
