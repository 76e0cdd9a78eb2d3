import { Fragment, useMemo, useState, type ReactNode } from 'react'
import type { ListedRule, LoggedUsage, RuleStats, RuleTotals } from '../../schemas/protocol'
import { useText } from '../core'
import { Badge, Button, Icon, Note, Switch, TOOL_NAMES, formatCount } from '../ui'
import { ACTION_TONES } from './api'
import { messages } from './messages'

const SHOWN_AT_FIRST = 50
const TEXTS = ['name', 'sent', 'guard'] as const
const FIGURES = ['tokens', 'carriedTokens', 'writesHeld', 'callsRefused'] as const
const STRICTNESS = { warn: 1, ask: 2, block: 3 }

type Column = (typeof TEXTS)[number] | (typeof FIGURES)[number]
/** A figure from the logs is missing until they are read. */
type Figures = Partial<Record<(typeof FIGURES)[number], number>>

const figuresOf = (tokens: number, usage: Partial<RuleStats> | null | undefined): Figures => ({ ...usage, tokens })
const guardsOf = (rule: ListedRule) => rule.files.flatMap((file) => file.guards)

function sortKey(rule: ListedRule, column: Column): string | number {
  if (column === 'name' || column === 'sent') return rule[column] ?? ''
  if (column === 'guard') return Math.max(0, ...guardsOf(rule).map(({ action }) => STRICTNESS[action]))
  return figuresOf(rule.tokens, rule.usage)[column] ?? 0
}

interface RuleTableProps {
  rules: ListedRule[]
  totals: RuleTotals
  usage: LoggedUsage | undefined
  search: string
  onSwitch(ids: string[], on: boolean): void
  details(rule: ListedRule): ReactNode
}

export function RuleTable({ rules, totals, usage, search, onSwitch, details }: RuleTableProps) {
  const t = useText(messages)
  const [order, setOrder] = useState<{ by: Column; isAscending: boolean }>()
  const [showsAll, setShowsAll] = useState(false)
  const [openId, setOpenId] = useState<string>()

  const found = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/)
    const matching = rules.filter((rule) => {
      const keys = guardsOf(rule).flatMap((guard) => guard.keys.flatMap(({ key, values }) => [key, ...values]))
      const text = [rule.sent, t.statuses[rule.status], ...rule.files.map(({ path }) => path), ...keys].join('\n')
      return words.every((word) => text.toLowerCase().includes(word))
    })
    if (!order) return matching
    const { compare } = new Intl.Collator(undefined, { numeric: true })
    return matching.sort((one, other) => {
      const [a, b] = (order.isAscending ? [one, other] : [other, one]).map((rule) => sortKey(rule, order.by))
      return typeof a === 'string' ? compare(a, String(b)) : a - Number(b)
    })
  }, [rules, search, order, t])

  const shown = new Set(showsAll ? found : found.slice(0, SHOWN_AT_FIRST))
  const rest = rules.filter((rule) => !shown.has(rule)).map((rule) => figuresOf(rule.tokens, rule.usage))
  const sum = (column: keyof Figures) => rest.reduce((total, figures) => total + (figures[column] ?? 0), 0)
  const ofRest = usage ? Object.fromEntries(FIGURES.map((column) => [column, sum(column)])) : { tokens: sum('tokens') }
  const sortBy = (by: Column) =>
    setOrder({ by, isAscending: by === order?.by ? !order.isAscending : by === 'name' || by === 'sent' })
  const direction = order?.isAscending ? 'ascending' : 'descending'

  return (
    <table className="pfi-rules" aria-label={t.title}>
      <thead>
        <tr>
          {[...TEXTS, ...FIGURES].map((column) => (
            <th key={column} scope="col" data-column={column} aria-sort={column === order?.by ? direction : undefined}>
              <button type="button" title={t.columnHelp[column]} onClick={() => sortBy(column)}>
                {t.columns[column]}
                {column === order?.by && <Icon name="chevronDown" size={12} />}
              </button>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...shown].map((rule) => (
          <Fragment key={rule.id}>
            <RuleRow
              rule={rule}
              isOpen={rule.id === openId}
              onToggle={() => setOpenId(rule.id === openId ? undefined : rule.id)}
              onSwitch={onSwitch}
            />
            {rule.id === openId && (
              <tr className="pfi-rule-details">
                <td colSpan={TEXTS.length + FIGURES.length}>{details(rule)}</td>
              </tr>
            )}
          </Fragment>
        ))}
      </tbody>
      <tfoot>
        {rest.length > 0 && (
          <SumRow figures={ofRest}>
            {shown.size > 0 ? t.more(formatCount(rest.length)) : t.noMatch(formatCount(rest.length))}
            {shown.size < found.length && (
              <Button size="sm" onClick={() => setShowsAll(true)}>
                {t.showAll(formatCount(found.length))}
              </Button>
            )}
          </SumRow>
        )}
        {usage && usage.formerPaths.length > 0 && (
          <SumRow figures={figuresOf(0, usage.former)}>
            <span title={usage.formerPaths.join('\n')}>{t.former(formatCount(usage.formerPaths.length))}</span>
          </SumRow>
        )}
        <SumRow figures={figuresOf(totals.framingTokens, usage && { carriedTokens: usage.framingTokens })}>
          {t.framing}
        </SumRow>
        <SumRow figures={figuresOf(totals.tokens, usage?.total)}>{t.total}</SumRow>
      </tfoot>
    </table>
  )
}

function FigureCells({ figures }: { figures: Figures }) {
  const t = useText(messages)
  return FIGURES.map((column) => (
    <td key={column} data-column={column} data-label={t.columns[column]} data-zero={!figures[column] || undefined}>
      {figures[column] ? formatCount(figures[column]) : '–'}
    </td>
  ))
}

function SumRow({ figures, children }: { figures: Figures; children: ReactNode }) {
  return (
    <tr>
      <th scope="row" colSpan={TEXTS.length}>
        {children}
      </th>
      <FigureCells figures={figures} />
    </tr>
  )
}

interface RuleRowProps extends Pick<RuleTableProps, 'onSwitch'> {
  rule: ListedRule
  isOpen: boolean
  onToggle(): void
}

function RuleRow({ rule, isOpen, onToggle, onSwitch }: RuleRowProps) {
  const t = useText(messages)
  const { files, status, switch: own } = rule
  const guards = guardsOf(rule)
  const keys = new Set(guards.flatMap((guard) => guard.keys.map(({ key }) => key)))
  const copies = new Set(files.slice(1).map(({ tool, path }) => (tool ? TOOL_NAMES[tool] : path)))
  return (
    <tr data-status={status} data-open={isOpen || undefined}>
      <th scope="row">
        <div className="pfi-rule-head">
          {own ? (
            <Switch label={t.enable(files[0].path)} checked={own.isOn} onChange={(on) => onSwitch(own.ids, on)} />
          ) : (
            <span />
          )}
          <div>
            <button type="button" aria-expanded={isOpen} onClick={onToggle}>
              {rule.name}
              <Icon name={isOpen ? 'chevronDown' : 'chevronRight'} size={12} />
            </button>
            {status !== 'active' && (
              <Badge tone={status === 'broken' ? 'danger' : 'neutral'}>{t.statuses[status]}</Badge>
            )}
            {files[0].path !== rule.name && <Note>{files[0].path}</Note>}
            {copies.size > 0 && <Note>{t.alsoFor([...copies].join(', '))}</Note>}
          </div>
        </div>
      </th>
      <td data-column="sent">
        <div className="pfi-clamp">{rule.reason && status === 'skipped' ? rule.reason : rule.sent}</div>
        {rule.tokensOnDemand > 0 && <Note>{t.onDemand(formatCount(rule.tokensOnDemand))}</Note>}
      </td>
      <td data-column="guard">
        {[...new Set(guards.map(({ action }) => action))].map((action) => (
          <Badge key={action} tone={guards.some(({ holds }) => holds) ? ACTION_TONES[action] : 'neutral'}>
            {t.actions[action]}
          </Badge>
        ))}
        {keys.size > 0 && (
          <div className="pfi-clamp">
            <Note>{[...keys].join(', ')}</Note>
          </div>
        )}
      </td>
      <FigureCells figures={figuresOf(rule.tokens, rule.usage)} />
    </tr>
  )
}
