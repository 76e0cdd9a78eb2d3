import { useState } from 'react'
import type { BacktestRecord, CommitSpan, EditedRule, RuleBacktestResult } from '../../schemas/protocol'
import { useCall, useText } from '../core'
import { useLanguage } from '../core/language'
import { Button, Fold, Inline, Note, Select, Stack, WithCode, formatCount } from '../ui'
import { messages } from './messages'
import { Figures } from './Summary'

const DEPTHS = ['50', '200', '2000'] as const
const MAX_RULES_SHOWN = 30
const PARTS = ['tree', 'commits', 'sessions'] as const

interface BacktestProps {
  workspaceId: string | undefined
  /** Without these and a draft, it is of every guard. */
  paths?: string[]
  draft?: EditedRule
  startsAtOnce?: boolean
}

export function Backtest({ workspaceId, paths, draft, startsAtOnce }: BacktestProps) {
  const t = useText(messages)
  const [depth, setDepth] = useState<(typeof DEPTHS)[number]>('200')
  const params = { workspaceId, paths, draft, commits: Number(depth) }
  // It takes too long to follow each keystroke, and the figures of an earlier draft must not stay.
  const [asked, setAsked] = useState<string>()
  const isAsked = startsAtOnce || asked === JSON.stringify(params)
  const { data, error, loading, reload } = useCall('rules/backtest', isAsked ? params : null)
  function run() {
    setAsked(JSON.stringify(params))
    reload()
  }
  return (
    <Stack className="pfi-backtest" aria-busy={loading}>
      <Inline>
        <Select<typeof depth>
          size="sm"
          label={t.depth}
          value={depth}
          onChange={setDepth}
          options={DEPTHS.map((value) => ({ value, label: t.lastCommits(formatCount(Number(value))) }))}
        />
        <Button size="sm" icon="play" aria-disabled={loading} onClick={() => loading || run()}>
          {t.runBacktest}
        </Button>
        <span role="status">{loading && <Note>{t.backtesting}</Note>}</span>
      </Inline>
      {error && <Note tone="danger">{error.message}</Note>}
      {data ? <Findings {...data} /> : !isAsked && <Note>{t.backtestHint}</Note>}
    </Stack>
  )
}

function Findings({ backtest: { rules, isShallow, warnings }, chart }: RuleBacktestResult) {
  const t = useText(messages)
  if (!rules.length) return <Note>{t.noGuards}</Note>
  const sum = <Item,>(items: Item[], read: (item: Item) => number) => items.reduce((all, one) => all + read(one), 0)
  const share = (refused: number, checked: number) =>
    checked ? t.outOf(formatCount(refused), formatCount(checked)) : '–'
  const calls = Math.max(...rules.map(({ sessions }) => sessions.checked))
  const refusedCalls = sum(rules, ({ sessions }) => sessions.refused)
  const weight = ({ tree, commits, sessions }: BacktestRecord) => [commits.refused + sessions.refused, tree.matches]
  const noisy = rules.filter((rule) => weight(rule).some(Boolean))
  noisy.sort((one, other) => weight(other)[0] - weight(one)[0] || weight(other)[1] - weight(one)[1])
  const [refused, checked] = [sum(chart, (span) => span.refused), sum(chart, (span) => span.commits)]
  return (
    <>
      <Figures
        figures={[
          [t.parts.tree, formatCount(sum(rules, ({ tree }) => tree.matches)), t.treeNote],
          [t.parts.commits, share(refused, checked), checked ? t.wouldBeRefused : t.nothingToJudge],
          // Two rules may refuse one call, so the sum of several is no share of the calls.
          rules.length === 1 || !calls
            ? [t.parts.sessions, share(refusedCalls, calls), calls ? t.wouldBeRefused : t.nothingToJudge]
            : [t.parts.sessions, formatCount(refusedCalls), t.refusalsAmong(formatCount(calls))],
        ]}
      />
      {chart.length > 0 && <Chart spans={chart} label={t.chart(formatCount(refused), formatCount(checked))} />}
      {rules.length === 1 && <Examples rule={rules[0]} />}
      {rules.length > 1 &&
        noisy.slice(0, MAX_RULES_SHOWN).map((rule) => (
          <Fold
            key={rule.path}
            title={t.ruleFigures(rule.path, rule.tree.matches, rule.commits.refused, rule.sessions.refused)}
          >
            <Examples rule={rule} />
          </Fold>
        ))}
      {noisy.length > MAX_RULES_SHOWN && <Note>{t.moreNoisy(formatCount(noisy.length - MAX_RULES_SHOWN))}</Note>}
      {[...(isShallow ? [t.shallow] : []), ...warnings].map((warning, index) => (
        <Note key={index} tone="warning">
          {warning}
        </Note>
      ))}
    </>
  )
}

/** A bar for each span, filled as far as its commits would have been refused. */
function Chart({ spans, label }: { spans: CommitSpan[]; label: string }) {
  const language = useLanguage()
  const day = ({ time }: CommitSpan) => new Date(time).toLocaleDateString(language)
  return (
    <div className="pfi-chart">
      <div role="img" aria-label={label}>
        {spans.map((span, index) => (
          <span key={index} title={[day(span), span.example].filter(Boolean).join('\n')}>
            {span.refused > 0 && <span style={{ height: `${(100 * span.refused) / span.commits}%` }} />}
          </span>
        ))}
      </div>
      <Note>{day(spans[0])}</Note>
      <Note>{day(spans[spans.length - 1])}</Note>
    </div>
  )
}

function Examples({ rule }: { rule: BacktestRecord }) {
  const t = useText(messages)
  const parts = PARTS.filter((part) => rule[part].examples.length)
  if (!parts.length) return null
  return (
    <dl className="pfi-guard-keys pfi-examples">
      {parts.map((part) => (
        <div key={part}>
          <dt>{t.parts[part]}</dt>
          <dd>
            {rule[part].examples.map(({ at, text }, index) => (
              <div key={index}>
                {part === 'commits' && <Note>{at}</Note>}
                <WithCode text={text} />
              </div>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  )
}
