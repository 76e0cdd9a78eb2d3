import { useEffect } from 'react'
import { Store, useChatWorkspace, useStore, useText, useWorkspaces } from '../core'
import { Banner, ErrorBanner, Note, WhileTyping, commonMessages, useScope } from '../ui'
import { CostSection } from './CostSection'
import type { ConfigEditor, Draft, EditorState } from './editor'
import { EntryList } from './EntryList'
import { BaseFolder } from './FileList'
import { messages } from './messages'
import { useReport } from './report'
import { RefusedHandEdit, RefusedSave } from './SaveProblem'
import { SettingsSection } from './SettingsSection'
import { Warnings } from './Warnings'

export const isPageOpen = new Store(false)

function Form({ editor, state, draft }: { editor: ConfigEditor; state: EditorState; draft: Draft }) {
  const t = useText(messages)
  const [firstWorkspace] = useWorkspaces()
  const ofChat = useChatWorkspace()
  // This page has no Global, which a tab may have chosen.
  const { workspaceId, path } = useScope() ?? ofChat ?? firstWorkspace ?? {}
  const { report, filesOf, repeatOf, error, isSidecarDown, reload } = useReport(draft, workspaceId)
  return (
    <BaseFolder.Provider value={path}>
      <fieldset className="pfi-page" disabled={!state.writable}>
        {state.refusal ? <RefusedSave editor={editor} refusal={state.refusal} /> : <RefusedHandEdit />}
        {!state.writable && <Banner tone="neutral">{t.readOnly}</Banner>}
        <ErrorBanner error={error} title={isSidecarDown ? t.sidecarDown : t.checkFailed} onRetry={reload} />
        <EntryList
          editor={editor}
          rows={draft.rows}
          saving={state.saving}
          workspaceId={workspaceId}
          filesOf={filesOf}
          repeatOf={repeatOf}
        />
        <Note>{t.seeRules}</Note>
        {report && (
          <>
            <Warnings warnings={report.otherWarnings} />
            {report.files.length + report.instructionFiles.length > 0 && <CostSection report={report} />}
          </>
        )}
        <SettingsSection settings={draft.settings} onChange={(change) => editor.set(change)} />
      </fieldset>
    </BaseFolder.Provider>
  )
}

/** The injector's part of the plugin's page. */
export function Page({ editor }: { editor: ConfigEditor }) {
  const t = useText(messages)
  const common = useText(commonMessages)
  const state = useStore(editor.state)
  useEffect(() => {
    isPageOpen.set(true)
    return () => isPageOpen.set(false)
  }, [])
  if (state.status === 'unavailable') return <Banner tone="neutral">{t.rowOff}</Banner>
  if (!state.draft) return <Note>{common.loading}</Note>
  return (
    <WhileTyping.Provider value={editor.hold}>
      <Form editor={editor} state={state} draft={state.draft} />
    </WhileTyping.Provider>
  )
}
