import type { Carried } from '../../schemas/protocol'
import { useCall, useText, useWorkspaces } from '../core'
import {
  Banner,
  CodeBlock,
  ErrorBanner,
  Fold,
  IconButton,
  Note,
  Popover,
  Section,
  Stack,
  commonMessages,
  formatCount,
} from '../ui'
import { BaseFolder, CarriedList, FileList } from './FileList'
import { messages } from './messages'
import { useRefresh } from './report'
import { Warnings } from './Warnings'

function CarriedSection({ title, note, carried }: { title: string; note?: string; carried: Carried }) {
  const t = useText(messages)
  if (!carried.files.length && !note) return null
  const aside = carried.tokens > 0 && t.tokens(formatCount(carried.tokens))
  return (
    <Section title={title} aside={aside} description={note}>
      {carried.files.length > 0 && <CarriedList files={carried.files} />}
    </Section>
  )
}

function SessionFiles({ sessionId }: { sessionId: string }) {
  const t = useText(messages)
  const common = useText(commonMessages)
  const source = useCall('inject/conversation', { sessionId })
  useRefresh(source)
  const { data: report, error } = source
  if (error) return <ErrorBanner error={error} onRetry={source.reload} />
  if (!report) return <Note>{common.loading}</Note>
  const { given, next, others } = report
  const isEmpty = !given.files.length && !next.files.length && !others.length

  return (
    <Stack className="pfi-session-files">
      {report.sizeWarning && <Banner tone="warning">{report.sizeWarning}</Banner>}
      {report.isBlockOutdated && <Banner>{t.blockOutdated}</Banner>}
      {isEmpty ? (
        <Note>{t.sessionEmpty}</Note>
      ) : (
        <CarriedSection title={t.groups.given} note={given.files.length ? undefined : t.nothingGiven} carried={given} />
      )}
      {next.files.length > 0 && <CarriedSection title={t.groups.next} note={t.nextIsPredicted} carried={next} />}
      {(['waiting', 'skipped'] as const).map((status) => {
        const files = others.filter((file) => file.status === status)
        return (
          files.length > 0 && (
            <Section key={status} title={t.groups[status]} aside={files.length}>
              <FileList files={files} />
            </Section>
          )
        )
      })}
      <Warnings warnings={report.warnings} />
      {report.system && (
        <Fold title={t.systemText}>
          <CodeBlock label={t.systemText} text={report.system} />
        </Fold>
      )}
    </Stack>
  )
}

/** In a conversation's header: dsh's chat view does not show what a plugin adds. */
export function SessionButton({ sessionId }: { sessionId: string }) {
  const t = useText(messages)
  const workspace = useWorkspaces().find(({ sessionIds }) => sessionIds.includes(sessionId))
  return (
    <Popover
      label={t.session}
      align="end"
      width={440}
      trigger={(props) => <IconButton icon="file" label={t.session} {...props} />}
    >
      <BaseFolder.Provider value={workspace?.path}>
        <SessionFiles sessionId={sessionId} />
      </BaseFolder.Provider>
    </Popover>
  )
}
