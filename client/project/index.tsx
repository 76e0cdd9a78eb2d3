import { addPluginsTab, addToDock, currentText, type ClientContext } from '../core'
import { announceChoice } from './changes'
import { messages } from './messages'
import { Offer } from './Offer'
import { ProjectTab } from './ProjectTab'

export const inject = ['slots']

export function apply(ctx: ClientContext): void {
  addPluginsTab(ctx, { id: 'project', order: 10, label: () => currentText(messages).title }, ProjectTab)
  addToDock(ctx, { id: 'prompt-file-injector-project', order: 5 }, Offer)
  ctx.on('command/executed', (_sessionId, name) => {
    if (name === 'project') announceChoice()
  })
}
