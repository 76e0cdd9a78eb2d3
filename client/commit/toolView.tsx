// The plan in the row of a commit tool's call.
import { useText } from '../core'
import { Banner, Fold } from '../ui'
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
