import { useState, type SyntheticEvent } from 'react'
import { useText } from '../core/language'
import { IconButton } from './Button'
import { messages } from './messages'
import { TextArea, TextField } from './TextField'

interface SecretFieldProps {
  label: string
  value: string
  onChange(value: string): void
  placeholder?: string
}

/** A token or password: masked until the user asks to see it. It becomes a text area for a value of several lines. */
export function SecretField(field: SecretFieldProps) {
  const t = useText(messages)
  const [isShown, setShown] = useState(false)
  const [tookLines, setTookLines] = useState(false)

  /** An `input` would drop the line breaks of a PEM key. One at the end of a token is better dropped. */
  function takeLines(event: SyntheticEvent<HTMLInputElement>, data: DataTransfer) {
    const text = data.getData('text/plain').replaceAll('\r\n', '\n')
    if (!text.trim().includes('\n')) return
    event.preventDefault()
    const { value, selectionStart, selectionEnd } = event.currentTarget
    field.onChange(value.slice(0, selectionStart ?? 0) + text + value.slice(selectionEnd ?? value.length))
    setTookLines(true)
  }

  return (
    <span className="pfi-secret" data-masked={!isShown || undefined}>
      {tookLines || field.value.includes('\n') ? (
        <TextArea mono rows={4} autoFocus={tookLines} {...field} />
      ) : (
        <TextField
          mono
          type={isShown ? 'text' : 'password'}
          // This stops the browser from filling in a saved login.
          autoComplete="new-password"
          onPaste={(event) => takeLines(event, event.clipboardData)}
          onDrop={(event) => takeLines(event, event.dataTransfer)}
          {...field}
        />
      )}
      <IconButton icon="eye" label={t.showSecret} aria-pressed={isShown} onClick={() => setShown(!isShown)} />
    </span>
  )
}
