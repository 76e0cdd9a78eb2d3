import { useEffect } from 'react'
import type { CommitEntry, CommitPlan, CommitState } from '../../schemas/protocol'
import { useCall, useText } from '../core'
import { Badge, Banner, Code, ErrorBanner, Fold, Inline, List, ListRow, Note, Stack, type Tone } from '../ui'
import { CommitDiff, LineCounts } from './Diff'
import { messages } from './messages'

const POLL_MS = 1000
const STOPPED: CommitState[] = ['failed', 'cancelled', 'interrupted']
const TONES: Record<CommitState, Tone> = {
  proposed: 'info',
  approved: 'info',
  declined: 'warning',
  superseded: 'neutral',
  stale: 'warning',
  running: 'info',
  completed: 'success',
  failed: 'danger',
  cancelled: 'warning',
  interrupted: 'warning',
}

interface PlanCardProps {
  sessionId: string
  /** Default: the newest. */
  revision?: number
  /** A call that will change the plan's state is under way. */
  isLive?: boolean
}

/** A revision as it stands now. Renders nothing for a session without a plan. */
export function PlanCard({ sessionId, revision, isLive = false }: PlanCardProps) {
  const t = useText(messages)
  const { data, error, loading, reload } = useCall('commit/plan', { sessionId, revision })
  const plan = data?.plan
  const shouldPoll = !loading && (isLive || plan?.state === 'running')
  useEffect(() => {
    if (!shouldPoll) return
    const timer = setTimeout(reload, POLL_MS)
    return () => clearTimeout(timer)
  }, [shouldPoll, reload])

  if (!plan) return <ErrorBanner error={error} title={t.title} onRetry={reload} />
  return (
    <Stack className="pfi-commit-card" role="group" aria-label={t.title} gap={8}>
      <Inline>
        <strong>{t.title}</strong>
        <div className="pfi-grow">
          <Note>{t.about(plan.revision, plan.commits.length, plan.branch)}</Note>
        </div>
        <Badge tone={TONES[plan.state]}>{t.states[plan.state]}</Badge>
      </Inline>
      <Warnings plan={plan} />
      <List>
        {plan.commits.map((commit, index) => (
          <CommitRow
            key={`${plan.revision}:${index}`}
            sessionId={sessionId}
            plan={plan}
            commit={commit}
            number={index + 1}
          />
        ))}
      </List>
      <Exclusions plan={plan} />
    </Stack>
  )
}

function Warnings({ plan: { state, problem, commits, secrets } }: { plan: CommitPlan }) {
  const t = useText(messages)
  const made = commits.filter((commit) => commit.id).length
  return (
    <>
      {(state === 'stale' || STOPPED.includes(state)) && (
        <Banner tone={TONES[state]} title={state === 'stale' ? t.stale : t.stopped(made, commits.length)}>
          {problem && <div className="pfi-commit-problem">{problem}</div>}
        </Banner>
      )}
      {secrets.length > 0 && (
        <Banner tone="warning" title={t.secrets}>
          {secrets.join(', ')}
        </Banner>
      )}
    </>
  )
}

interface CommitRowProps {
  sessionId: string
  plan: CommitPlan
  commit: CommitEntry
  number: number
}

function CommitRow({ sessionId, plan, commit, number }: CommitRowProps) {
  const t = useText(messages)
  const [subject = '', ...rest] = commit.message.split('\n')
  const body = rest.join('\n').trim()
  const outcome = (
    <>
      {commit.differs && <Badge tone="danger">{t.differs}</Badge>}
      {commit.id ? (
        <Badge tone="success" title={commit.id}>
          <Code>{commit.id.slice(0, 10)}</Code>
        </Badge>
      ) : (
        STOPPED.includes(plan.state) && <Badge>{t.notMade}</Badge>
      )}
    </>
  )
  const filesTitle = (
    <>
      {t.files(commit.files.length)}
      <LineCounts files={commit.files} />
    </>
  )
  return (
    <ListRow title={`${number}. ${subject}`} description={commit.rationale} actions={outcome}>
      {body && <div className="pfi-commit-body">{body}</div>}
      <Fold title={filesTitle}>
        <CommitDiff sessionId={sessionId} revision={plan.revision} commit={number} subject={subject} root={plan.root} />
      </Fold>
    </ListRow>
  )
}

function Exclusions({ plan: { excluded } }: { plan: CommitPlan }) {
  const t = useText(messages)
  if (!excluded.length) return null
  return (
    <Fold title={t.excluded(new Set(excluded.flatMap(({ paths }) => paths)).size)}>
      {excluded.map(({ paths, reason }, index) => (
        <div key={index} className="pfi-commit-files">
          <Code>{paths.join(', ')}</Code>
          <Note>{reason}</Note>
        </div>
      ))}
    </Fold>
  )
}
