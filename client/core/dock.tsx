import type { ComponentType } from 'react'
import type { ClientContext, Dispose } from './dsh'
import { addToSlot } from './slots'

/** What dsh passes to an entry of the slot above the composer. */
interface SlotProps {
  sessionId: string
  session: {
    blank: boolean
    running: boolean
    promptAttempted: boolean
    pendingSubmissions: { requestId: string; placement: string; attachments: unknown[] }[]
  }
  input: { draft: string; attachmentIds: string[] }
  inputActions: { setDraft(text: string): void; addAttachments(ids: string[]): boolean }
}

export interface DockProps {
  sessionId: string
  /** Before the first message dsh shows no conversation, and so none of its command answers. */
  isBlank: boolean
  isRunning: boolean
  /** What the user has typed in the composer. */
  draft: string
  setDraft(text: string): void
  hasAttachments: boolean
  /** False while the composer takes none, as during a command. */
  attach(files: File[]): boolean
  /** Of prompts on their way that dsh puts back itself if they do not reach the model: unqueued ones with attachments. */
  heldRequestIds: string[]
}

/** Renders `View` right above a chat's composer, in a blank chat too. It takes no room while it renders nothing. */
export function addToDock(
  ctx: ClientContext,
  entry: { id: string; order: number },
  View: ComponentType<DockProps>,
): Dispose {
  function Docked({ sessionId, session, input, inputActions }: SlotProps) {
    const held = session.pendingSubmissions.filter((sent) => sent.placement !== 'queued' && sent.attachments.length > 0)
    function attach(files: File[]) {
      const conversation = ctx.get('conversation')
      const drafts = conversation?.createDrafts(sessionId, files) ?? []
      const isAttached = drafts.length === files.length && inputActions.addAttachments(drafts.map(({ id }) => id))
      if (!isAttached) conversation?.releaseDraftAttachments(drafts)
      return isAttached
    }
    return (
      <div className="pfi-dock">
        <View
          key={sessionId}
          sessionId={sessionId}
          isBlank={session.blank && !session.running && !session.promptAttempted}
          isRunning={session.running}
          draft={input.draft}
          setDraft={inputActions.setDraft}
          hasAttachments={input.attachmentIds.length > 0}
          attach={attach}
          heldRequestIds={held.map(({ requestId }) => requestId)}
        />
      </div>
    )
  }
  return addToSlot(ctx, { name: 'conversation.input.dock', ...entry }, Docked)
}
