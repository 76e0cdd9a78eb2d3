import { useState } from 'react'
import type { Hook } from '../../schemas/protocol'
import { addPluginsTab, call, currentText, useAction, useCall, useText, type ClientContext } from '../core'
import { Badge, Banner, Button, Code, ConfirmDialog, EmptyState, ErrorBanner, IconButton, List, ListRow } from '../ui'
import { Note, Section, Switch, TabPage, commonMessages } from '../ui'
import { EVENTS } from './api'
import { HookEditor } from './HookEditor'
import { messages } from './messages'
import { RecentRuns, brief } from './Runs'

interface HookRowProps {
  hook: Hook
  allDisabled: boolean
  onEdit(): void
  onDelete(): void
  onSwitch(enabled: boolean): void
}

function HookRow({ hook, allDisabled, onEdit, onDelete, onSwitch }: HookRowProps) {
  const t = useText(messages)
  const label = brief(hook.command ?? t.otherType)
  const facts = [hook.matcher && `${t.matcher}: ${hook.matcher}`, hook.timeout && `${t.timeout}: ${hook.timeout}`]
  return (
    <ListRow
      title={<Code>{label}</Code>}
      muted={allDisabled || !hook.enabled || Boolean(hook.problem)}
      description={facts.filter(Boolean).join(' · ')}
      badges={
        hook.problem ? (
          <Badge tone="danger">{t.broken}</Badge>
        ) : (
          hook.warnings.length > 0 && <Badge tone="warning">{t.partly}</Badge>
        )
      }
      actions={
        <>
          {hook.event && hook.command != null && <IconButton icon="edit" label={t.edit(label)} onClick={onEdit} />}
          <IconButton icon="trash" label={t.delete(label)} danger onClick={onDelete} />
          <Switch label={t.enable(label)} checked={hook.enabled} onChange={onSwitch} />
        </>
      }
    >
      {hook.problem && <Note tone="danger">{hook.problem}</Note>}
      {hook.warnings.length > 0 && <Note tone="warning">{hook.warnings.join('; ')}</Note>}
    </ListRow>
  )
}

function HooksTab() {
  const t = useText(messages)
  const common = useText(commonMessages)
  const list = useCall('hooks/list', {})
  const action = useAction()
  const [editing, setEditing] = useState<{ hook?: Hook; shell: string }>()
  const [deleting, setDeleting] = useState<Hook>()
  const file = list.data
  const hooks = file?.hooks ?? []
  const keyOf = (hook: Hook) => hook.event ?? hook.eventKey
  const flip = (enabled: boolean, id?: string) =>
    void action.run(() => call('hooks/switch', { id, enabled }).finally(list.reload))

  function section(key: string) {
    const own = hooks.filter((hook) => keyOf(hook) === key)
    if (!file || !own.length) return null
    const { event } = own[0]
    return (
      <Section
        key={key}
        title={key}
        aside={event ? own.length : <Badge tone="warning">{t.unsupported}</Badge>}
        description={event && t.events[event]}
      >
        <List>
          {own.map((hook) => (
            <HookRow
              key={hook.id}
              hook={hook}
              allDisabled={file.allDisabled}
              onEdit={() => setEditing({ hook, shell: file.shell })}
              onDelete={() => setDeleting(hook)}
              onSwitch={(enabled) => flip(enabled, hook.id)}
            />
          ))}
        </List>
      </Section>
    )
  }

  return (
    <TabPage
      source={list}
      description={
        <>
          {t.description} {file && hooks.length > 0 && <Code>{file.path}</Code>}
        </>
      }
      toolbar={
        file && (
          <>
            <Switch label={t.all} checked={!file.allDisabled} onChange={flip} />
            {t.all}
          </>
        )
      }
      actions={
        <Button
          variant="primary"
          icon="plus"
          disabled={!file}
          onClick={() => file && setEditing({ shell: file.shell })}
        >
          {t.create}
        </Button>
      }
    >
      <ErrorBanner error={action.error} />
      {file?.allDisabled && <Banner tone="neutral">{t.allOff}</Banner>}
      {file && file.problems.length > 0 && <Banner tone="danger">{file.problems.join('\n')}</Banner>}
      {file && file.warnings.length > 0 && <Banner tone="warning">{file.warnings.join('\n')}</Banner>}
      {file && !hooks.length && (
        <EmptyState title={t.none}>
          {t.noneHint} <Code>{file.path}</Code>
        </EmptyState>
      )}
      {[...new Set([...EVENTS, ...hooks.map(keyOf)])].map(section)}
      <RecentRuns />
      {editing && (
        <HookEditor
          {...editing}
          onClose={() => {
            setEditing(undefined)
            list.reload()
          }}
        />
      )}
      {deleting && (
        <ConfirmDialog
          title={t.deleteTitle}
          confirmLabel={common.delete}
          danger
          onClose={() => setDeleting(undefined)}
          onConfirm={() => call('hooks/delete', { id: deleting.id }).finally(list.reload)}
        >
          <Code>{brief(deleting.command ?? t.otherType)}</Code>
        </ConfirmDialog>
      )}
    </TabPage>
  )
}

export const inject = ['slots']

export function apply(ctx: ClientContext): void {
  addPluginsTab(ctx, { id: 'hooks', order: 50, label: () => currentText(messages).title }, HooksTab)
}
