import type { CommandEntry } from '../../schemas/protocol'
import { useText } from '../core'
import { Badge, Button, IconButton, Inline, ListRow, Note, Switch, useScope, withPathsFrom, type Tone } from '../ui'
import { messages } from './messages'

const TONES: Record<Exclude<CommandEntry['status'], 'active'>, Tone> = {
  off: 'neutral',
  overridden: 'neutral',
  unused: 'neutral',
  conflict: 'warning',
  untrusted: 'warning',
  invalid: 'danger',
}

export interface CommandActions {
  onEdit(): void
  onDelete(): void
  onSwitch(enabled: boolean): void
  onUseClaudeSyntax(): void
}

/** Without `actions` the row is read-only: the file belongs to another tool. */
export function CommandRow({ command, actions }: { command: CommandEntry; actions?: CommandActions }) {
  const t = useText(messages)
  const scope = useScope()
  const { name, status, problem, reason, warnings } = command
  const needsReason = status === 'untrusted' || (!actions && status !== 'unused' && status !== 'conflict')
  const mark = status === 'overridden' && !actions ? t.overriddenByOther : status !== 'active' && t.marks[status]
  return (
    <ListRow
      title={`/${name}`}
      muted={status !== 'active'}
      description={command.description}
      badges={
        <>
          {command.argumentHint && <Note>{command.argumentHint}</Note>}
          {status !== 'active' && <Badge tone={TONES[status]}>{mark}</Badge>}
          {warnings.length > 0 && <Badge tone="warning">{t.partly}</Badge>}
        </>
      }
      actions={
        actions && (
          <>
            <IconButton icon="edit" label={t.edit(name)} onClick={actions.onEdit} />
            <IconButton icon="trash" label={t.delete(name)} danger onClick={actions.onDelete} />
            <Switch
              label={t.enable(name)}
              checked={status !== 'off'}
              disabled={status === 'invalid'}
              onChange={actions.onSwitch}
            />
          </>
        )
      }
    >
      {problem && <Note tone="danger">{withPathsFrom(scope?.path, problem)}</Note>}
      {status === 'conflict' && <Note tone="warning">{t.conflictHint}</Note>}
      {needsReason && reason && <Note>{reason}</Note>}
      {warnings.length > 0 && <Note tone="warning">{warnings.join('; ')}</Note>}
      {actions && command.looksLikeClaude && (
        <ClaudeOffer subject={`/${name}`} text={t.looksLikeClaude} onAccept={actions.onUseClaudeSyntax} />
      )}
    </ListRow>
  )
}

export function ClaudeOffer({ subject, text, onAccept }: { subject: string; text: string; onAccept(): void }) {
  const t = useText(messages)
  return (
    <Inline>
      <Note>{text}</Note>
      <Button size="sm" aria-label={`${t.useClaude}: ${subject}`} onClick={onAccept}>
        {t.useClaude}
      </Button>
    </Inline>
  )
}
