// Reads a message's attachments back from dsh's store, so that a page can put them into the composer again.
import { buffer } from 'node:stream/consumers'

/** @import { ReturnedAttachment } from './composer-feed.js' */
/** @import { AttachmentRef, ContentBlock, Context } from './host.js' */

/** For one message. They travel in a JSON answer. */
const MAX_BYTES = 64 << 20

/**
 * Never rejects: an attachment that is over the limit, or cannot be read, comes without `base64`.
 * @param {Context} ctx
 * @param {ContentBlock[]} content
 * @returns {Promise<ReturnedAttachment[]>}
 */
export function readAttachments(ctx, content) {
  const store = ctx.get('attachments')
  let room = MAX_BYTES
  /** @type {(type: string, ref: AttachmentRef) => Promise<string | undefined>} */
  async function read(type, ref) {
    if (!store || ref.bytes > room) return undefined
    room -= ref.bytes
    const bytes = type === 'image' ? (await store.readImage(ref)).data : await buffer(store.readFileStream(ref))
    return Buffer.from(bytes).toString('base64')
  }
  const blocks = content.flatMap(({ type, attachment }) => (attachment ? [{ type, ref: attachment }] : []))
  return Promise.all(
    blocks.map(async ({ type, ref }) => ({
      name: ref.name ?? type,
      mediaType: ref.mediaType,
      base64: await read(type, ref).catch(() => undefined),
    })),
  )
}
