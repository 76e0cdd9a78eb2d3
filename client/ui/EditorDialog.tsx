import { useState, type ReactNode } from 'react'
import { useText } from '../core/language'
import { useAction } from '../core/useCall'
import { ErrorBanner } from './Banner'
import { Button } from './Button'
import { ConfirmDialog, Dialog } from './Dialog'
import { messages } from './messages'

interface EditorDialogProps {
  title: string
  /** Closing asks first. */
  isChanged: boolean
  canSave: boolean
  saveLabel?: string
  /** Closes the dialog itself when it is done. What it throws is shown, and the draft stays. */
  onSave(): Promise<unknown>
  onClose(): void
  children: ReactNode
}

/** A form with Cancel and Save that never drops a draft unasked. */
export function EditorDialog({ title, isChanged, canSave, saveLabel, onSave, onClose, children }: EditorDialogProps) {
  const t = useText(messages)
  const saving = useAction()
  const [isAsking, setAsking] = useState(false)
  const close = () => (isChanged ? setAsking(true) : onClose())
  const footer = (
    <>
      <Button onClick={close}>{t.cancel}</Button>
      <Button type="submit" variant="primary" disabled={!canSave || saving.busy}>
        {saveLabel ?? t.save}
      </Button>
    </>
  )
  return (
    <>
      <Dialog title={title} width={680} footer={footer} onClose={close} onSubmit={() => void saving.run(onSave)}>
        {children}
        {saving.error && (
          <div ref={reveal}>
            <ErrorBanner error={saving.error} />
          </div>
        )}
      </Dialog>
      {isAsking && (
        <ConfirmDialog
          title={t.discardTitle}
          confirmLabel={t.discard}
          danger
          onConfirm={onClose}
          onClose={() => setAsking(false)}
        >
          {t.discardBody}
        </ConfirmDialog>
      )}
    </>
  )
}

/** A `ref` for something that appears at the end of a scrolling dialog. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}
