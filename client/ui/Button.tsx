import type { ButtonHTMLAttributes } from 'react'
import { classes } from './format'
import { Icon, type IconName } from './Icon'

type NativeProps = ButtonHTMLAttributes<HTMLButtonElement>

interface ButtonProps extends NativeProps {
  variant?: 'outline' | 'primary' | 'ghost' | 'danger'
  size?: 'md' | 'sm'
  icon?: IconName
}

export function Button({ variant = 'outline', size = 'md', icon, className, children, ...native }: ButtonProps) {
  return (
    <button
      type="button"
      className={classes('pfi-button', className)}
      data-variant={variant}
      data-size={size}
      {...native}
    >
      {icon && <Icon name={icon} size={size === 'sm' ? 14 : 16} />}
      {children}
    </button>
  )
}

interface IconButtonProps extends NativeProps {
  icon: IconName
  /** The accessible name, also shown on hover. */
  label: string
  danger?: boolean
}

export function IconButton({ icon, label, danger, className, ...native }: IconButtonProps) {
  return (
    <button
      type="button"
      className={classes('pfi-icon-button', className)}
      data-danger={danger || undefined}
      aria-label={label}
      title={label}
      {...native}
    >
      <Icon name={icon} />
    </button>
  )
}
