import { useId, type ReactNode } from 'react'
import { classes } from './format'
import { Icon } from './Icon'

export interface Option<Value extends string> {
  value: Value
  label: string
  /** A second line in a `RadioGroup`; hover text elsewhere. */
  description?: string
  disabled?: boolean
}

interface ToggleProps {
  checked: boolean
  onChange(checked: boolean): void
  disabled?: boolean
}

/** `label` is the accessible name; it is not shown. */
export function Switch({ checked, onChange, disabled, label }: ToggleProps & { label: string }) {
  return (
    <button
      type="button"
      role="switch"
      className="pfi-switch"
      aria-checked={checked}
      aria-label={label}
      disabled={disabled}
      onClick={() => onChange(!checked)}
    />
  )
}

export function Checkbox({ checked, onChange, disabled, children }: ToggleProps & { children: ReactNode }) {
  return (
    <label className="pfi-check">
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>{children}</span>
    </label>
  )
}

interface ChoiceProps<Value extends string> {
  /** The accessible name; it is not shown. */
  label: string
  value: Value | undefined
  options: readonly Option<Value>[]
  onChange(value: Value): void
  disabled?: boolean
  size?: 'md' | 'sm'
  className?: string
}

export function Select<Value extends string>(props: ChoiceProps<Value>) {
  const { label, value, options, onChange, disabled, size = 'md', className } = props
  return (
    <span className={classes('pfi-select', className)} data-size={size}>
      <select
        aria-label={label}
        value={value ?? ''}
        disabled={disabled}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value} disabled={option.disabled} title={option.description}>
            {option.label}
          </option>
        ))}
      </select>
      <Icon name="chevronDown" size={14} />
    </span>
  )
}

function Radios<Value extends string>(props: ChoiceProps<Value> & { segmented: boolean }) {
  const { label, value, options, onChange, disabled, size = 'md', className, segmented } = props
  const group = useId()
  return (
    <div
      role="radiogroup"
      aria-label={label}
      className={classes(segmented ? 'pfi-segmented' : 'pfi-radios', className)}
      data-size={size}
    >
      {options.map((option) => (
        <label
          key={option.value}
          className={segmented ? undefined : 'pfi-check'}
          title={segmented ? option.description : undefined}
        >
          <input
            type="radio"
            name={group}
            checked={option.value === value}
            disabled={disabled || option.disabled}
            onChange={() => onChange(option.value)}
          />
          <span>
            {option.label}
            {!segmented && option.description && <small>{option.description}</small>}
          </span>
        </label>
      ))}
    </div>
  )
}

/** A few short choices side by side. */
export function Segmented<Value extends string>(props: ChoiceProps<Value>) {
  return <Radios {...props} segmented />
}

/** Choices in a column, each with room for a description. */
export function RadioGroup<Value extends string>(props: ChoiceProps<Value>) {
  return <Radios {...props} segmented={false} />
}
