// The browser's only way to the host. A method is on the allow-list while the row that exposed it runs.
import { Outage, Refusal, wordingOf } from './errors.js'
import { MISSING } from './wording.js'

/** @import { Agent, Context, Workspace } from './host.js' */
/** @import { Language } from './sidecar/connection.js' */

/** @typedef {(params: never, signal: AbortSignal, language: Language) => unknown} Handler */

/** For a sidecar call that a page waits for. */
export const PAGE_DEADLINE_MS = 30_000

/** @type {Map<string, Handler>} */
const allowed = new Map()

/**
 * A handler's params come from the browser: pass on only the fields that it may choose.
 * @param {Context} ctx
 * @param {Record<string, Handler>} handlers by method name
 */
export function expose(ctx, handlers) {
  ctx.effect(() => {
    for (const [method, handler] of Object.entries(handlers)) allowed.set(method, handler)
    return () => {
      for (const [method, handler] of Object.entries(handlers)) {
        if (allowed.get(method) === handler) allowed.delete(method)
      }
    }
  })
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
export async function answer(request) {
  const body = /** @type {{ method?: unknown, params?: unknown, language?: unknown } | undefined} */ (
    await request.json().catch(() => {})
  )
  if (typeof body?.method !== 'string') return refuse(400, 'bad-request', 'The body must be JSON with a method.')
  const handler = allowed.get(body.method)
  const language = body.language === 'zh' ? 'zh' : 'en'
  if (!handler) return refuse(404, 'unknown-method', MISSING.method(body.method)[language])
  try {
    const result = await handler(/** @type {never} */ (body.params ?? {}), request.signal, language)
    return Response.json({ result: result ?? null })
  } catch (error) {
    const code = error instanceof Refusal || error instanceof Outage ? error.code : 'internal'
    return refuse(200, code, wordingOf(error)[language])
  }
}

/**
 * @param {number} status
 * @param {string} code
 * @param {string} message
 */
const refuse = (status, code, message) => Response.json({ error: { code, message } }, { status })

/**
 * @param {Context} ctx
 * @param {string} id
 * @returns {Workspace}
 */
export function workspaceById(ctx, id) {
  const workspaces = ctx.get('workspaceRegistry')?.list() ?? []
  const workspace = workspaces.find((candidate) => candidate.id === id)
  if (!workspace) throw new Refusal('workspace-not-found', MISSING.workspace)
  return workspace
}

/**
 * Resumes the session if it is closed.
 * @param {Context} ctx
 * @param {string} id
 * @returns {Promise<Agent>}
 */
export async function agentById(ctx, id) {
  const agent = ctx.get('agents')?.get(id) ?? (await ctx.get('sessionController')?.resolveAgent(id))?.agent
  if (!agent) throw new Refusal('session-not-found', MISSING.session(id))
  return agent
}
