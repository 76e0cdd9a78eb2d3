// @ts-nocheck: test code, which `npm start` borrows
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import http from 'node:http'
import { json } from 'node:stream/consumers'
import { ModelRequest } from './request.js'

/** A reply that calls one tool. */
export function toolCall(name, input = {}) {
  return { calls: [{ name, input }] }
}

/** A reply that makes several `toolCall`s in one message. */
export function toolCalls(...replies) {
  return { calls: replies.flatMap((reply) => reply.calls) }
}

/** A reply that fails with an HTTP status. */
export function httpError(status, message) {
  return { status, message }
}

/** The provider's answer to a request that is too long: dsh compacts and tries again. */
export const overflow = httpError(400, "This model's maximum context length is 1000000 tokens.")

export const COMPACTION_SUMMARY = 'Earlier work, summarised.'
const OWN_ANSWERS = { title: 'Scripted session', compaction: COMPACTION_SUMMARY }

function contentBlocks({ text, calls = [] }) {
  const toolBlocks = calls.map(({ name, input }) => [
    { type: 'tool_use', id: `call_${randomUUID()}`, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ])
  if (text === undefined) return toolBlocks
  return [
    [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ],
    ...toolBlocks,
  ]
}

function respond(response, request, reply) {
  if (reply.status) {
    response.writeHead(reply.status, { 'content-type': 'application/json' })
    response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message: reply.message } }))
    return
  }
  const send = (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`)
  // dsh decides when to compact from the reported usage, so it has to grow with the request.
  const usage = { input_tokens: Math.ceil(request.text.length / 4), output_tokens: 1 }
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  send('message_start', {
    message: { id: randomUUID(), role: 'assistant', model: request.body.model, content: [], usage },
  })
  contentBlocks(reply).forEach(([block, delta], index) => {
    send('content_block_start', { index, content_block: block })
    send('content_block_delta', { index, delta })
    send('content_block_stop', { index })
  })
  send('message_delta', { delta: { stop_reason: reply.calls?.length ? 'tool_use' : 'end_turn' }, usage })
  send('message_stop')
  response.end()
}

/** The API that dsh and Claude Code speak: the path of a step, how to read its request, and how to answer. */
export const MESSAGES = { path: /\/messages(\?|$)/, read: (headers, body) => new ModelRequest(headers, body), respond }

/**
 * A model on 127.0.0.1 that records each request and answers from scripts. A reply is a text, a `toolCall`,
 * `toolCalls`, `httpError`, `overflow`, or a function (async too) from the request to one of these.
 */
export class ScriptedModel {
  /** Every `ModelRequest`, of all kinds and sessions. */
  requests = []
  /** The reply to a step that no script covers. */
  defaultReply
  #api
  #scripts = new Set()
  #failures = []
  #server = http.createServer((incoming, response) => this.#answer(incoming, response))

  /** @param {unknown} defaultReply */
  static async start(defaultReply = 'Done.', api = MESSAGES) {
    const model = new ScriptedModel()
    model.defaultReply = defaultReply
    model.#api = api
    await once(model.#server.listen(0, '127.0.0.1').unref(), 'listening')
    return model
  }

  get url() {
    return `http://127.0.0.1:${this.#server.address().port}`
  }

  /**
   * Gives `replies`, one each, to the next steps that `match`: a session id, or a test of the request (for a session
   * whose id is not known yet, such as a subagent's). Returns a function that drops the unused replies.
   */
  script(match, replies) {
    const matches = typeof match === 'function' ? match : (request) => request.sessionId === match
    const script = { matches, replies: [...replies] }
    this.#scripts.add(script)
    return () => this.#scripts.delete(script)
  }

  /** The agent steps among the requests: all, or one session's. */
  steps(sessionId) {
    return this.requests.filter((request) => request.kind === 'step' && (!sessionId || request.sessionId === sessionId))
  }

  /** Throws what a reply function threw, so that an assertion inside one fails its test. */
  rethrow() {
    const [failure] = this.#failures.splice(0)
    if (failure) throw failure
  }

  close() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  async #replyTo(request) {
    if (request.kind !== 'step') return OWN_ANSWERS[request.kind]
    const script = [...this.#scripts].find(({ matches, replies }) => replies.length && matches(request))
    const reply = script ? script.replies.shift() : this.defaultReply
    return typeof reply === 'function' ? reply(request) : reply
  }

  async #answer(incoming, response) {
    if (incoming.method !== 'POST' || !this.#api.path.test(incoming.url)) return void response.writeHead(404).end()
    try {
      const request = this.#api.read(incoming.headers, await json(incoming))
      this.requests.push(request)
      const reply = await this.#replyTo(request)
      this.#api.respond(response, request, typeof reply === 'string' ? { text: reply } : reply)
    } catch (error) {
      if (error.code !== 'ECONNRESET') this.#failures.push(error)
      respond(response, undefined, httpError(400, `The script failed: ${error.message}`))
    }
  }
}
