import type { HookRun, HookRunStatus } from '../../schemas/protocol'
import { useCall, usePolling, useText } from '../core'
import { useLanguage } from '../core/language'
import { Badge, Code, CodeBlock, Field, Fold, List, ListRow, Note, Section, formatCount, type Tone } from '../ui'
import { brief } from './HookRow'
import { messages } from './messages'

const REFRESH_MS = 1000
const TONES: Record<HookRunStatus, Tone> = {
  passed: 'success',
  blocked: 'warning',
  asked: 'info',
  stopped: 'warning',
  failed: 'danger',
  timedOut: 'danger',
  cancelled: 'neutral',
  notMatched: 'neutral',
}

export function RunStatus({ run }: { run: HookRun }) {
  const t = useText(messages)
  const code = run.exitCode == null ? '' : `${t.exitCode(run.exitCode)} · `
  return (
    <>
      <Badge tone={TONES[run.status]}>{t.statuses[run.status]}</Badge>
      {run.status !== 'notMatched' && <Note>{`${code}${formatCount(run.durationMs)} ms`}</Note>}
    </>
  )
}

interface ExcerptProps {
  label: string
  text: string | null | undefined
  showsEnd?: boolean
}

/** Nothing for an empty text. */
export function Excerpt({ label, text, showsEnd }: ExcerptProps) {
  if (!text) return null
  return (
    <Field label={label}>
      <CodeBlock label={label} text={text} maxHeight={160} showsEnd={showsEnd} />
    </Field>
  )
}

export function RunOutput({ run }: { run: HookRun }) {
  const t = useText(messages)
  return (
    <>
      {run.problems.length > 0 && <Note tone="warning">{run.problemTexts.map(t.wordingOf).join('; ')}</Note>}
      <Excerpt label="stdout" text={run.stdout} showsEnd />
      <Excerpt label="stderr" text={run.stderr} showsEnd />
    </>
  )
}

export function RecentRuns() {
  const t = useText(messages)
  const language = useLanguage()
  const source = useCall('hooks/recent', {})
  usePolling(source, REFRESH_MS)
  const { data } = source
  if (!data) return null
  return (
    <Section
      title={t.recent}
      aside={data.runs.length}
      description={data.runs.length || data.running.length ? t.recentHint : t.noRuns}
    >
      <List>
        {data.running.map((hook) => (
          <ListRow
            key={hook.id}
            title={hook.event}
            badges={<Badge tone="info">{t.running}</Badge>}
            description={<Code>{brief(hook.command)}</Code>}
            actions={<Note>{new Date(hook.startedAt).toLocaleTimeString(language)}</Note>}
          />
        ))}
        {data.runs.map((run) => (
          <ListRow
            key={run.id}
            title={[run.event, run.subject].filter(Boolean).join(' · ')}
            badges={
              <>
                {run.isTest && <Badge>{t.testMark}</Badge>}
                <RunStatus run={run} />
              </>
            }
            description={<Code>{brief(run.command)}</Code>}
            actions={<Note>{new Date(run.startedAt).toLocaleTimeString(language)}</Note>}
          >
            {(run.stdout || run.stderr || run.problems.length > 0) && (
              <Fold title={t.output}>
                <RunOutput run={run} />
              </Fold>
            )}
          </ListRow>
        ))}
      </List>
    </Section>
  )
}
