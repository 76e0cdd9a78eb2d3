// dsh's message shape.
import { randomUUID } from 'node:crypto'

/** @import { ContentBlock, Message } from './host.js' */

/**
 * The id is random because a counter would repeat after a restart, and dsh refuses a log with two equal ids.
 * @template {Message['source']} Source
 * @param {string} text
 * @param {Source} source its `kind` may never be `plugin`, and no field may be undefined
 * @returns {Message}
 */
export const userMessage = (text, source) => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source,
})

/**
 * @param {ContentBlock[]} content
 * @returns {string}
 */
export const textOf = (content) => content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
