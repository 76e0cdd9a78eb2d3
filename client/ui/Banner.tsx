import type { ReactNode } from 'react'
import { useText } from '../core/language'
import { CallError } from '../core/route'
import type { Tone } from './Badge'
import { Button } from './Button'
import { Icon, type IconName } from './Icon'
import { childrenWithCode } from './Layout'
import { messages } from './messages'

const ICONS: Record<Tone, IconName> = {
  neutral: 'info',
  info: 'info',
  success: 'check',
  warning: 'warning',
  danger: 'warning',
}

interface BannerProps {
  tone?: Tone
  title?: ReactNode
  actions?: ReactNode
  /** Scrolls it into view when it appears: for the answer to something that the user just did. */
  scrollTo?: boolean
  /** Below the rest, at the banner's full width. */
  below?: ReactNode
  children?: ReactNode
}

/** A `ref` for something that may appear outside the visible part of a page, panel or dialog. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}

export function Banner({ tone = 'info', title, actions, scrollTo, below, children }: BannerProps) {
  return (
    <div
      ref={scrollTo ? reveal : undefined}
      className="pfi-banner"
      data-tone={tone}
      role={tone === 'danger' ? 'alert' : 'status'}
    >
      <Icon name={ICONS[tone]} />
      <div className="pfi-banner-text">
        {title && <strong>{title}</strong>}
        {childrenWithCode(children)}
      </div>
      {actions && <div className="pfi-banner-actions">{actions}</div>}
      {below}
    </div>
  )
}

/** Renders nothing without an error. */
export function ErrorBanner({ error, title, onRetry }: { error: Error | undefined; title?: string; onRetry?(): void }) {
  const t = useText(messages)
  if (!error) return null
  if (error instanceof CallError && error.code === 'unknown-method') return <Banner tone="neutral">{t.rowOff}</Banner>
  return (
    <Banner
      scrollTo
      tone="danger"
      title={title}
      actions={
        onRetry && (
          <Button size="sm" onClick={() => onRetry()}>
            {t.retry}
          </Button>
        )
      }
    >
      {error.message}
    </Banner>
  )
}
