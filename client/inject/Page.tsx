import { useCallback, useEffect } from 'react'
import type { SetupChoice } from '../../schemas/protocol'
import { Store, call, useAction, useStore, useText, useWorkspaces } from '../core'
import { GuardsSection } from '../guard/GuardsSection'
import { announceChoice } from '../project/changes'
import { StatsSection } from '../stats/StatsSection'
import { Banner, ErrorBanner, Note, WhileTyping, commonMessages, useScope } from '../ui'
import { CostSection } from './CostSection'
import { configOf, type ConfigEditor, type Draft, type EditorState } from './editor'
import { EntryList } from './EntryList'
import { BaseFolder, Choose } from './FileList'
import { ProjectRules, UnloadedFolders, Warnings } from './Findings'
import { messages } from './messages'
import { useReport } from './report'
import { RefusedHandEdit, RefusedSave } from './SaveProblem'
import { SettingsSection } from './SettingsSection'

export const isPageOpen = new Store(false)

function Form({ editor, state, draft }: { editor: ConfigEditor; state: EditorState; draft: Draft }) {
  const t = useText(messages)
  const [firstWorkspace] = useWorkspaces()
  const { workspaceId, path } = useScope() ?? firstWorkspace ?? {}
  const { report, filesOf, repeatOf, error, isSidecarDown, reload } = useReport(draft, workspaceId)
  const choosing = useAction()
  const { run } = choosing
  const choose = useCallback(
    (choice: SetupChoice) => void run(() => call('project/choose', { workspaceId, choice }).finally(announceChoice)),
    [run, workspaceId],
  )
  return (
    <BaseFolder.Provider value={path}>
      <Choose.Provider value={choose}>
        <fieldset className="pfi-page" disabled={!state.writable}>
          {state.refusal ? <RefusedSave editor={editor} refusal={state.refusal} /> : <RefusedHandEdit />}
          {!state.writable && <Banner tone="neutral">{t.readOnly}</Banner>}
          <ErrorBanner error={error} title={isSidecarDown ? t.sidecarDown : t.checkFailed} onRetry={reload} />
          <ErrorBanner error={choosing.error} />
          <EntryList
            editor={editor}
            rows={draft.rows}
            saving={state.saving}
            workspaceId={workspaceId}
            filesOf={filesOf}
            repeatOf={repeatOf}
          />
          {report && (
            <>
              <ProjectRules report={report} />
              <Warnings warnings={report.otherWarnings} />
              <UnloadedFolders report={report} />
              {report.files.length + report.instructionFiles.length > 0 && <CostSection report={report} />}
            </>
          )}
          <GuardsSection workspaceId={workspaceId} config={configOf(draft)} />
          <StatsSection workspaceId={workspaceId} />
          <SettingsSection settings={draft.settings} onChange={(change) => editor.set(change)} />
        </fieldset>
      </Choose.Provider>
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
