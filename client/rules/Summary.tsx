import type { LoggedUsage, RuleTotals } from '../../schemas/protocol'
import { useText } from '../core'
import { formatCount } from '../ui'
import { messages } from './messages'

/** Figures side by side. Each is its name, its value, and a note. */
export function Figures({ figures }: { figures: [string, string, string][] }) {
  return (
    <dl className="pfi-figures">
      {figures.map(([name, value, note]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
          <dd>{note}</dd>
        </div>
      ))}
    </dl>
  )
}

const about = (tokens: number) => (tokens ? `≈ ${formatCount(tokens)}` : '0')

interface SummaryProps {
  totals: RuleTotals
  count: number
  usage: LoggedUsage | undefined
  isReading: boolean
}

export function Summary({ totals, count, usage, isReading }: SummaryProps) {
  const t = useText(messages)
  const unknown = (name: string): [string, string, string] => [name, '–', isReading ? t.readingLogs : '']
  return (
    <Figures
      figures={[
        [t.inForce, t.outOf(formatCount(totals.inForce), formatCount(count)), t.withGuards(formatCount(totals.guards))],
        [t.firstRequest, about(totals.tokens), t.firstRequestNote],
        usage ? [t.carried, about(usage.total.carriedTokens), t.carriedNote(usage.sessions)] : unknown(t.carried),
        usage
          ? [t.refusals, formatCount(usage.total.callsRefused), t.heldNote(formatCount(usage.total.writesHeld))]
          : unknown(t.refusals),
      ]}
    />
  )
}
