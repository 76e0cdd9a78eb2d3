import { useState } from 'react'
import type { CommandEntry, CommandFolder, CommandOpened, SetupScope } from '../../schemas/protocol'
import { addPluginsTab, call, currentText, useAction, useCall, useText, type ClientContext } from '../core'
import { Banner, Button, Code, DeleteDialog, ErrorBanner, List, ListRow, Note, OriginBadge } from '../ui'
import { ScopePicker, Section, TabPage, TextField, folderTitle, useScope } from '../ui'
import './api'
import { CommandEditor } from './CommandEditor'
import { ClaudeOffer, CommandRow } from './CommandRow'
import { messages } from './messages'

function CommandsTab() {
  const t = useText(messages)
  const workspaceId = useScope()?.workspaceId
  const list = useCall('commands/list', { workspaceId })
  const action = useAction()
  const [filter, setFilter] = useState('')
  const [editing, setEditing] = useState<{ scopes: SetupScope[]; opened?: CommandOpened }>()
  const [deleting, setDeleting] = useState<{ folder: CommandFolder; command: CommandEntry }>()
  const folders = list.data?.folders ?? []
  const matches = ({ name, description }: { name: string; description: string }) =>
    `/${name} ${description}`.toLowerCase().includes(filter.trim().toLowerCase())
  const others = list.data?.others.filter(matches) ?? []

  const change = ({ scope }: CommandFolder, file: string, fields: { enabled?: boolean; claudeSyntax?: boolean }) =>
    void action.run(() => call('commands/switch', { workspaceId, scope, file, ...fields }).finally(list.reload))

  function row(folder: CommandFolder, command: CommandEntry) {
    const { scope } = folder
    const { file } = command
    const edit = async () =>
      setEditing({ scopes: [scope], opened: await call('commands/open', { workspaceId, scope, file }) })
    const actions = {
      onEdit: () => void action.run(edit),
      onDelete: () => setDeleting({ folder, command }),
      onSwitch: (enabled: boolean) => change(folder, file, { enabled }),
      onUseClaudeSyntax: () => change(folder, file, { claudeSyntax: true }),
    }
    return <CommandRow key={file} command={command} actions={folder.editable ? actions : undefined} />
  }

  const unreadRow = (folder: CommandFolder, file: string) => (
    <ListRow key={file} title={file} muted>
      <ClaudeOffer subject={file} text={t.unread} onAccept={() => change(folder, file, { claudeSyntax: true })} />
    </ListRow>
  )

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
          onClick={() => setEditing({ scopes: folders.filter(({ editable }) => editable).map(({ scope }) => scope) })}
        >
          {t.create}
        </Button>
      }
    >
      <ErrorBanner error={action.error} />
      {folders.map((folder) => {
        const shown = folder.commands.filter(matches)
        const unread = folder.editable ? folder.unread.filter((name) => matches({ name, description: '' })) : []
        return (
          <Section
            key={folder.path}
            title={folder.editable ? t.scopes[folder.scope] : folderTitle(folder.path, folder.origin)}
            aside={folder.editable ? folder.commands.length : <OriginBadge origin={folder.origin} />}
            description={<Code>{folder.path}</Code>}
          >
            {folder.commands.some(({ status }) => status === 'unused') && <Note>{t.unusedHint}</Note>}
            {folder.problems.length > 0 && <Banner tone="warning">{folder.problems.join('\n')}</Banner>}
            {shown.length + unread.length > 0 ? (
              <List>
                {shown.map((command) => row(folder, command))}
                {unread.map((file) => unreadRow(folder, file))}
              </List>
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
        <DeleteDialog
          title={t.delete(deleting.command.name)}
          onClose={() => setDeleting(undefined)}
          onConfirm={() =>
            call('commands/delete', { workspaceId, scope: deleting.folder.scope, file: deleting.command.file }).finally(
              list.reload,
            )
          }
        >
          {t.deleteBody(deleting.command.file)}
        </DeleteDialog>
      )}
    </TabPage>
  )
}

export const inject = ['slots']

export function apply(ctx: ClientContext): void {
  addPluginsTab(ctx, { id: 'commands', order: 40, label: () => currentText(messages).title }, CommandsTab)
}
