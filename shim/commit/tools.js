// Carries a tool call to the sidecar.
import { TEXT_OUTPUT } from '../confined/confine.js'

/** @import { CommitToolResult, ToolDeclaration } from '../../schemas/protocol.js' */
/** @import { Agent, ToolDefinition } from '../host.js' */
/** @import { Plans } from './plans.js' */

/**
 * @param {ToolDeclaration} tool
 * @param {Agent} agent
 * @param {Plans} plans
 * @returns {ToolDefinition}
 */
export function defineTool(tool, agent, plans) {
  const output = {
    ...TEXT_OUTPUT,
    // This goes into the session log, which dsh uploads. So a card gets a reference, and fetches the rest.
    /** @type {(args: unknown, value: CommitToolResult) => object} */
    presentationMeta: (_, { revision }) => (revision ? { sessionId: agent.id, revision } : {}),
  }
  return { ...tool, output, execute: (args, { signal }) => plans.callTool(agent, tool.name, args, signal) }
}
