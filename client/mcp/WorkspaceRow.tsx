import { useState } from 'react'
import type { Server } from '../../shim/extensions/mcp/types'
import { call, useAction, useText } from '../core'
import { ErrorBanner, ListRow, Note, OriginBadge, StatusDot, Switch } from '../ui'
import { messages } from './messages'
import { Actions, Details, State, Summary, Trouble } from './rowParts'

interface WorkspaceRowProps {
  server: Server
  workspaceId: string
  onChanged(): void
}

function WorkspaceState({ server: { enabled, status, problem, setup, tools } }: { server: Server }) {
  const t = useText(messages)
  if (setup?.status === 'untrusted') return <StatusDot tone="warning">{t.untrusted}</StatusDot>
  if (enabled && !problem && !status) return <StatusDot tone="neutral">{t.idle}</StatusDot>
  const offered = tools.filter((tool) => tool.enabled).length
  return <State enabled={enabled} status={status} tools={t.toolCount(offered, tools.length)} />
}

/** Its file belongs to the project or to another tool, so it can be switched here but not edited. */
export function WorkspaceRow({ server, workspaceId, onChanged }: WorkspaceRowProps) {
  const t = useText(messages)
  const { name, enabled, problem, status, setup } = server
  const [isOpen, setOpen] = useState(false)
  const action = useAction()
  if (!setup) return null
  const switchTo = (on: boolean) =>
    action.run(() =>
      call('project/choose', { workspaceId, choice: { action: 'switch', id: setup.id, on } }).finally(onChanged),
    )
  const reconnect = () => action.run(() => call('mcp/reconnect', { name, workspaceId }).finally(onChanged))
  const isFailure = enabled && setup.status !== 'untrusted'
  const actions = (
    <Actions name={name} isOpen={isOpen} onOpen={setOpen} canReconnect={!server.problem} onReconnect={reconnect}>
      <Switch
        label={t.enable(name)}
        checked={setup.switch === true}
        disabled={setup.switch == null}
        onChange={switchTo}
      />
    </Actions>
  )
  return (
    <ListRow
      title={name}
      badges={
        <>
          <OriginBadge origin={setup.origin} />
          <WorkspaceState server={server} />
        </>
      }
      description={<Summary server={server} isOpen={isOpen} />}
      actions={actions}
      muted={!enabled}
    >
      {isFailure ? <Trouble name={name} problem={problem} status={status} /> : problem && <Note>{problem}</Note>}
      <ErrorBanner error={action.error} />
      {isOpen && <Details server={server} />}
    </ListRow>
  )
}
