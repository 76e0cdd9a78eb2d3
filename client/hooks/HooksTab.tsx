import { useState } from 'react'
import type { Hook } from '../../schemas/protocol'
import { call, useAction, useCall, useText } from '../core'
import { Badge, Banner, Button, Code, DeleteDialog, EmptyState, ErrorBanner, IconButton, Inline, List } from '../ui'
import { ScopePicker, Section, Switch, TabPage, useScope } from '../ui'
import './api'
import { HookEditor } from './HookEditor'
import { HookRow, brief } from './HookRow'
import { messages } from './messages'
import { OtherFile } from './OtherFile'
import { RecentRuns } from './Runs'

export function HooksTab() {
  const t = useText(messages)
  const list = useCall('hooks/list', { workspaceId: useScope()?.workspaceId })
  const action = useAction()
  const [editing, setEditing] = useState<{ hook?: Hook; shell: string }>()
  const [deleting, setDeleting] = useState<Hook>()
  const file = list.data
  const hooks = file?.hooks ?? []
  const keyOf = (hook: Hook) => hook.event ?? hook.eventKey
  const flip = (enabled: boolean, id?: string) =>
    void action.run(() => call('hooks/switch', { id, enabled }).finally(list.reload))

  function row(hook: Hook, shell: string) {
    const label = brief(hook.title)
    return (
      <HookRow
        key={hook.id}
        hook={hook}
        muted={Boolean(file?.allDisabled) || !hook.enabled}
        obstacle={hook.problem ? { label: t.broken, reason: hook.problem, tone: 'danger' } : undefined}
        actions={
          <>
            {hook.event && hook.command != null && (
              <IconButton icon="edit" label={t.edit(label)} onClick={() => setEditing({ hook, shell })} />
            )}
            <IconButton icon="trash" label={t.delete(label)} danger onClick={() => setDeleting(hook)} />
            <Switch label={t.enable(label)} checked={hook.enabled} onChange={(enabled) => flip(enabled, hook.id)} />
          </>
        }
      />
    )
  }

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
        <List>{own.map((hook) => row(hook, file.shell))}</List>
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
        <>
          <ScopePicker />
          {file && (
            <Inline>
              <Switch label={t.all} checked={!file.allDisabled} onChange={flip} />
              {t.all}
            </Inline>
          )}
        </>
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
      {[...new Set([...Object.keys(t.events), ...hooks.map(keyOf)])].map(section)}
      {file?.otherFiles.map((other) => (
        <OtherFile key={other.path} file={other} />
      ))}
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
        <DeleteDialog
          title={t.deleteTitle}
          onClose={() => setDeleting(undefined)}
          onConfirm={() => call('hooks/delete', { id: deleting.id }).finally(list.reload)}
        >
          <Code>{brief(deleting.title)}</Code>
        </DeleteDialog>
      )}
    </TabPage>
  )
}
