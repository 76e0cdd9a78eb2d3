import {
  createContext,
  useContext,
  useEffect,
  useRef,
  useState,
  type InputHTMLAttributes,
  type KeyboardEvent,
  type TextareaHTMLAttributes,
} from 'react'
import type { Dispose } from '../core/dsh'
import { useLeaveWarning } from '../core/unsaved'
import { classes } from './format'

interface TextProps {
  /** The accessible name; it is not shown. `Field` shows one. */
  label: string
  value: string
  onChange(value: string): void
  /** In the code font, for paths and commands. */
  mono?: boolean
  invalid?: boolean
}

type TextFieldProps = TextProps & Omit<InputHTMLAttributes<HTMLInputElement>, keyof TextProps>
type TextAreaProps = TextProps & Omit<TextareaHTMLAttributes<HTMLTextAreaElement>, keyof TextProps>

function sharedProps({ label, value, onChange, mono, invalid }: TextProps, className: string | undefined) {
  return {
    className: classes('pfi-input', mono && 'pfi-mono', className),
    'aria-label': label,
    'aria-invalid': invalid || undefined,
    spellCheck: false,
    autoComplete: 'off',
    value,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  }
}

/** Reports every keystroke: for forms with a Save button. */
export function TextField({ label, value, onChange, mono, invalid, className, ...native }: TextFieldProps) {
  return <input {...sharedProps({ label, value, onChange, mono, invalid }, className)} {...native} />
}

export function TextArea({ label, value, onChange, mono, invalid, className, ...native }: TextAreaProps) {
  return <textarea rows={6} {...sharedProps({ label, value, onChange, mono, invalid }, className)} {...native} />
}

/** Enter and the arrows belong to the input method while it composes a character. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === 229
}

export interface Draft {
  text: string
  type(text: string): void
  /** Commits what was typed, or `text`. */
  commit(text?: string): void
  onKeyDown(event: KeyboardEvent): void
}

/** Called when a field below gets a draft. What it gives is called once that draft is committed or dropped. */
export const WhileTyping = createContext<(() => Dispose) | undefined>(undefined)

/**
 * Text that is typed freely and committed once: on Enter, on `commit` (call it at blur) or when the field goes away.
 * Escape drops it. An unchanged text is not committed, and one for which `onCommit` returns false stays as a draft.
 */
export function useDraft(value: string, onCommit: (text: string) => boolean | void): Draft {
  const [draft, setDraft] = useState<string>()
  const isUnsaved = draft !== undefined && draft !== value
  useLeaveWarning(isUnsaved)
  const commit = (text = draft) => {
    const refused = text !== undefined && text !== value && onCommit(text) === false
    setDraft(refused ? text : undefined)
  }
  const latestCommit = useRef(commit)
  useEffect(() => void (latestCommit.current = commit))
  useEffect(() => () => latestCommit.current(), [])
  const whileTyping = useContext(WhileTyping)
  useEffect(() => (isUnsaved ? whileTyping?.() : undefined), [isUnsaved, whileTyping])

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return
    if (event.key === 'Enter') commit()
    if (event.key === 'Escape' && draft !== undefined) {
      event.preventDefault()
      setDraft(undefined)
    }
  }
  return { text: draft ?? value, type: setDraft, commit, onKeyDown }
}

type DraftFieldProps = Omit<TextFieldProps, 'onChange'> & {
  onCommit(text: string): void
  /** What is wrong with a text, if anything. Such a text is shown with its problem and not committed. */
  validate?(text: string): string | undefined
}

/** Commits on blur or Enter: for settings that are saved at once. */
export function DraftField({ value, onCommit, validate, ...field }: DraftFieldProps) {
  const draft = useDraft(value, (text) => (validate?.(text) ? false : onCommit(text)))
  const problem = validate?.(draft.text)
  return (
    <span className="pfi-draft">
      <TextField
        invalid={Boolean(problem)}
        {...field}
        value={draft.text}
        onChange={draft.type}
        onBlur={() => draft.commit()}
        onKeyDown={draft.onKeyDown}
      />
      {problem && (
        <span className="pfi-note" data-tone="danger" role="alert">
          {problem}
        </span>
      )}
    </span>
  )
}
