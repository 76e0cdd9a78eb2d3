// Claude Code's agent files, as subagents that the model can start. See docs/agents.md.
import { useSidecar } from '../../sidecar/index.js'
import { equipSubagents } from './children.js'
import { offerAgents } from './tool.js'

/** @import { Context } from '../../host.js' */

export const inject = ['agents', 'subagents', 'systemPrompt', 'tools']

/** @param {Context} ctx */
export async function apply(ctx) {
  const sidecar = useSidecar(ctx)
  await Promise.all([equipSubagents(ctx, sidecar), offerAgents(ctx, sidecar)])
}
