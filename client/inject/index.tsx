import { addToSlot, currentText, reportLateFailure, type ClientContext, type Dispose } from '../core'
import { ROW_ID } from './config'
import { ConfigEditor } from './editor'
import { Page, isPageOpen } from './Page'
import { saveMessages } from './SaveProblem'
import { SessionButton } from './SessionButton'
import './styles.css'

/** A refused change is told on whatever page the user has gone to, until they come back to it. */
function reportRefusalsElsewhere(editor: ConfigEditor): Dispose {
  let wasSaving = false
  let withdraw: Dispose | undefined
  const stopFollowingSaves = editor.state.subscribe(() => {
    const { saving, refusal } = editor.state.getSnapshot()
    if (wasSaving && !saving && refusal && !isPageOpen.getSnapshot()) {
      withdraw = reportLateFailure(currentText(saveMessages).lateFailure)
    }
    wasSaving = saving
  })
  const stopFollowingPage = isPageOpen.subscribe(() => withdraw?.())
  return () => {
    stopFollowingSaves()
    stopFollowingPage()
  }
}

export const inject = ['slots', 'configForms']

export function apply(ctx: ClientContext): void {
  // It outlives the page, so that leaving the page drops neither a write in flight nor a refused draft.
  const editor = new ConfigEditor(ctx)
  ctx.effect(() => editor.start())
  ctx.effect(() => reportRefusalsElsewhere(editor))
  addToSlot(ctx, { name: 'plugins.bundle.config', key: 'dsh-prompt-file-injector' }, () => <Page editor={editor} />)

  // A chat has no header before its first message; the second slot is above the composer until then.
  for (const name of ['conversation.session.header.utilities', 'conversation.hero.options']) {
    const show = () => addToSlot(ctx, { name, id: 'injected-files', order: 10 }, SessionButton)
    ctx.effect(() => ctx.configForms.whileServed([ROW_ID], show))
  }
}
