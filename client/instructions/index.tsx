import type { InstructionsPage } from '../../shim/extensions/instructions/page'
import { addPluginsTab, currentText, type ClientContext } from '../core'
import { InstructionsTab } from './InstructionsTab'
import { messages } from './messages'
import './instructions.css'

declare module '../core/route' {
  interface ShimMethods extends InstructionsPage {}
}

export const inject = ['slots']

export function apply(ctx: ClientContext): void {
  addPluginsTab(ctx, { id: 'instructions', order: 13, label: () => currentText(messages).title }, InstructionsTab)
}
