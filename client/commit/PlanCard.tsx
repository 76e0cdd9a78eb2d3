import { useEffect } from 'react'
import type { CommitEntry, CommitPlan, CommitState } from '../../schemas/protocol'
import { useCall, usePolling, useText } from '../core'
import { Badge, Banner, Code, CodeBlock, ErrorBanner, Fold, Inline, List, ListRow, Note, Stack } from '../ui'
import { withPathsFrom, type Tone } from '../ui'
import { EditMessage, NextStep, planChanges } from './actions'
import type { CommitAddress } from './api'
import { CommitDiff, LineCounts } from './Diff'
import { messages } from './messages'

/** A plan that waits can be gone on with in another window. */
const POLL_MS = { active: 1000, waiting: 3000 }
const STOPPED: CommitState[] = ['failed', 'cancelled', 'interrupted']
const TONES: Record<CommitState, Tone> = {
  proposed: 'info',
  approved: 'info',
  declined: 'warning',
  rejected: 'neutral',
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
  /** For the card of a finished tool call, which has no buttons. */
  readOnly?: boolean
}

/** A revision as it stands now. Renders nothing for a session without a plan. */
export function PlanCard({ sessionId, revision, readOnly = false }: PlanCardProps) {
  const t = useText(messages)
  const source = useCall('commit/plan', { sessionId, revision })
  const { data, error, reload } = source
  const { plan, isActive = false, failure } = data ?? {}
  const isMoving = (isActive && plan?.state !== 'superseded') || plan?.state === 'running'
  usePolling(source, isMoving ? POLL_MS.active : plan?.nextStep ? POLL_MS.waiting : undefined)
  useEffect(() => planChanges.subscribe(reload), [reload])

  if (!plan) return <ErrorBanner error={error} title={t.title} onRetry={reload} />
  return (
    <Stack className="pfi-commit-card" role="group" aria-label={t.title} gap={8}>
      <Inline>
        <strong>{t.title}</strong>
        <StateBadge plan={plan} isActive={isActive} />
      </Inline>
      <Note>{t.about(plan.revision, plan.commits.length, plan.branch)}</Note>
      <Warnings plan={plan} />
      <EarlierCommits plan={plan} />
      <List>
        {plan.commits.map((commit, index) => (
          <CommitRow
            key={`${plan.revision}:${index}`}
            address={{ sessionId, revision: plan.revision, commit: index + 1 }}
            plan={plan}
            commit={commit}
            canEdit={!readOnly && plan.nextStep === 'review'}
          />
        ))}
      </List>
      <Exclusions plan={plan} />
      {plan.environment && <Note>{t.environment(plan.environment)}</Note>}
      {!readOnly && failure && <Banner tone="danger">{withPathsFrom(plan.root, failure)}</Banner>}
      {!readOnly && !isActive && plan.nextStep && <NextStep sessionId={sessionId} plan={plan} />}
    </Stack>
  )
}

/** A run also stops when its last commit is made but differs from the plan. */
const isAllMade = (plan: CommitPlan) => plan.commits.every((commit) => commit.id)

function StateBadge({ plan, isActive }: { plan: CommitPlan; isActive: boolean }) {
  const t = useText(messages)
  if (plan.state === 'approved' && !isActive) return <Badge tone="warning">{t.approvedButNotRun}</Badge>
  if (plan.state === 'rejected' && plan.commits[0]?.id) return <Badge>{t.restDeclined}</Badge>
  if (plan.state === 'failed' && isAllMade(plan)) return <Badge tone="warning">{t.committedDifferently}</Badge>
  if (plan.state === 'failed' && plan.stoppedByFormatter) return <Badge tone="warning">{t.paused}</Badge>
  return <Badge tone={TONES[plan.state]}>{t.states[plan.state]}</Badge>
}

function Warnings({ plan }: { plan: CommitPlan }) {
  const t = useText(messages)
  const { state, problem, commits, secrets } = plan
  // What git and its hooks printed follows the first line.
  const [cause, ...output] = problem?.split('\n') ?? []
  const made = commits.filter((commit) => commit.id).length
  return (
    <>
      {(state === 'stale' || STOPPED.includes(state)) && (
        <Banner
          tone={plan.stoppedByFormatter || isAllMade(plan) ? 'warning' : TONES[state]}
          title={state === 'stale' ? t.stale : t.stopped(made, commits.length)}
        >
          {cause}
          {output.length > 0 && <CodeBlock label={t.problem} text={output.join('\n')} maxHeight={240} showsEnd />}
        </Banner>
      )}
      {plan.keptOut.length > 0 && (
        <Banner tone="warning" title={t.keptOut}>
          {plan.keptOut.join(', ')}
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

function EarlierCommits({ plan: { earlierCommits } }: { plan: CommitPlan }) {
  const t = useText(messages)
  if (!earlierCommits.length) return null
  return (
    <Fold title={t.earlierCommits(earlierCommits.length)}>
      <div className="pfi-commit-files">
        {earlierCommits.map(({ id, subject }) => (
          <div key={id} className="pfi-commit-body">
            <Code>{shortId(id)}</Code> {subject}
          </div>
        ))}
      </div>
    </Fold>
  )
}

const shortId = (id: string) => id.slice(0, 10)

interface CommitRowProps {
  address: CommitAddress
  plan: CommitPlan
  commit: CommitEntry
  canEdit: boolean
}

function CommitRow({ address, plan, commit, canEdit }: CommitRowProps) {
  const t = useText(messages)
  const [subject = '', ...rest] = commit.message.split('\n')
  const body = rest.join('\n').trim()
  const hookChanges = commit.changedByHooks.length
  const actions = (
    <>
      {commit.differs && <Badge tone="warning">{hookChanges ? t.changedByHook : t.differs}</Badge>}
      {commit.id && (
        <Badge tone="success" title={commit.id}>
          <Code>{shortId(commit.id)}</Code>
        </Badge>
      )}
      {!commit.id && [...STOPPED, 'rejected'].includes(plan.state) && <Badge>{t.notMade}</Badge>}
      {canEdit && <EditMessage address={address} message={commit.message} />}
    </>
  )
  const filesTitle = (
    <>
      {t.files(commit.files.length)}
      <LineCounts files={commit.files} />
    </>
  )
  return (
    <ListRow title={`${address.commit}. ${subject}`} description={commit.rationale} actions={actions}>
      {body && <div className="pfi-commit-body">{body}</div>}
      {commit.plannedMessage && (
        <Fold title={t.rewritten}>
          <div className="pfi-commit-files pfi-commit-body">{commit.plannedMessage}</div>
        </Fold>
      )}
      <Fold title={filesTitle}>
        <CommitDiff address={address} subject={subject} root={plan.root} />
      </Fold>
      {hookChanges > 0 && (
        <Fold title={t.hookChanges(hookChanges)} defaultOpen={STOPPED.includes(plan.state)}>
          <CommitDiff address={address} byHooks subject={subject} root={plan.root} />
        </Fold>
      )}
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
