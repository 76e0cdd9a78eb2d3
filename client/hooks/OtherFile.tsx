import type { HookSource, SetupStatus } from '../../schemas/protocol'
import { useText } from '../core'
import { Banner, Code, List, OriginBadge, Section, type Tone } from '../ui'
import { HookRow } from './HookRow'
import { messages } from './messages'

const TONES: Record<SetupStatus, Tone> = {
  active: 'success',
  unused: 'neutral',
  untrusted: 'warning',
  excluded: 'neutral',
  unsupported: 'warning',
  broken: 'danger',
}

/** A project's, a plugin's or another tool's hooks. They are edited in their file, and switched on the Project tab. */
export function OtherFile({ file }: { file: HookSource }) {
  const t = useText(messages)
  return (
    <Section
      title={file.path.split(/[\\/]/).slice(-2).join('/')}
      aside={<OriginBadge origin={file.origin} />}
      description={
        <>
          {file.hooks.length > 0 && (file.isSandboxed ? t.insideSandbox : t.outsideSandbox)} <Code>{file.path}</Code>
        </>
      }
    >
      {file.problem && <Banner tone="warning">{file.problem}</Banner>}
      {file.hooks.length > 0 && (
        <List>
          {file.hooks.map(({ hook, status, reason, hasLeftSandbox }) => (
            <HookRow
              key={hook.id}
              hook={hook}
              showsEvent
              muted={false}
              hasLeftSandbox={hasLeftSandbox}
              obstacle={reason ? { label: t.broken, reason, tone: TONES[status] } : undefined}
            />
          ))}
        </List>
      )}
    </Section>
  )
}
