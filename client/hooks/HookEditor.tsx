import { useState } from 'react'
import type { Hook, HookEvent } from '../../schemas/protocol'
import { CallError, call, useText } from '../core'
import { Banner, Field, FormDialog, Select, TextArea, TextField, reveal } from '../ui'
import { EVENTS } from './api'
import { messages } from './messages'
import { TestRun } from './TestRun'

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
    command: hook?.command ?? '',
    timeout: String(hook?.timeout ?? ''),
  }
  const [form, setForm] = useState(initial)
  const [isOutdated, setOutdated] = useState(false)
  const bind = <Key extends keyof typeof form>(key: Key) => ({
    value: form[key],
    onChange: (value: (typeof form)[Key]) => setForm({ ...form, [key]: value }),
  })

  const isAboutATool = form.event === 'PreToolUse' || form.event === 'PostToolUse'
  const hasMatcher = isAboutATool || form.event === 'SessionStart'
  const timeout = form.timeout.trim() ? Number(form.timeout) : undefined
  const hasBadTimeout = timeout !== undefined && !(timeout > 0 && Number.isFinite(timeout))
  const matcher = hasMatcher || form.event === initial.event ? form.matcher : ''
  const draft = form.command.trim() && !hasBadTimeout ? { ...form, matcher, timeout } : undefined

  async function save() {
    if (!draft) return false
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
      canSubmit={Boolean(draft)}
      submitLabel={isOutdated ? t.saveAsNew : undefined}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={t.event} hint={t.events[form.event]}>
        <Select label={t.event} options={EVENTS.map((value) => ({ value, label: value }))} {...bind('event')} />
      </Field>
      {hasMatcher && (
        <Field label={t.matcher} hint={isAboutATool ? t.toolMatcherHint : t.startMatcherHint}>
          <TextField label={t.matcher} mono {...bind('matcher')} />
        </Field>
      )}
      <Field label={t.command} hint={t.commandHint(shell)}>
        <TextArea label={t.command} mono rows={4} placeholder="~/.dsh/hooks/check.sh" {...bind('command')} />
      </Field>
      <Field label={t.timeout} error={hasBadTimeout ? t.timeoutProblem : undefined}>
        <TextField
          label={t.timeout}
          inputMode="decimal"
          placeholder="60"
          invalid={hasBadTimeout}
          style={{ width: 120 }}
          {...bind('timeout')}
        />
      </Field>
      <TestRun hook={draft} />
      {isOutdated && (
        <div ref={reveal}>
          <Banner tone="warning">{t.changed}</Banner>
        </div>
      )}
    </FormDialog>
  )
}
