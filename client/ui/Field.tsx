import type { ReactNode } from 'react'
import { Note } from './Layout'
import { Help } from './Popover'

interface FieldProps {
  label: string
  /** Behind a help mark. */
  help?: ReactNode
  /** Always shown. */
  hint?: ReactNode
  children: ReactNode
}

function Caption({ label, help }: Pick<FieldProps, 'label' | 'help'>) {
  return (
    <div className="pfi-caption">
      {label}
      {help && <Help topic={label}>{help}</Help>}
    </div>
  )
}

/** A control under its caption, for forms. Give the control the same `label`. */
export function Field({ label, help, hint, error, children }: FieldProps & { error?: string }) {
  return (
    <div className="pfi-field">
      <Caption label={label} help={help} />
      {children}
      {error ? <Note tone="danger">{error}</Note> : hint && <Note>{hint}</Note>}
    </div>
  )
}

/** A caption on the left and its control on the right, as on dsh's settings pages. */
export function SettingRow({ label, help, hint, children }: FieldProps) {
  return (
    <div className="pfi-setting">
      <div className="pfi-grow">
        <Caption label={label} help={help} />
        {hint && <Note>{hint}</Note>}
      </div>
      {children}
    </div>
  )
}
