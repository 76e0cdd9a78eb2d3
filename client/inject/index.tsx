import { addToSlot, type ClientContext } from '../core'
import { ROW_ID } from './config'
import { ConfigEditor } from './editor'
import { Page } from './Page'
import { SessionButton } from './SessionButton'
import './styles.css'

export const inject = ['slots', 'configForms', 'remote', 'remote.settings']

export function apply(ctx: ClientContext): void {
  // It outlives the page, so that leaving the page drops neither a write in flight nor a refused draft.
  const editor = new ConfigEditor(ctx)
  ctx.effect(() => editor.start())
  addToSlot(ctx, { name: 'plugins.bundle.config', key: 'dsh-prompt-file-injector' }, () => <Page editor={editor} />)

  const inHeader = { name: 'conversation.session.header.utilities', id: 'injected-files', order: 10 }
  ctx.effect(() => ctx.configForms.whileServed([ROW_ID], () => addToSlot(ctx, inHeader, SessionButton)))
}
