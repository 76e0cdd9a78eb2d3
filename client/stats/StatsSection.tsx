import { useState } from 'react'
import type { RuleStats, StatsReadResult } from '../../schemas/protocol'
import { useCall, useText } from '../core'
import { useLanguage } from '../core/language'
import { Button, CodeBlock, ErrorBanner, Fold, Icon, List, ListRow, Note, Section, formatCount } from '../ui'
import { messages } from './messages'
import './stats.css'

declare module '../core/route' {
  interface ShimMethods {
    'stats/read': { params: { workspaceId: string }; result: StatsReadResult }
  }
}

const COUNTS = ['sessions', 'deliveries', 'writesHeld', 'callsRefused'] as const
/** Most rules have none of these, so they stand below a rule's name and take no column. */
const OUTCOMES = ['continuations', 'rejections', 'waivers'] as const
const COLUMNS = ['path', 'carriedTokens', ...COUNTS, 'lastUsed'] as const
type Column = (typeof COLUMNS)[number]

/** The logs are read only when asked for, since a busy project has thousands. */
export function StatsSection({ workspaceId }: { workspaceId: string | undefined }) {
  const t = useText(messages)
  const [isAsked, setAsked] = useState(false)
  const stats = useCall('stats/read', isAsked && workspaceId ? { workspaceId } : null)
  const read = (
    <Button size="sm" disabled={!workspaceId} onClick={() => (isAsked ? stats.reload() : setAsked(true))}>
      {t.show}
    </Button>
  )
  return (
    <Section title={t.title} description={workspaceId ? t.description : t.chooseWorkspace} actions={read}>
      <ErrorBanner error={stats.error} onRetry={stats.reload} />
      {stats.loading && <Note>{t.reading}</Note>}
      {stats.data && <Report stats={stats.data} />}
    </Section>
  )
}

function Report({ stats }: { stats: StatsReadResult }) {
  const t = useText(messages)
  const { provider, neverFired, warnings } = stats
  const { inputTokens = 0, cacheReadTokens = 0, outputTokens = 0 } = provider ?? {}
  const totals = t.totals(formatCount(stats.sessions), formatCount(stats.requests), formatCount(stats.carriedTokens))
  return (
    <>
      <div>{stats.sessions === 0 ? t.none : totals}</div>
      {stats.rules.length > 0 && <RuleTable rules={stats.rules} />}
      {provider && (
        <Note>
          {t.provider(
            formatCount(inputTokens + cacheReadTokens),
            formatCount(cacheReadTokens),
            formatCount(outputTokens),
          )}
        </Note>
      )}
      {neverFired.length > 0 && (
        <Fold title={t.neverFired(neverFired.length)}>
          <List>
            {neverFired.map(({ path, reason, remedy }) => (
              <ListRow key={path} title={path} description={reason}>
                {remedy && <Note tone="info">{remedy}</Note>}
              </ListRow>
            ))}
          </List>
        </Fold>
      )}
      {warnings.length > 0 && (
        <Fold title={t.unread(warnings.length)}>
          <CodeBlock label={t.unread(warnings.length)} text={warnings.join('\n')} />
        </Fold>
      )}
    </>
  )
}

function RuleTable({ rules }: { rules: RuleStats[] }) {
  const t = useText(messages)
  const language = useLanguage()
  const [order, setOrder] = useState<{ by: Column; isAscending: boolean }>({ by: 'carriedTokens', isAscending: false })
  const { by, isAscending } = order
  const compare = (a: RuleStats, b: RuleStats) => (by === 'path' ? a.path.localeCompare(b.path) : a[by] - b[by])
  const sorted = [...rules].sort((a, b) => (isAscending ? compare(a, b) : compare(b, a)))
  const most = rules.reduce((found, rule) => Math.max(found, rule.carriedTokens), 1)
  const sortBy = (column: Column) =>
    setOrder({ by: column, isAscending: column === by ? !isAscending : column === 'path' })
  const direction = isAscending ? 'ascending' : 'descending'
  return (
    <div className="pfi-stats">
      <table aria-label={t.title}>
        <thead>
          <tr>
            {COLUMNS.map((column) => (
              <th key={column} scope="col" aria-sort={column === by ? direction : undefined}>
                <button type="button" onClick={() => sortBy(column)}>
                  {t.columns[column]}
                  {column === by && <Icon name="chevronDown" size={12} />}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sorted.map((rule) => (
            <tr key={rule.path}>
              <th scope="row">
                {rule.path}
                <Outcomes rule={rule} />
                {rule.remedy && <Note tone="info">{rule.remedy}</Note>}
              </th>
              <td>
                {formatCount(rule.carriedTokens)}
                <div className="pfi-stats-bar" style={{ width: `${(rule.carriedTokens / most) * 100}%` }} />
              </td>
              {COUNTS.map((column) => (
                <td key={column}>{formatCount(rule[column])}</td>
              ))}
              <td>{rule.lastUsed ? new Date(rule.lastUsed).toLocaleDateString(language) : '–'}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function Outcomes({ rule }: { rule: RuleStats }) {
  const t = useText(messages)
  const parts = OUTCOMES.filter((key) => rule[key] > 0).map((key) => `${t.outcomes[key]} ${formatCount(rule[key])}`)
  return parts.length > 0 && <Note>{parts.join(' · ')}</Note>
}
