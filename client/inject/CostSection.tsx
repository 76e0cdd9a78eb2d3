import type { InjectReport } from '../../schemas/protocol'
import { useText } from '../core'
import { CodeBlock, Field, Fold, Note, Section, formatCount } from '../ui'
import { MODES } from './config'
import { messages } from './messages'

const TEXTS = ['system', 'append', 'reminder'] as const

function Preview({ report }: { report: InjectReport }) {
  const t = useText(messages)
  const sent = TEXTS.filter((part) => report[part])
  if (!sent.length) return <Note>{t.nothingSent}</Note>
  return sent.map((part) => (
    <Field key={part} label={t.previews[part]}>
      <CodeBlock label={t.previews[part]} text={report[part] ?? ''} />
    </Field>
  ))
}

export function CostSection({ report }: { report: InjectReport }) {
  const t = useText(messages)
  const { costs } = report
  const total = MODES.reduce((sum, mode) => sum + costs[mode], 0)
  return (
    <Section title={t.cost} aside={t.costTotal(formatCount(total))}>
      <div className="pfi-cost-bar" aria-hidden="true">
        {MODES.map((mode) => costs[mode] > 0 && <span key={mode} data-mode={mode} style={{ flexGrow: costs[mode] }} />)}
      </div>
      <ul className="pfi-cost-legend">
        {MODES.map((mode) => (
          <li key={mode} data-mode={mode}>
            <span className="pfi-status">{t.modes[mode]}</span>
            <div>{t.tokens(formatCount(costs[mode]))}</div>
            <Note>
              {t.costWhen[mode]}
              {mode === 'whenNeeded' && costs.waiting > 0 && t.whenTriggered(formatCount(costs.waiting))}
            </Note>
          </li>
        ))}
      </ul>
      <Fold title={t.preview}>
        <Preview report={report} />
      </Fold>
    </Section>
  )
}
