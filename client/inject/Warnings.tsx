import { useText } from '../core'
import { Fold, Note, StatusDot } from '../ui'
import { useShorten } from './FileList'
import { messages } from './messages'

export function Warnings({ warnings }: { warnings: string[] }) {
  const t = useText(messages)
  const short = useShorten()
  if (!warnings.length) return null
  return (
    <Fold title={<StatusDot tone="warning">{t.warnings(warnings.length)}</StatusDot>}>
      {warnings.map((warning) => (
        <Note key={warning}>{short(warning)}</Note>
      ))}
    </Fold>
  )
}
