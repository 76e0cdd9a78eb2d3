import { useEffect, useState } from 'react'
import type { Group, Server, Status } from '../../shim/extensions/mcp/types'
import { call, useCall, usePolling, useText } from '../core'
import {
  Banner,
  Button,
  Code,
  ConfirmDialog,
  EmptyState,
  List,
  Note,
  ScopePicker,
  Section,
  TabPage,
  useScope,
} from '../ui'
import { messages } from './messages'
import { PasteDialog } from './PasteDialog'
import { ServerDialog } from './ServerDialog'
import { ProfileRow, ServerRow } from './ServerRow'
import { WorkspaceRow } from './WorkspaceRow'

const POLL_MS = { connecting: 400, settled: 2000 }

type Task = { kind: 'add' | 'paste' } | { kind: 'edit' | 'remove'; server: Server }

/** Applies mcp.json when the tab opens and on Refresh, and follows the servers' states in between. */
function useOverview(workspaceId: string | undefined) {
  const applied = useCall('mcp/list', { workspaceId })
  const status = useCall('mcp/status', applied.data ? { workspaceId } : null)
  const overview = status.data ?? applied.data
  const { reload } = status
  const all = [overview?.servers, overview?.workspace?.servers, overview?.profileServers].flatMap<{ status?: Status }>(
    (list) => list ?? [],
  )
  const delay = all.some((server) => server.status?.state === 'connecting') ? POLL_MS.connecting : POLL_MS.settled
  useEffect(() => reload(), [applied.data, reload])
  usePolling(status, delay)
  return { source: { ...applied, error: applied.error ?? status.error }, overview, onChanged: reload }
}

function Problems({ group, title }: { group: Group; title: string }) {
  return (
    <>
      {group.fileProblem && (
        <Banner tone="danger" title={title}>
          {group.fileProblem}
        </Banner>
      )}
      {group.warnings.map((warning) => (
        <Banner key={warning} tone="warning">
          {warning}
        </Banner>
      ))}
    </>
  )
}

export function McpTab() {
  const t = useText(messages)
  const workspaceId = useScope()?.workspaceId
  const { source, overview, onChanged } = useOverview(workspaceId)
  const [task, setTask] = useState<Task>()
  const dialog = { onChanged, onClose: () => setTask(undefined) }
  const actions = (
    <>
      <Button onClick={() => setTask({ kind: 'paste' })}>{t.paste}</Button>
      <Button variant="primary" icon="plus" onClick={() => setTask({ kind: 'add' })}>
        {t.add}
      </Button>
    </>
  )
  return (
    <TabPage source={source} toolbar={<ScopePicker />} actions={actions} description={t.description}>
      {overview && <Problems group={overview} title={t.fileProblem} />}
      {overview?.path && (
        <Section title={t.servers} description={<Code>{overview.path}</Code>}>
          {overview.servers.length === 0 && <EmptyState title={t.empty}>{t.emptyHint}</EmptyState>}
          <List>
            {overview.servers.map((server) => (
              <ServerRow
                key={server.name}
                server={server}
                onChanged={onChanged}
                onTask={(kind) => setTask({ kind, server })}
              />
            ))}
          </List>
        </Section>
      )}
      {overview && !workspaceId && <Note>{t.chooseWorkspace}</Note>}
      {workspaceId && overview?.workspace && (
        <Section title={t.workspace} description={t.workspaceHint}>
          <Problems group={overview.workspace} title={t.workspaceProblem} />
          {overview.workspace.servers.length === 0 && <Note>{t.noWorkspaceServers}</Note>}
          <List>
            {overview.workspace.servers.map((server) => (
              <WorkspaceRow key={server.setup?.id} server={server} workspaceId={workspaceId} onChanged={onChanged} />
            ))}
          </List>
        </Section>
      )}
      {overview && overview.profileServers.length > 0 && (
        <Section title={t.profile} description={t.profileHint}>
          <List>
            {overview.profileServers.map((server) => (
              <ProfileRow key={server.id} server={server} onChanged={onChanged} />
            ))}
          </List>
        </Section>
      )}
      {task?.kind === 'paste' && <PasteDialog {...dialog} />}
      {task?.kind === 'add' && <ServerDialog {...dialog} />}
      {task?.kind === 'edit' && <ServerDialog server={task.server} {...dialog} />}
      {task?.kind === 'remove' && (
        <ConfirmDialog
          title={t.remove(task.server.name)}
          confirmLabel={t.removeLabel}
          danger
          onConfirm={() => call('mcp/remove', { name: task.server.name }).finally(onChanged)}
          onClose={dialog.onClose}
        >
          {t.removeText}
        </ConfirmDialog>
      )}
    </TabPage>
  )
}
