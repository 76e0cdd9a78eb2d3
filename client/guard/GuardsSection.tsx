import { useState } from 'react'
import type { GuardListResult, GuardTryResult, InjectConfig, ListedGuard } from '../../schemas/protocol'
import { useCall, useText } from '../core'
import { useRefresh } from '../inject/report'
import { Badge, Button, ErrorBanner, Field, Note, Section, StatusDot, TextArea, TextField } from '../ui'
import { messages } from './messages'
import './guard.css'

interface Subject {
  workspaceId: string | undefined
  /** The settings as the page has them, saved or not. */
  config: InjectConfig
}

declare module '../core/route' {
  interface ShimMethods {
    'guard/list': { params: Subject; result: GuardListResult }
    'guard/try': { params: Subject & { text: string; path: string }; result: GuardTryResult }
  }
}

const SHOWN_AT_FIRST = 10
const WHILE_TYPING = { keepPrevious: true, delayMs: 250 }
const TONES = { block: 'danger', ask: 'warning', warn: 'neutral' } as const

function GuardRow({ guard }: { guard: ListedGuard }) {
  const t = useText(messages)
  const isAboutFiles =
    [guard.forbid, guard.forbidCode, guard.requires].flat().length > 0 || guard.readOnly || Boolean(guard.verify)
  const files = guard.globs.length ? guard.globs : [t.allFiles]
  const parts: [string, string[]][] = [
    [guard.readOnly ? t.readOnly : t.files, isAboutFiles ? files : []],
    [t.changedBy, guard.changedBy],
    [t.requires, guard.requires],
    [t.forbid, guard.forbid],
    [t.forbidCode, guard.forbidCode],
    [t.forbidCommands, [...guard.forbidRun, ...guard.forbidCommands]],
    [t.except, guard.except],
    [t.verify, guard.verify ? [guard.verify] : []],
    [t.permissions, guard.permissions],
  ]
  const shown = parts.filter(([, values]) => values.length)
  return (
    <li>
      <div className="pfi-guard-head">
        <span className="pfi-mono">{guard.rule}</span>
        <Badge tone={TONES[guard.action]}>{t.actions[guard.action]}</Badge>
      </div>
      {shown.length > 0 && (
        <dl className="pfi-guard-keys">
          {shown.map(([name, values]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd className="pfi-mono">{values.join('\n')}</dd>
            </div>
          ))}
        </dl>
      )}
      {guard.needsTrust && <Note tone="warning">{t.needsTrust}</Note>}
      {guard.problems.map((problem) => (
        <Note key={problem} tone="danger">
          {t.broken(problem)}
        </Note>
      ))}
    </li>
  )
}

function TryBox(subject: Subject) {
  const t = useText(messages)
  const [text, setText] = useState('')
  const [path, setPath] = useState('')
  const trial = useCall('guard/try', text.trim() || path.trim() ? { ...subject, text, path } : null, WHILE_TYPING)
  return (
    <>
      <Field label={t.sample}>
        <TextArea label={t.sample} value={text} onChange={setText} rows={2} mono />
      </Field>
      <Field label={t.path}>
        <TextField label={t.path} value={path} onChange={setPath} placeholder="db/001.sql" mono />
      </Field>
      <ErrorBanner error={trial.error} onRetry={trial.reload} />
      <div className="pfi-guard-verdicts" role="status" aria-busy={trial.loading}>
        {trial.data?.matches.length === 0 && <StatusDot tone="success">{t.noMatch}</StatusDot>}
        {trial.data?.matches.map((match, index) => (
          <StatusDot key={index} tone={TONES[match.action]}>
            <span>
              <strong>{t.actions[match.action]}</strong> {match.text}
            </span>
          </StatusDot>
        ))}
      </div>
    </>
  )
}

/** The guards that a new chat in the workspace would have. Takes no room where there are none. */
export function GuardsSection(subject: Subject) {
  const t = useText(messages)
  const [showsAll, setShowsAll] = useState(false)
  // The page's own report tells of a failure, which is the same for both.
  const listed = useCall('guard/list', subject, WHILE_TYPING)
  useRefresh(listed)
  const guards = listed.data?.rules ?? []
  if (!guards.length) return null
  const shown = showsAll ? guards : guards.slice(0, SHOWN_AT_FIRST)
  return (
    <Section title={t.title} aside={t.count(guards.length)} description={t.note}>
      <ul className="pfi-guards">
        {shown.map((guard) => (
          <GuardRow key={`${guard.rule} ${guard.action}`} guard={guard} />
        ))}
        {shown.length < guards.length && (
          <li>
            <Button size="sm" onClick={() => setShowsAll(true)}>
              {t.showAll(guards.length)}
            </Button>
          </li>
        )}
      </ul>
      <TryBox {...subject} />
    </Section>
  )
}
