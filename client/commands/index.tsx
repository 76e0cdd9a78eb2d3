import { useState } from 'react'
import type { CommandEntry, CommandFolder, CommandOpened, CommandScope } from '../../schemas/protocol'
import { addPluginsTab, call, currentText, useAction, useCall, useText, type ClientContext } from '../core'
import { Badge, Banner, Button, Code, ConfirmDialog, ErrorBanner, IconButton, List, ListRow, Note } from '../ui'
import { ScopePicker, Section, Switch, TabPage, TextField, commonMessages, useScope, type Tone } from '../ui'
import './api'
import { CommandEditor } from './CommandEditor'
import { messages } from './messages'

const TONES = { off: 'neutral', overridden: 'neutral', conflict: 'warning', invalid: 'danger' } satisfies Record<
  string,
  Tone
>

interface CommandRowProps {
  command: CommandEntry
  onEdit(): void
  onDelete(): void
  onSwitch(enabled: boolean): void
}

function CommandRow({ command, onEdit, onDelete, onSwitch }: CommandRowProps) {
  const t = useText(messages)
  const { name, status, problem, warnings } = command
  return (
    <ListRow
      title={`/${name}`}
      muted={status !== 'active'}
      description={command.description}
      badges={
        <>
          {command.argumentHint && <Note>{command.argumentHint}</Note>}
          {status !== 'active' && <Badge tone={TONES[status]}>{t.marks[status]}</Badge>}
          {warnings.length > 0 && <Badge tone="warning">{t.partly}</Badge>}
        </>
      }
      actions={
        <>
          <IconButton icon="edit" label={t.edit(name)} onClick={onEdit} />
          <IconButton icon="trash" label={t.delete(name)} danger onClick={onDelete} />
          <Switch
            label={t.enable(name)}
            checked={status !== 'off'}
            disabled={status === 'invalid'}
            onChange={onSwitch}
          />
        </>
      }
    >
      {problem && <Note tone="danger">{problem}</Note>}
      {status === 'conflict' && <Note tone="warning">{t.conflictHint}</Note>}
      {warnings.length > 0 && <Note tone="warning">{warnings.join('; ')}</Note>}
    </ListRow>
  )
}

function CommandsTab() {
  const t = useText(messages)
  const common = useText(commonMessages)
  const workspaceId = useScope()?.workspaceId
  const list = useCall('commands/list', { workspaceId })
  const action = useAction()
  const [filter, setFilter] = useState('')
  const [editing, setEditing] = useState<{ scopes: CommandScope[]; opened?: CommandOpened }>()
  const [deleting, setDeleting] = useState<{ folder: CommandFolder; command: CommandEntry }>()
  const folders = list.data?.folders ?? []
  const matches = ({ name, description }: { name: string; description: string }) =>
    `/${name} ${description}`.toLowerCase().includes(filter.trim().toLowerCase())
  const others = list.data?.others.filter(matches) ?? []

  function row(folder: CommandFolder, command: CommandEntry) {
    const target = { workspaceId, scope: folder.scope, file: command.file }
    const edit = async () => setEditing({ scopes: [folder.scope], opened: await call('commands/open', target) })
    return (
      <CommandRow
        key={command.file}
        command={command}
        onEdit={() => void action.run(edit)}
        onDelete={() => setDeleting({ folder, command })}
        onSwitch={(enabled) =>
          void action.run(() => call('commands/switch', { ...target, enabled }).finally(list.reload))
        }
      />
    )
  }

  return (
    <TabPage
      source={list}
      description={t.description}
      toolbar={
        <>
          <ScopePicker />
          <TextField
            label={t.filter}
            placeholder={t.filter}
            style={{ width: 200 }}
            value={filter}
            onChange={setFilter}
          />
        </>
      }
      actions={
        <Button
          variant="primary"
          icon="plus"
          disabled={!list.data}
          onClick={() => setEditing({ scopes: folders.map(({ scope }) => scope) })}
        >
          {t.create}
        </Button>
      }
    >
      <ErrorBanner error={action.error} />
      {folders.map((folder) => {
        const shown = folder.commands.filter(matches)
        return (
          <Section
            key={folder.scope}
            title={t.scopes[folder.scope]}
            aside={folder.commands.length}
            description={<Code>{folder.path}</Code>}
          >
            {folder.problems.length > 0 && <Banner tone="warning">{folder.problems.join('\n')}</Banner>}
            {shown.length > 0 ? (
              <List>{shown.map((command) => row(folder, command))}</List>
            ) : (
              <Note>{folder.commands.length ? t.noMatch : t.none}</Note>
            )}
          </Section>
        )
      })}
      {others.length > 0 && (
        <Section title={t.others} aside={others.length} description={t.othersHint}>
          <List>
            {others.map(({ name, description }) => (
              <ListRow key={name} title={`/${name}`} description={description} />
            ))}
          </List>
        </Section>
      )}
      {editing && (
        <CommandEditor
          workspaceId={workspaceId}
          {...editing}
          onClose={() => {
            setEditing(undefined)
            list.reload()
          }}
        />
      )}
      {deleting && (
        <ConfirmDialog
          title={t.delete(deleting.command.name)}
          confirmLabel={common.delete}
          danger
          onClose={() => setDeleting(undefined)}
          onConfirm={() =>
            call('commands/delete', { workspaceId, scope: deleting.folder.scope, file: deleting.command.file }).finally(
              list.reload,
            )
          }
        >
          {t.deleteBody(deleting.command.file)}
        </ConfirmDialog>
      )}
    </TabPage>
  )
}

export const inject = ['slots']

export function apply(ctx: ClientContext): void {
  addPluginsTab(ctx, { id: 'commands', order: 40, label: () => currentText(messages).title }, CommandsTab)
}
