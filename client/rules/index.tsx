import { addPluginsTab, currentText, type ClientContext } from '../core'
import './api'
import { messages } from './messages'
import { RulesTab } from './RulesTab'
import './rules.css'

export const inject = ['slots']

export function apply(ctx: ClientContext): void {
  addPluginsTab(ctx, { id: 'rules', order: 9, label: () => currentText(messages).title }, RulesTab)
}
