import { useLayoutEffect, useRef, type ReactNode } from 'react'
import { useText } from '../core/language'
import { useAction } from '../core/useCall'
import { ErrorBanner } from './Banner'
import { Button, IconButton } from './Button'
import { messages } from './messages'

interface DialogProps {
  title: string
  /** Escape or the close button. A click beside the dialog does nothing, since it may hold a draft. */
  onClose(): void
  /** Makes Enter in a text field, or a footer button with `type="submit"`, call this. */
  onSubmit?(): void
  footer?: ReactNode
  width?: number
  children: ReactNode
}

/** A modal dialog: open for as long as it is rendered. Its first field has the focus. */
export function Dialog({ title, onClose, onSubmit, footer, width = 560, children }: DialogProps) {
  const t = useText(messages)
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    dialog?.querySelector<HTMLElement>(':is(input, textarea, select, footer button):enabled')?.focus()
    return () => dialog?.close()
  }, [])
  return (
    <dialog
      ref={ref}
      className="pfi-dialog"
      style={{ width }}
      aria-label={title}
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || event.defaultPrevented || event.nativeEvent.isComposing) return
        if ((event.target as Element).closest('option')) return
        // Left to the browser, a second Escape would close the dialog even if `onClose` wants to ask first.
        event.preventDefault()
        event.stopPropagation()
        onClose()
      }}
      onCancel={(event) => {
        if (event.target !== event.currentTarget) return
        event.preventDefault()
        onClose()
      }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault()
          event.stopPropagation()
          onSubmit?.()
        }}
      >
        <header>
          <h2>{title}</h2>
          <IconButton icon="close" label={t.close} onClick={onClose} />
        </header>
        <div className="pfi-dialog-body">{children}</div>
        {footer && <footer>{footer}</footer>}
      </form>
    </dialog>
  )
}

interface ConfirmDialogProps {
  title: string
  confirmLabel: string
  danger?: boolean
  /** The dialog closes when this succeeds, and shows the error when it fails. */
  onConfirm(): unknown
  onClose(): void
  children: ReactNode
}

export function ConfirmDialog({ title, confirmLabel, danger, onConfirm, onClose, children }: ConfirmDialogProps) {
  const t = useText(messages)
  const action = useAction()
  const confirm = async () => {
    if (await action.run(async () => onConfirm())) onClose()
  }
  const footer = (
    <>
      <Button onClick={onClose}>{t.cancel}</Button>
      <Button variant={danger ? 'danger' : 'primary'} disabled={action.busy} onClick={confirm}>
        {confirmLabel}
      </Button>
    </>
  )
  return (
    <Dialog title={title} onClose={onClose} footer={footer} width={420}>
      <div>{children}</div>
      <ErrorBanner error={action.error} />
    </Dialog>
  )
}

export function DeleteDialog(props: Omit<ConfirmDialogProps, 'confirmLabel' | 'danger'>) {
  return <ConfirmDialog {...props} confirmLabel={useText(messages).delete} danger />
}
