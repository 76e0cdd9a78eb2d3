// Where the plan appears in a conversation.
import { useText } from '../core'
import { Banner, Button, CommandRow, Fold, Inline, Note, type CommandRowProps } from '../ui'
import { SESSION_PREFIX } from './api'
import { messages } from './messages'
import { PlanCard } from './PlanCard'

interface ToolViewProps {
  sessionId: string
  phase: 'preparing' | 'start' | 'result'
  block: { isError?: boolean; content?: { text?: string }[]; meta?: { sessionId?: string; revision?: number } }
}

/** The card is open during the review and the run, which are worth watching. */
export function toolView(step: 'publish' | 'review' | 'execute') {
  return function ToolView({ sessionId, phase, block }: ToolViewProps) {
    const t = useText(messages)
    const isLive = phase === 'start' && step !== 'publish'
    // A fork has the calls of the session that it came from.
    const { sessionId: owner = sessionId, revision } = block.meta ?? {}
    return (
      <Fold key={phase} title={t.steps[step]} defaultOpen={isLive || block.isError}>
        {block.isError && (
          <Banner tone="neutral" title={t.toldModel}>
            {block.content?.map(({ text }) => text).join('\n')}
          </Banner>
        )}
        {(isLive || revision) && <PlanCard sessionId={owner} revision={revision} readOnly={!isLive} />}
      </Fold>
    )
  }
}

interface TurnTailProps {
  sessionId: string
  turn: { turn: number }
  useChat<T>(select: (chat: { timeline: { turnOrder: number[] } }) => T): T
}

/** dsh folds a finished turn's tool calls away, so the newest plan is also shown below the last answer. */
export function LatestPlan({ sessionId, turn, useChat }: TurnTailProps) {
  const isLast = useChat((chat) => chat.timeline.turnOrder.at(-1) === turn.turn)
  return isLast && sessionId.startsWith(SESSION_PREFIX) ? <PlanCard sessionId={sessionId} /> : null
}

/** A successful `/plan-commits` answers with the new session's id. Older logs have `Started ` before it. */
export function startedSession({ kind, text = '' }: { kind: string; text?: string }): string | undefined {
  const id = text.replace(/^Started /, '')
  return kind === 'success' && id.startsWith(SESSION_PREFIX) ? id : undefined
}

export function StartRow({ open, ...row }: CommandRowProps & { open(sessionId: string): void }) {
  const t = useText(messages)
  const { outcome } = row.node
  if (!outcome) return <Note>{t.starting}</Note>
  const sessionId = startedSession(outcome)
  if (!sessionId) return <CommandRow {...row} />
  return (
    <Inline>
      <Note>{t.started}</Note>
      <Button size="sm" onClick={() => open(sessionId)}>
        {t.open}
      </Button>
    </Inline>
  )
}
