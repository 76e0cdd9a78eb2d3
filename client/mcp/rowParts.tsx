import type { ReactNode } from 'react'
import type { Server, Status } from '../../shim/extensions/mcp/types'
import { useText } from '../core'
import { Banner, Button, Code, CodeBlock, IconButton, Inline, List, ListRow, Note, StatusDot, Switch } from '../ui'
import type { Tone } from '../ui'
import { messages } from './messages'

const TONES: Record<Status['state'], Tone> = { connecting: 'info', connected: 'success', failed: 'danger' }

export function State({ enabled, status, tools }: { enabled: boolean; status: Status | undefined; tools: string }) {
  const t = useText(messages)
  if (!enabled) return <StatusDot tone="neutral">{t.off}</StatusDot>
  if (!status) return <StatusDot tone="danger">{t.notStarted}</StatusDot>
  const words = status.retrying ? t.retrying : t.states[status.state]
  return (
    <StatusDot tone={TONES[status.state]}>{status.state === 'connected' ? `${words} · ${tools}` : words}</StatusDot>
  )
}

interface ActionsProps {
  name: string
  isOpen: boolean
  onOpen(isOpen: boolean): void
  canReconnect: boolean
  onReconnect(): void
  /** The row's own controls, after the two that every server has. */
  children: ReactNode
}

export function Actions({ name, isOpen, onOpen, canReconnect, onReconnect, children }: ActionsProps) {
  const t = useText(messages)
  return (
    <span className="pfi-mcp-actions">
      <IconButton
        icon={isOpen ? 'chevronDown' : 'chevronRight'}
        label={t.details(name)}
        aria-expanded={isOpen}
        onClick={() => onOpen(!isOpen)}
      />
      <IconButton icon="refresh" label={t.reconnect(name)} disabled={!canReconnect} onClick={onReconnect} />
      {children}
    </span>
  )
}

export function Summary({ server, isOpen }: { server: Server; isOpen: boolean }) {
  return (
    <span className={isOpen ? undefined : 'pfi-clamp'}>
      <Code>{server.summary}</Code>
    </span>
  )
}

interface TroubleProps {
  name: string
  /** Why it is not started. */
  problem?: string | null
  status: Status | undefined
}

/** Why a server does not run, or how it ended before its restart, and what it printed then or while it starts. */
export function Trouble({ name, problem, status }: TroubleProps) {
  const t = useText(messages)
  const { error, lastError, output } = status ?? {}
  const text = problem ?? error ?? lastError
  // The text ends with the output, for readers that have no place of its own for it.
  const cause = output ? text?.slice(0, -output.length).trimEnd() : text
  return (
    <>
      {cause && (
        <Banner tone={lastError ? 'warning' : 'danger'} title={lastError && t.restarted}>
          {cause}
        </Banner>
      )}
      {output && <CodeBlock label={t.output(name)} text={output} maxHeight={160} showsEnd />}
    </>
  )
}

/** Without `onSwitch` the tools are only listed. */
export function Details({ server, onSwitch }: { server: Server; onSwitch?(on: boolean, tools: string[]): void }) {
  const t = useText(messages)
  const all = server.tools.map((tool) => tool.name)
  const facts = [
    [t.file, server.setup?.path],
    [t.prefix, `mcp__${server.namespace}__*`],
    [t.secrets[server.settings.transport], server.secretNames.join(', ')],
    [t.unusedKeys, server.unusedKeys.join(', ')],
  ]
  return (
    <div className="pfi-row-details">
      <Inline>
        <div className="pfi-grow">
          {facts.map(
            ([label, value]) =>
              value && (
                <Note key={label}>
                  {label}: <Code>{value}</Code>
                </Note>
              ),
          )}
          {all.length === 0 && <Note>{t.noTools}</Note>}
        </div>
        {onSwitch &&
          all.length > 1 &&
          [true, false].map((on) => (
            <Button key={String(on)} size="sm" variant="ghost" onClick={() => onSwitch(on, all)}>
              {on ? t.allOn : t.allOff}
            </Button>
          ))}
      </Inline>
      <List>
        {server.tools.map((tool) => (
          <ListRow
            key={tool.publicName}
            title={<span title={tool.publicName}>{tool.name}</span>}
            description={
              <span className="pfi-clamp" title={tool.description}>
                {tool.description}
              </span>
            }
            muted={!tool.enabled}
            actions={
              onSwitch && (
                <Switch
                  label={t.enable(tool.name)}
                  checked={tool.enabled}
                  onChange={(on) => onSwitch(on, [tool.name])}
                />
              )
            }
          />
        ))}
      </List>
    </div>
  )
}
