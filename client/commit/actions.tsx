// What the user can do with a plan besides approving it, which only dsh's own review panel can do.
import { useState } from 'react'
import type { CommitPlan } from '../../schemas/protocol'
import { Store, call, useAction, useText } from '../core'
import { Button, ErrorBanner, FormDialog, IconButton, Inline, Note, TextArea } from '../ui'
import { QUESTION_ID, type CommitAddress } from './api'
import { messages } from './messages'

/** Counts the user's changes to plans, so that every card on the page reads its plan again. */
export const planChanges = new Store(0)

async function changePlan(request: Promise<unknown>): Promise<void> {
  await request.finally(() => planChanges.set(planChanges.getSnapshot() + 1))
}

/** The way on for a plan that nothing is working on: after a restart, a stop or a request for changes. */
export function NextStep({ sessionId, plan }: { sessionId: string; plan: CommitPlan }) {
  const t = useText(messages)
  const { run, busy, error } = useAction()
  const resume = () => run(() => changePlan(call('commit/resume', { sessionId })))
  const decline = () => run(() => changePlan(call('commit/decline', { sessionId, revision: plan.revision })))
  const left = plan.commits.filter((commit) => !commit.id).length
  return (
    <>
      <ErrorBanner error={error} />
      <Inline>
        <Button size="sm" variant="primary" disabled={busy} onClick={resume}>
          {plan.nextStep === 'review' ? t.review : t.goOn(left)}
        </Button>
        <Button size="sm" disabled={busy} onClick={decline}>
          {t.decline}
        </Button>
      </Inline>
    </>
  )
}

/** In dsh's review panel, which has only Approve and Request changes. */
export function DeclineInReview({ sessionId, review }: { sessionId: string; review: { id: string } }) {
  const t = useText(messages)
  const { run, busy, error } = useAction()
  if (review.id !== QUESTION_ID) return null
  return (
    <>
      {error && <Note tone="danger">{error.message}</Note>}
      <Button
        size="sm"
        className="pfi-commit-decline"
        disabled={busy}
        onClick={() => run(() => changePlan(call('commit/decline', { sessionId })))}
      >
        {t.decline}
      </Button>
    </>
  )
}

export function EditMessage({ address, message }: { address: CommitAddress; message: string }) {
  const t = useText(messages)
  const [draft, setDraft] = useState<string>()
  const title = t.editMessage(address.commit)
  return (
    <>
      <IconButton icon="edit" label={title} onClick={() => setDraft(message)} />
      {draft !== undefined && (
        <FormDialog
          title={title}
          submitLabel={t.saveAndReview}
          width={640}
          dirty={draft !== message}
          canSubmit={draft !== message}
          onSubmit={() => changePlan(call('commit/reword', { ...address, message: draft }))}
          onClose={() => setDraft(undefined)}
        >
          <TextArea label={t.message} mono rows={8} autoFocus value={draft} onChange={setDraft} />
          <Note>{t.editHint}</Note>
        </FormDialog>
      )}
    </>
  )
}
