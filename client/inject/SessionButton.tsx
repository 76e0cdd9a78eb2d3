import type { InjectFile } from '../../schemas/protocol'
import { useCall, useText, useWorkspaces } from '../core'
import { Banner, CodeBlock, ErrorBanner, Fold, IconButton, Note, Popover, Section, Stack, commonMessages } from '../ui'
import { BaseFolder, FileList, useShorten } from './FileList'
import { Warnings } from './Findings'
import { messages } from './messages'
import { useRefresh } from './report'

const GROUPS = ['injected', 'due', 'waiting', 'skipped'] as const

/** The report is that of the next turn, so a file may be due and not given yet. */
function groupOf(file: InjectFile): (typeof GROUPS)[number] {
  return file.status === 'injected' && file.mode === 'whenNeeded' && file.givenInTurn === null ? 'due' : file.status
}

function SessionFiles({ sessionId }: { sessionId: string }) {
  const t = useText(messages)
  const common = useText(commonMessages)
  const short = useShorten()
  const source = useCall('inject/explain', { sessionId })
  useRefresh(source)
  const { data: report, error } = source
  if (error) return <ErrorBanner error={error} onRetry={source.reload} />
  if (!report) return <Note>{common.loading}</Note>

  function sentAs({ mode, trigger, givenInTurn, isOutdated }: InjectFile): string {
    const cause =
      trigger && 'value' in trigger && (trigger.kind === 'mention' ? `@${trigger.value}` : short(trigger.value))
    return [
      t.modes[mode],
      givenInTurn && t.givenInTurn(givenInTurn),
      cause && t.firedBy(cause),
      isOutdated && t.olderText,
    ]
      .filter(Boolean)
      .join(' · ')
  }

  return (
    <Stack className="pfi-session-files">
      {!report.files.length && <Note>{t.sessionEmpty}</Note>}
      {report.isBlockOutdated && <Banner>{t.blockOutdated}</Banner>}
      {GROUPS.map((group) => {
        const files = report.files.filter((file) => groupOf(file) === group)
        return (
          files.length > 0 && (
            <Section key={group} title={t.groups[group]} aside={files.length}>
              <FileList files={files} sentAs={sentAs} />
            </Section>
          )
        )
      })}
      <Warnings report={report} />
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
