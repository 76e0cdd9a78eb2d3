// Opening a session of ours, beside the chat that asked for it.
import { userMessage } from '../messages.js'
import { agentById } from '../route.js'

/** @import { CommitModel } from '../../schemas/protocol.js' */
/** @import { Agent, Context, Message } from '../host.js' */

/**
 * @typedef {object} Opening
 * @property {string} cwd
 * @property {string} title
 * @property {string} prompt its first message
 * @property {Message} [context] goes to the model with the prompt, and is not shown in the chat
 * @property {CommitModel} [model] in place of dsh's default
 * @property {string} [preset] in place of dsh's default, if the profile has it
 */

/**
 * @param {Context} ctx
 * @param {string} sessionId
 * @param {Opening} opening
 */
export async function startSession(ctx, sessionId, opening) {
  const agent = await create(ctx, sessionId, opening)
  ctx.get('sessionTitle')?.rename(agent.session, opening.title)
  if (opening.context) agent.inject(opening.context)
  agent.followup(userMessage(opening.prompt, { kind: 'user' }))
}

/**
 * @param {Context} ctx
 * @param {string} sessionId
 * @param {Opening} opening
 * @returns {Promise<Agent>}
 */
async function create(ctx, sessionId, { cwd, model, preset }) {
  const controller = ctx.get('sessionController')
  if (!controller) return (await ctx.agents.create({ sessionId, meta: { cwd }, agentOptions: model })).agent
  const workspaces = ctx.get('workspaceRegistry')?.list() ?? []
  const workspaceId = workspaces.find((workspace) => workspace.path === cwd)?.id
  const presets = preset ? await ctx.get('agentPresets')?.list() : []
  const agentPreset = presets?.find(({ id, broken }) => id === preset && !broken)?.id
  await controller.create({ sessionId, agentPreset, ...(workspaceId ? { workspaceId } : { cwd }) })
  const agent = await agentById(ctx, sessionId)
  if (!model) return agent
  // The controller's `selectModel` would also change the default of every other session.
  const { maxTokens: _, ...selection } = model
  controller.agents.selectForNextRequest(agent, selection)
  return agent
}
