import type { ReactNode } from 'react'
import { useText } from '../core/language'
import type { Loaded } from '../core/useCall'
import { ErrorBanner } from './Banner'
import { IconButton } from './Button'
import { Inline, Note, Stack } from './Layout'
import { messages } from './messages'

interface TabPageProps {
  /** What the tab is for, in a sentence. */
  description?: ReactNode
  /** On the left: the `ScopePicker`, a filter. */
  toolbar?: ReactNode
  /** On the right, after Refresh. */
  actions?: ReactNode
  /** The tab's `useCall`: gives Refresh, the first "Loading…" and the error banner. */
  source: Loaded<unknown>
  children?: ReactNode
}

export function TabPage({ description, toolbar, actions, source, children }: TabPageProps) {
  const t = useText(messages)
  return (
    <Stack gap={20} aria-busy={source.loading}>
      <Stack gap={8}>
        <Inline>
          <Inline className="pfi-grow">{toolbar}</Inline>
          <IconButton icon="refresh" label={t.refresh} onClick={source.reload} />
          {actions}
        </Inline>
        {description && <Note>{description}</Note>}
      </Stack>
      <ErrorBanner error={source.error} onRetry={source.reload} />
      {source.loading && source.data === undefined && !source.error && <Note>{t.loading}</Note>}
      {children}
    </Stack>
  )
}
