import { useEffect, useMemo, useRef } from 'react'
import type { ConversationReport, InjectConfig, InjectFile, InjectReport, Methods } from '../../schemas/protocol'
import { CallError, useCall, usePolling, type Loaded } from '../core'
import { choicesMade } from '../project/changes'
import type { Row } from './config'
import { configOf, type Draft } from './editor'

declare module '../core/route' {
  interface ShimMethods {
    'inject/explain': {
      params: { sessionId: string } | { workspaceId?: string; config?: InjectConfig }
      result: InjectReport
    }
    'inject/conversation': { params: { sessionId: string }; result: ConversationReport }
    'inject/complete': { params: { workspaceId?: string; typed: string }; result: Methods['inject/complete']['result'] }
  }
}

/** Longer than a click, so that an answer set off by its blur cannot move the control under the pointer. */
const SETTLE_MS = 200
const REFRESH_MS = 5000

/** Files change without telling the page: ask again now and then, and when the user comes back from an editor. */
export function useRefresh(source: Loaded<unknown>): void {
  const { loading, reload } = source
  usePolling(source, REFRESH_MS)
  useEffect(() => {
    if (loading) return
    window.addEventListener('focus', reload)
    return () => window.removeEventListener('focus', reload)
  }, [loading, reload])
  useEffect(() => choicesMade.subscribe(reload), [reload])
}

/** What a new session in the workspace would get under the draft, saved or not. */
export function useReport(draft: Draft, workspaceId: string | undefined) {
  const params = { workspaceId, config: configOf(draft) }
  const source = useCall('inject/explain', params, { keepPrevious: true, delayMs: SETTLE_MS })
  const { data: report, error, loading, reload } = source
  useRefresh(source)

  // An answer counts entries by position, and rows may have moved since it was asked for.
  const askedRows = useRef(draft.rows)
  if (!loading) askedRows.current = draft.rows
  const asked = askedRows.current
  const byRow = useMemo(() => {
    const found = new Map(asked.map(({ id, entry }) => [id, { path: entry.path, files: [] as InjectFile[] }]))
    for (const file of report?.files ?? []) found.get(asked[file.entry ?? -1]?.id)?.files.push(file)
    return found
  }, [asked, report])

  function filesOf({ id, entry }: Row): InjectFile[] | undefined {
    const found = byRow.get(id)
    return report && found?.path === entry.path ? found?.files : undefined
  }

  const repeats = useMemo(
    () => new Map(report?.repeatedEntries.map(({ entry, earlier }) => [asked[entry]?.id, asked[earlier]?.id])),
    [asked, report],
  )
  /** The number of the earlier row that this one repeats. */
  function repeatOf({ id }: Row): number | undefined {
    if (!repeats.has(id)) return undefined
    return draft.rows.findIndex((row) => row.id === repeats.get(id)) + 1 || undefined
  }

  return {
    report,
    filesOf,
    repeatOf,
    error,
    reload,
    isSidecarDown: error instanceof CallError && error.code === 'sidecar-unavailable',
  }
}
