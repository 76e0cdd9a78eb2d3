import { useState } from 'react'
import type { ProfileServer, Server } from '../../shim/extensions/mcp/types'
import { call, useAction, useText } from '../core'
import { ErrorBanner, IconButton, ListRow, Switch } from '../ui'
import { messages } from './messages'
import { Actions, Details, State, Summary, Trouble } from './rowParts'

interface ServerRowProps {
  server: Server
  onChanged(): void
  onTask(kind: 'edit' | 'remove'): void
}

export function ServerRow({ server, onChanged, onTask }: ServerRowProps) {
  const t = useText(messages)
  const { name, enabled, status, tools } = server
  const [isOpen, setOpen] = useState(false)
  const action = useAction()
  const switchTo = (on: boolean, toolNames?: string[]) =>
    action.run(() => call('mcp/switch', { name, enabled: on, tools: toolNames }).finally(onChanged))
  const reconnect = () => action.run(() => call('mcp/reconnect', { name }).finally(onChanged))

  const actions = (
    <Actions name={name} isOpen={isOpen} onOpen={setOpen} canReconnect={enabled} onReconnect={reconnect}>
      <IconButton icon="edit" label={t.edit(name)} onClick={() => onTask('edit')} />
      <IconButton icon="trash" danger label={t.remove(name)} onClick={() => onTask('remove')} />
      <Switch label={t.enable(name)} checked={enabled} onChange={(on) => switchTo(on)} />
    </Actions>
  )
  const toolCount = t.toolCount(tools.filter((tool) => tool.enabled).length, tools.length)
  return (
    <ListRow
      title={name}
      badges={<State enabled={enabled} status={status} tools={toolCount} />}
      description={<Summary server={server} isOpen={isOpen} />}
      actions={actions}
      muted={!enabled}
    >
      {enabled && <Trouble name={name} problem={server.problem} status={status} />}
      <ErrorBanner error={action.error} />
      {isOpen && <Details server={server} onSwitch={switchTo} />}
    </ListRow>
  )
}

export function ProfileRow({ server, onChanged }: { server: ProfileServer; onChanged(): void }) {
  const t = useText(messages)
  const { id, name, enabled, status, toolCount } = server
  const action = useAction()
  const switchTo = (on: boolean) =>
    action.run(() => call('mcp/switchProfileServer', { id, enabled: on }).finally(onChanged))
  return (
    <ListRow
      title={name}
      badges={<State enabled={enabled} status={status} tools={t.toolCount(toolCount, toolCount)} />}
      description={t.transports[server.transport]}
      actions={<Switch label={t.enable(name)} checked={enabled} disabled={action.busy} onChange={switchTo} />}
      muted={!enabled}
    >
      <Trouble name={name} status={status} />
      <ErrorBanner error={action.error} />
    </ListRow>
  )
}
