import { useState } from 'react'
import type { Hook, HookDraft, HookEvent } from '../../schemas/protocol'
import { CallError, call, useCall, useText } from '../core'
import { Banner, Checkbox, Field, FormDialog, Note, Select, Stack, TextArea, TextField } from '../ui'
import { messages } from './messages'
import { TestRun } from './TestRun'

const PREVIEW_DELAY_MS = 150

interface HookEditorProps {
  /** Absent for a new hook. */
  hook?: Hook
  shell: string
  onClose(): void
}

export function HookEditor({ hook, shell, onClose }: HookEditorProps) {
  const t = useText(messages)
  const initial = {
    event: hook?.event ?? ('PreToolUse' as HookEvent),
    matcher: hook?.matcher ?? '',
    condition: hook?.condition ?? '',
    command: hook?.command ?? '',
    timeout: String(hook?.timeout ?? ''),
    onFailure: hook?.onFailure ?? 'ask',
  }
  const [form, setForm] = useState(initial)
  const [testWorkspaceId, setTestWorkspaceId] = useState('')
  const [isOutdated, setOutdated] = useState(false)
  const bind = <Key extends keyof typeof form>(key: Key) => ({
    value: form[key],
    onChange: (value: (typeof form)[Key]) => setForm({ ...form, [key]: value }),
  })

  const timeout = form.timeout.trim() ? Number(form.timeout) : undefined
  const hasBadTimeout = timeout !== undefined && !(timeout > 0 && Number.isFinite(timeout))
  const draft: HookDraft = { ...form, timeout: hasBadTimeout ? undefined : timeout, original: hook?.keys }
  const isComplete = Boolean(form.command.trim()) && !hasBadTimeout
  const request = { hook: draft, workspaceId: testWorkspaceId }
  const preview = useCall('hooks/preview', request, { keepPrevious: true, delayMs: PREVIEW_DELAY_MS }).data
  // Most hooks are about tools, so their fields show until the first answer.
  const subject = preview?.subject ?? 'tool'

  async function save() {
    try {
      await call('hooks/save', { id: isOutdated ? undefined : hook?.id, hook: draft })
      return true
    } catch (error) {
      if (!(error instanceof CallError && error.code === 'conflict')) throw error
      setOutdated(true)
      return false
    }
  }

  return (
    <FormDialog
      width={680}
      title={hook ? t.editTitle : t.create}
      dirty={JSON.stringify(form) !== JSON.stringify(initial)}
      canSubmit={isComplete}
      submitLabel={isOutdated ? t.saveAsNew : undefined}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={t.event} hint={t.events[form.event]}>
        <Select
          label={t.event}
          options={(Object.keys(t.events) as HookEvent[]).map((value) => ({ value, label: value }))}
          {...bind('event')}
        />
      </Field>
      {subject !== 'nothing' && (
        <Field
          label={t.matcher}
          hint={typeof subject === 'string' ? t.matcherHints[subject] : t.oneOfHint(subject.oneOf)}
        >
          <TextField label={t.matcher} mono {...bind('matcher')} />
        </Field>
      )}
      {(subject === 'tool' || form.condition) && (
        <Field label={t.condition} hint={t.conditionHint}>
          <TextField label={t.condition} mono {...bind('condition')} />
        </Field>
      )}
      <Field label={t.command} hint={hook?.args ? t.programHint(JSON.stringify(hook.args)) : t.commandHint(shell)}>
        <TextArea label={t.command} mono rows={4} placeholder="~/.dsh/hooks/check.sh" {...bind('command')} />
      </Field>
      {preview && preview.warnings.length > 0 && <Banner tone="warning">{preview.warnings.join('\n')}</Banner>}
      <Field label={t.timeout} error={hasBadTimeout ? t.timeoutProblem : undefined}>
        <TextField
          label={t.timeout}
          inputMode="decimal"
          placeholder={String(preview?.defaultTimeout ?? '')}
          invalid={hasBadTimeout}
          style={{ width: 120 }}
          {...bind('timeout')}
        />
      </Field>
      {form.event === 'PreToolUse' && (
        <Stack gap={4}>
          <Checkbox
            checked={form.onFailure === 'ask'}
            onChange={(asks) => setForm({ ...form, onFailure: asks ? 'ask' : 'allow' })}
          >
            {t.askOnFailure}
          </Checkbox>
          <Note>{t.failureHint}</Note>
        </Stack>
      )}
      <TestRun
        key={form.event}
        request={request}
        canRun={isComplete}
        sample={preview?.input ?? ''}
        onWorkspaceChange={setTestWorkspaceId}
      />
      {isOutdated && (
        <Banner tone="warning" scrollTo>
          {t.changed}
        </Banner>
      )}
    </FormDialog>
  )
}
