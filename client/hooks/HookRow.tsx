import type { ReactNode } from 'react'
import type { Hook } from '../../schemas/protocol'
import { useText } from '../core'
import { Badge, Code, ListRow, Note, type Tone } from '../ui'
import { messages } from './messages'

/** The first line, short enough for a row or a label. */
export function brief(command: string): string {
  const start = [...command.split('\n', 1)[0]].slice(0, 160).join('')
  return start === command ? command : `${start}…`
}

interface HookRowProps {
  hook: Hook
  /** For a list that is not grouped by event. */
  showsEvent?: boolean
  muted: boolean
  hasLeftSandbox?: boolean
  /** Why it does not run. */
  obstacle?: { label: string; reason: string; tone: Tone }
  actions?: ReactNode
}

export function HookRow({ hook, showsEvent, muted, hasLeftSandbox, obstacle, actions }: HookRowProps) {
  const t = useText(messages)
  const facts = [
    showsEvent && hook.eventKey,
    hook.matcher && `${t.matcher}: ${hook.matcher}`,
    hook.condition && `${t.condition}: ${hook.condition}`,
    hook.timeout && `${t.timeout}: ${hook.timeout}`,
    hook.isAsync && t.inBackground,
    hook.onFailure === 'allow' && t.passesOnFailure,
    hasLeftSandbox && t.leftSandbox,
  ]
  return (
    <ListRow
      title={<Code>{brief(hook.title)}</Code>}
      muted={muted || Boolean(obstacle)}
      description={facts.filter(Boolean).join(' · ')}
      badges={
        obstacle ? (
          <Badge tone={obstacle.tone}>{obstacle.label}</Badge>
        ) : (
          hook.warnings.length > 0 && <Badge tone="warning">{t.partly}</Badge>
        )
      }
      actions={actions}
    >
      {obstacle && <Note tone={obstacle.tone}>{obstacle.reason}</Note>}
      {hook.warnings.length > 0 && <Note tone="warning">{hook.warnings.join('; ')}</Note>}
    </ListRow>
  )
}
