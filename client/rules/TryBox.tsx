import { useEffect, useState } from 'react'
import type { EditedRule, RuleListResult, TriedCall } from '../../schemas/protocol'
import { useCall, useText } from '../core'
import { CodeBlock, Note, Segmented, Stack, StatusDot, TextArea, TextField } from '../ui'
import { WHILE_TYPING } from './api'
import { messages } from './messages'

const KINDS = ['command', 'write', 'read'] as const
const TONES = { allow: 'success', warn: 'info', ask: 'warning', refuse: 'danger' } as const

interface TryBoxProps {
  workspaceId: string | undefined
  /** Tried in the place of its file. */
  draft?: EditedRule
  /** The call is tried again whenever the saved rules are listed anew. */
  rules?: RuleListResult
}

export function TryBox({ workspaceId, draft, rules }: TryBoxProps) {
  const t = useText(messages)
  const [kind, setKind] = useState<TriedCall['kind']>('command')
  const [command, setCommand] = useState('')
  const [path, setPath] = useState('')
  const [text, setText] = useState('')
  const calls: Record<typeof kind, TriedCall> = {
    command: { kind: 'command', text: command },
    write: { kind: 'write', path: path.trim(), text },
    read: { kind: 'read', path: path.trim() },
  }
  const isComplete = (kind === 'command' ? command : path).trim() !== ''
  const params = isComplete ? { workspaceId, call: calls[kind], draft } : null
  const { data, error, loading, reload } = useCall('rules/try', params, WHILE_TYPING)
  useEffect(reload, [rules, reload])

  const trial = data?.trial
  const isDoubtful = trial?.verdict === 'allow' && trial.brokenGuards.length > 0
  return (
    <Stack gap={8} className="pfi-try">
      <Segmented<typeof kind>
        size="sm"
        label={t.tryKind}
        value={kind}
        onChange={setKind}
        options={KINDS.map((value) => ({ value, label: t.tryKinds[value] }))}
      />
      {kind === 'command' ? (
        <TextArea
          label={t.command}
          placeholder="git push --force"
          mono
          rows={2}
          value={command}
          onChange={setCommand}
        />
      ) : (
        <TextField
          label={t.filePath}
          placeholder={t.filePathExample}
          mono
          value={path}
          onChange={setPath}
          // In the editor, Enter would save the rule.
          onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && event.preventDefault()}
        />
      )}
      {kind === 'write' && (
        <TextArea label={t.fileText} placeholder={t.fileText} mono rows={3} value={text} onChange={setText} />
      )}
      <Stack gap={6} role="status" aria-busy={loading}>
        {!isComplete && <Note>{t.tryHint}</Note>}
        {error && <Note tone="danger">{error.message}</Note>}
        {trial && (
          <>
            <StatusDot tone={loading ? 'neutral' : isDoubtful ? 'warning' : TONES[trial.verdict]}>
              <strong>{t.verdicts[trial.verdict]}</strong>
            </StatusDot>
            {trial.verdict === 'refuse' && <Note>{t.toldModel}</Note>}
            {trial.reason && <CodeBlock label={t.tryReason} text={trial.reason} maxHeight={168} />}
            {isDoubtful && <Note tone="warning">{t.brokenGuards(trial.brokenGuards.join(', '))}</Note>}
            {!data.isInUse && <Note>{t.triedUnused}</Note>}
          </>
        )}
      </Stack>
    </Stack>
  )
}
