// What the guards show in a conversation.
import { addToSlot, type ClientContext } from '../core'
import { NODE_KIND, noticeDefinition, ungroupRefusedCalls } from './nodes'
import { NoticeRow } from './NoticeRow'
import './notice.css'

export const inject = ['slots', 'uiConversation']

export function apply(ctx: ClientContext): void {
  addToSlot(ctx, { name: 'conversation.chat.node', key: NODE_KIND }, NoticeRow)
  // dsh defines its own nodes before it opens this slot, and builds every node again when a definition is added.
  ctx.slots.inject('conversation.chat.node', () => {
    const disposers = [ungroupRefusedCalls(ctx), ctx.uiConversation.events.register(noticeDefinition)]
    return () => disposers.forEach((dispose) => dispose())
  })
}
