import { useEffect, useState, type ReactNode } from 'react'
import { useText } from '../core/language'
import { CallError } from '../core/route'
import { useLeaveWarning } from '../core/unsaved'
import { useAction } from '../core/useCall'
import { Banner, ErrorBanner } from './Banner'
import { Button } from './Button'
import { ConfirmDialog, Dialog } from './Dialog'
import { withPathsFrom } from './format'
import { Note } from './Layout'
import { messages } from './messages'
import { useScope } from './ScopePicker'
import { TextArea } from './TextField'

interface FormDialogProps {
  title: string
  submitLabel?: string
  width?: number
  /** Closing the dialog, or reloading the page, asks first. */
  dirty: boolean
  canSubmit?: boolean
  /** The dialog closes when this succeeds, unless it gives `false`. When it fails, the error is shown and the draft stays. */
  onSubmit(): Promise<unknown>
  onClose(): void
  /** Buttons that answer a refusal. `retry` runs some work in the place of `onSubmit`. */
  remedies?(code: CallError['code'], retry: (work: () => Promise<unknown>) => void, dismiss: () => void): ReactNode
  children: ReactNode
}

export function FormDialog(props: FormDialogProps) {
  const { title, submitLabel, width, dirty, canSubmit = true, onSubmit, onClose, remedies, children } = props
  const t = useText(messages)
  const { run, busy, error, clearError } = useAction()
  const scope = useScope()
  const [isLeaving, setLeaving] = useState(false)
  useLeaveWarning(dirty)
  const submit = async (work: () => Promise<unknown>) => {
    if (!busy && canSubmit) await run(async () => (await work()) === false || onClose())
  }
  const leave = () => (dirty ? setLeaving(true) : onClose())
  const actions = error instanceof CallError && remedies?.(error.code, submit, clearError)
  const footer = (
    <>
      <Button onClick={leave}>{t.cancel}</Button>
      <Button variant="primary" type="submit" disabled={busy || !canSubmit}>
        {submitLabel ?? t.save}
      </Button>
    </>
  )
  return (
    <>
      <Dialog title={title} width={width} onClose={leave} onSubmit={() => submit(onSubmit)} footer={footer}>
        {children}
        {error && (
          <Banner scrollTo tone="danger" actions={actions}>
            {withPathsFrom(scope?.path, error.message)}
          </Banner>
        )}
      </Dialog>
      {isLeaving && (
        <ConfirmDialog
          title={t.discardTitle}
          confirmLabel={t.discard}
          danger
          onConfirm={onClose}
          onClose={() => setLeaving(false)}
        >
          {t.discardBody}
        </ConfirmDialog>
      )}
    </>
  )
}

interface FileText {
  text: string
  /** Absent for a file that does not exist yet. */
  version?: string
}

interface FileDialogProps {
  title: string
  /** The accessible name of the text. */
  label: string
  load(): Promise<FileText>
  save(file: FileText): Promise<unknown>
  onClose(): void
  /** Above the text. */
  children?: ReactNode
  /** Below the text. */
  note?(text: string): ReactNode
}

/** Edits a whole file. A save over someone else's change or new file is refused, and the user chooses which text stays. */
export function FileDialog({ title, label, load, save, onClose, children, note }: FileDialogProps) {
  const t = useText(messages)
  const [loaded, setLoaded] = useState<FileText>()
  const [text, setText] = useState('')
  const loading = useAction()
  const open = () =>
    loading.run(async () => {
      const file = await load()
      setLoaded(file)
      setText(file.text)
    })
  // oxlint-disable-next-line exhaustive-deps -- once: a later load would drop the draft
  useEffect(() => void open(), [])

  async function overwrite() {
    // A file that was deleted elsewhere has no version, and is then written anew.
    const current = await load().catch((error: unknown) => {
      if (error instanceof CallError && (error.code === 'missing' || error.code === 'not-found')) return undefined
      throw error
    })
    return save({ text, version: current?.version })
  }

  return (
    <FormDialog
      title={title}
      width={760}
      dirty={loaded !== undefined && text !== loaded.text}
      canSubmit={loaded !== undefined}
      onSubmit={() => save({ text, version: loaded?.version })}
      onClose={onClose}
      remedies={(code, retry, dismiss) =>
        (code === 'conflict' || code === 'exists') && (
          <>
            <Button size="sm" onClick={() => open().then(dismiss)}>
              {t.loadTheirs}
            </Button>
            <Button size="sm" onClick={() => retry(overwrite)}>
              {t.overwrite}
            </Button>
          </>
        )
      }
    >
      {children}
      <ErrorBanner error={loading.error} onRetry={open} />
      {loaded && <TextArea label={label} mono rows={18} autoFocus value={text} onChange={setText} />}
      {loaded ? note?.(text) : !loading.error && <Note>{t.loading}</Note>}
    </FormDialog>
  )
}
