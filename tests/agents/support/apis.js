// The model APIs of Codex, Gemini CLI and Copilot CLI, each in the shape of `MESSAGES` in tests/support/model.js.
import { randomUUID } from 'node:crypto'

/** Every string in a JSON value. */
const stringsIn = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn))

/** The fields of a `ModelRequest` that every API has. */
function request(body, system, history, isFromModel) {
  const newTexts = stringsIn(history.slice(history.findLastIndex(isFromModel) + 1))
  return { kind: 'step', body, text: stringsIn([system, history]).join('\n'), newTexts }
}

function stream(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const lines = events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
  response.end(lines.join(''))
}

function responsesItem({ name, input }) {
  const call = { call_id: randomUUID(), name }
  if (typeof input === 'string') return { type: 'custom_tool_call', ...call, input }
  return { type: 'function_call', ...call, arguments: JSON.stringify(input) }
}

export const RESPONSES = {
  path: /\/responses$/,
  read: (_, body) =>
    request(body, body.instructions, body.input, (item) => item.role === 'assistant' || item.type?.endsWith('_call')),
  respond(response, _, { text, calls }) {
    const id = randomUUID()
    const message = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }
    stream(response, [
      { type: 'response.created', response: { id } },
      ...(calls?.map(responsesItem) ?? [message]).map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { id } },
    ])
  },
}

export const GENERATE_CONTENT = {
  path: /:streamGenerateContent/,
  read: (_, body) => request(body, body.systemInstruction, body.contents, ({ role }) => role === 'model'),
  respond(response, _, { text, calls }) {
    const parts = calls?.map(({ name, input }) => ({ functionCall: { name, args: input } })) ?? [{ text }]
    stream(response, [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }])
  },
}

export const CHAT_COMPLETIONS = {
  path: /\/chat\/completions$/,
  read: (_, body) => request(body, [], body.messages, ({ role }) => role === 'assistant'),
  respond(response, { body }, { text, calls }) {
    const toolCalls = calls?.map(({ name, input }, index) => ({
      index,
      id: randomUUID(),
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }))
    const delta = { role: 'assistant', content: text, tool_calls: toolCalls }
    const choices = [{ index: 0, delta, finish_reason: calls ? 'tool_calls' : 'stop' }]
    stream(response, [{ id: randomUUID(), object: 'chat.completion.chunk', model: body.model, choices }, '[DONE]'])
  },
}
