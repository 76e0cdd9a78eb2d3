// @ts-nocheck: test code, which `npm start` borrows
function blocksOf(content) {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])
}

function textsOf(content) {
  return blocksOf(content).flatMap((block) => {
    if (block.type === 'tool_result') return textsOf(block.content)
    return block.type === 'text' ? [block.text] : []
  })
}

function kindOf(headers, body) {
  if (headers['x-deepseek-harness-compact']) return 'compaction'
  const asksForTitle = !body.tools?.length && textsOf(body.system).join().includes('Create a concise title')
  return asksForTitle ? 'title' : 'step'
}

/** One request as the model received it. `body` is the wire JSON; the rest reads it. */
export class ModelRequest {
  constructor(headers, body) {
    this.body = body
    this.sessionId = headers['x-deepseek-harness-session-id']
    /** `step`, `title` or `compaction` */
    this.kind = kindOf(headers, body)
  }

  /** The leading system prompt. A later one is a message with the role `system`. */
  get system() {
    return textsOf(this.body.system).join('\n')
  }

  /** `{ role, texts, text }` for each message. dsh joins neighbouring user messages: `texts` keeps them apart. */
  get messages() {
    return this.body.messages.map(({ role, content }) => {
      const texts = textsOf(content)
      return { role, texts, text: texts.join('\n') }
    })
  }

  /** Every text block of every message in order, tool results included. */
  get texts() {
    return this.messages.flatMap((message) => message.texts)
  }

  /** The text blocks after the model's last answer. */
  get newTexts() {
    const { messages } = this
    const lastAnswer = messages.findLastIndex((message) => message.role === 'assistant')
    return messages.slice(lastAnswer + 1).flatMap((message) => message.texts)
  }

  /** All that the model reads, apart from tool declarations. */
  get text() {
    return [this.system, ...this.texts].join('\n')
  }

  get toolNames() {
    return (this.body.tools ?? []).map((tool) => tool.name)
  }

  /** `{ name, text, isError }` for each tool result in the history, oldest first. */
  get toolResults() {
    const blocks = this.body.messages.flatMap((message) => blocksOf(message.content))
    const names = new Map(blocks.filter((block) => block.type === 'tool_use').map((call) => [call.id, call.name]))
    return blocks
      .filter((block) => block.type === 'tool_result')
      .map((block) => ({
        name: names.get(block.tool_use_id),
        text: textsOf(block.content).join('\n'),
        isError: Boolean(block.is_error),
      }))
  }

  /** How often `needle` occurs in `text`. */
  count(needle) {
    return this.text.split(needle).length - 1
  }
}
