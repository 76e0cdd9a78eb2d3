// Runs the hooks that are no command: a call of the session's model, a subagent, an HTTP post or an MCP tool.
import { randomUUID } from 'node:crypto'
import { BlockAssembler } from '@deepseek-ai/dsh-llm'
import { scopeTarget } from '@deepseek-ai/dsh-scope'
import { mainAgentOf } from '../../ask.js'
import { WordedError } from '../../errors.js'
import { textOf, userMessage } from '../../messages.js'
import { waitFor } from '../../waiting.js'
import { MISSING } from '../../wording.js'
import { describe } from '../mcp/client.js'
import { newJudgeId } from './roles.js'
import { modelOf } from './session-facts.js'

/** @import { HookOutcome, HookProcess, HookRequest } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, ToolResult } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/**
 * @template {HookRequest['kind']} Kind
 * @typedef {Extract<HookRequest, { kind: Kind }>} RequestOf
 */
/** @typedef {{ text: string, code?: number, truncated?: boolean }} Answer */

/**
 * Rejects when the request could not be made, or was cancelled.
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Agent | undefined} agent
 * @param {{ request: HookRequest, process: HookProcess, label: string }} job
 * @param {AbortSignal} cancel
 * @returns {Promise<HookOutcome>}
 */
export async function runRequest(ctx, sidecar, agent, { request, process, label }, cancel) {
  const deadline = AbortSignal.timeout(process.timeoutMs)
  const signal = AbortSignal.any([cancel, deadline])
  function send() {
    if (request.kind === 'http') return post(request, process, signal)
    if (!agent) throw new WordedError(MISSING.hookSession)
    if (request.kind === 'model') return askModel(ctx, sidecar, agent, request, signal)
    if (request.kind === 'subagent') return askSubagent(ctx, agent, request.prompt, label, signal)
    return callTool(ctx, mainAgentOf(ctx, agent), request, signal)
  }
  try {
    const { text, code = 0, truncated = false } = await send()
    signal.throwIfAborted()
    return { ending: { kind: 'exited', code }, stdout: text, stderr: '', truncated }
  } catch (error) {
    if (deadline.aborted) return { ending: { kind: 'timedOut' }, stdout: '', stderr: '', truncated: false }
    throw error instanceof WordedError ? error : new Error(describe(error), { cause: error })
  }
}

/**
 * @param {RequestOf<'http'>} request
 * @param {HookProcess} process
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
async function post({ url, headers }, { stdin, maxOutputBytes }, signal) {
  // fetch would quote an address that it cannot parse, with any token in it.
  const address = new URL(url)
  // The user has trusted this address, and not the one that it may point to.
  const { ok, status, body } = await fetch(address, {
    method: 'POST',
    headers,
    body: stdin,
    redirect: 'manual',
    signal,
  })
  const code = ok ? 0 : status
  let text = ''
  for await (const part of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += part
    if (text.length > maxOutputBytes) return { text: text.slice(0, maxOutputBytes), code, truncated: true }
  }
  return { text, code }
}

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Agent} agent
 * @param {RequestOf<'model'>} request
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
async function askModel(ctx, sidecar, agent, { system, prompt, needsConversation }, signal) {
  const [llm, { provider, model, reasoningEffort }] = [ctx.get('llm'), modelOf(ctx, agent)]
  if (!llm || !provider || !model) throw new WordedError(MISSING.model)
  const params = { sessionId: agent.session.id }
  const before = needsConversation && (await sidecar.call('hooks/conversation', params, { signal, repeatable: true }))
  const messages = [userMessage((before ? before.text : '') + prompt, { kind: 'user' })]
  const answer = new BlockAssembler()
  for await (const chunk of llm.stream({ provider, model, reasoningEffort, system, messages, signal }))
    answer.push(chunk)
  if (answer.finish.failure) throw new Error(answer.finish.failure.message)
  return { text: textOf(answer.blocks()) }
}

/**
 * @param {Context} ctx
 * @param {Agent} parent
 * @param {string} prompt
 * @param {string} label
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
async function askSubagent(ctx, parent, prompt, label, signal) {
  const subagents = ctx.get('subagents')
  if (!subagents) throw new WordedError(MISSING.subagents)
  const request = { parent, prompt: [{ type: 'text', text: prompt }] }
  const start = { childId: newJudgeId(), label, signal, request }
  const judge = await subagents.startActivation({ ...start, provider: 'spawn', delivery: 'caller' })
  try {
    return { text: textOf((await waitFor(judge.result, { signal }))?.output ?? []) }
  } finally {
    await judge.dispose()
  }
}

/**
 * The call skips the gate, since it is not the agent's. It does pass the listener that redacts a server's secrets.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {RequestOf<'tool'>} request
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
async function callTool(ctx, agent, { name, input }, signal) {
  const tools = ctx.get('tools')
  const tool = tools?.get(name, agent)
  if (!tools || !tool) throw new WordedError(MISSING.tool(name))
  const execution = { name, callId: randomUUID(), arguments: Object(input), agent, signal }
  /** @returns {Promise<ToolResult>} */
  async function run() {
    try {
      return { isError: false, content: [], value: await tool?.execute(execution.arguments, execution) }
    } catch (error) {
      return { isError: true, content: [], error: { message: describe(error) } }
    }
  }
  const { isError, error, value } = await ctx.waterfall(scopeTarget(tools, agent), 'tools/execute', execution, run)
  if (isError) throw new Error(error?.message)
  return { text: textOf(Object(value).content ?? []) }
}
