import { useEffect, useRef, useState } from 'react'
import type { SetupChoice } from '../../schemas/protocol'
import { call, noteProjectRoot, useAction, useText, type DockProps } from '../core'
import { Banner, Button, ErrorBanner } from '../ui'
import { waitingPrograms } from './api'
import { announceChoice } from './changes'
import { messages } from './messages'
import { TrustDialog } from './TrustDialog'
import { useProjectList } from './useProjectList'

/** Above the composer: offers setup that the user has not said yes or no to, and asks about what changed or was added. */
export function Offer({ sessionId, isRunning }: DockProps) {
  const t = useText(messages)
  const list = useProjectList({ sessionId })
  const action = useAction()
  const [isReviewing, setReviewing] = useState(false)
  const [postponed, setPostponed] = useState<string>()
  const { data, reload } = list
  const waiting = waitingPrograms(data)
  const changed = waiting.filter(({ program }) => program.trust.state === 'lost')
  const added = waiting.filter(({ program }) => program.isNew)
  const unreviewed = [...changed, ...added].map(({ program }) => program.digest).join()

  const root = data?.root
  useEffect(() => void (root && noteProjectRoot(sessionId, root)), [sessionId, root])

  // In a turn the agent can change a trusted program, or pull a new one.
  const wasRunning = useRef(isRunning)
  useEffect(() => {
    if (wasRunning.current && !isRunning && data?.used) reload()
    wasRunning.current = isRunning
  }, [isRunning, data?.used, reload])

  const choose = (choice: SetupChoice) =>
    action.run(() => call('project/choose', { sessionId, choice }).finally(announceChoice))
  const button = (label: string, onClick: () => unknown, isPrimary = false) => (
    <Button size="sm" variant={isPrimary ? 'primary' : undefined} disabled={action.busy} onClick={onClick}>
      {label}
    </Button>
  )
  // A click that failed no longer matters once the choice has been made in another way.
  const isSettled = data && !data.offer && !unreviewed
  const review = () => setReviewing(true)
  return (
    <>
      {data?.offer && (
        <Banner
          title={t.offerTitle}
          actions={
            <>
              {button(t.decline, () => choose({ action: 'decline' }))}
              {waiting.length > 0 && button(t.useAndTrust, review)}
              {button(t.use, () => choose({ action: 'use' }), true)}
            </>
          }
        >
          {data.offer}
          {waiting.length > 0 && <div>{t.offerPrograms(waiting.length)}</div>}
        </Banner>
      )}
      {unreviewed && postponed !== unreviewed && (
        <Banner
          tone="warning"
          actions={
            <>
              {changed.length === 0 && button(t.decline, () => choose({ action: 'use' }))}
              {button(t.later, () => setPostponed(unreviewed))}
              {button(t.review, review, true)}
            </>
          }
        >
          {changed.length > 0 && <div>{t.changed(changed.length)}</div>}
          {added.length > 0 && <div>{t.added(added.length)}</div>}
        </Banner>
      )}
      {!isSettled && <ErrorBanner error={action.error} />}
      {isReviewing && (
        <TrustDialog place={{ sessionId }} programs={waiting} onClose={() => setReviewing(false)} onChosen={reload} />
      )}
    </>
  )
}
