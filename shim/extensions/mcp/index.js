// MCP servers: those of $DSH_HOME/mcp.json for every session, and each workspace's own for its sessions.
import { existsSync } from 'node:fs'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'
import { useSidecar } from '../../sidecar/index.js'
import { waitFor } from '../../waiting.js'
import { reportInChats } from './chat.js'
import { Manager } from './manager.js'
import { servePage } from './page.js'
import { redactCalls } from './redaction.js'

/** @import { Context } from '../../host.js' */

export const inject = ['tools']

/** How long a session waits for a sidecar that has not read mcp.json yet. */
const PLAN_WAIT_MS = 2000

/** @param {Context} ctx */
export function apply(ctx) {
  const sidecar = useSidecar(ctx)
  const manager = new Manager(ctx, sidecar)
  redactCalls(ctx, sidecar, (isCalled, agent) => manager.secrets(isCalled, agent))
  reportInChats(ctx, sidecar, manager)
  servePage(ctx, sidecar, manager)

  // Boot waits for no server. A session waits for those that are still starting, so its first request has the tools.
  const applied = existsSync(dshHomePath('mcp.json')) ? manager.apply().catch(() => {}) : undefined
  ctx.on('agent/created', async () => {
    await waitFor(applied, { timeoutMs: PLAN_WAIT_MS })
    await manager.shared.started()
  })
}
