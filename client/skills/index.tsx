import type { SkillsPage } from '../../shim/extensions/skills/page'
import { addPluginsTab, currentText, type ClientContext } from '../core'
import { SkillsTab } from './SkillsTab'
import { messages } from './messages'
import './skills.css'

declare module '../core/route' {
  interface ShimMethods extends SkillsPage {}
}

export const inject = ['slots']

export function apply(ctx: ClientContext): void {
  addPluginsTab(ctx, { id: 'skills', order: 11, label: () => currentText(messages).title }, SkillsTab)
}
