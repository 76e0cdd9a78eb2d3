import type { ListedGuard, ListedRule, ListedRuleFile, RuleStats } from '../../schemas/protocol'
import { useText } from '../core'
import { useLanguage } from '../core/language'
import { Badge, Button, Code, Fold, Inline, Note, Stack, TOOL_NAMES, commonMessages, formatCount } from '../ui'
import { Backtest } from './Backtest'
import { keyMessages, labelOf } from './keys'
import { messages } from './messages'

const COUNTS = ['sessions', 'deliveries', 'continuations', 'rejections', 'waivers'] as const

interface RuleDetailsProps {
  rule: ListedRule
  /** Absent outside a project. */
  workspaceId: string | undefined
  onEdit(path: string): void
  onDelete(paths: string[]): void
}

export function RuleDetails({ rule, workspaceId, onEdit, onDelete }: RuleDetailsProps) {
  const t = useText(messages)
  const common = useText(commonMessages)
  const pathsOf = (isWanted: (file: ListedRuleFile) => boolean) => rule.files.filter(isWanted).map(({ path }) => path)
  const editable = pathsOf((file) => file.isEditable)
  const guarded = pathsOf((file) => file.guards.length > 0)
  const isListed = rule.kind === 'rule' && !rule.switch && rule.status === 'active'
  return (
    <Stack>
      {rule.files.map((file, index) => (
        <Stack key={file.path} gap={4}>
          <Inline>
            <Inline className="pfi-grow">
              <Code>{file.path}</Code>
              {file.tool && <Badge>{TOOL_NAMES[file.tool]}</Badge>}
              {file.isPersonal && <Badge>{t.personal}</Badge>}
            </Inline>
            {file.isEditable && (
              <Button size="sm" icon="edit" aria-label={t.edit(file.path)} onClick={() => onEdit(file.path)}>
                {common.edit}
              </Button>
            )}
            {index === 0 && editable.length > 0 && (
              <Button size="sm" variant="danger" aria-label={t.delete(rule.name)} onClick={() => onDelete(editable)}>
                {common.delete}
              </Button>
            )}
          </Inline>
          {file.reason && <Note tone={file.status === 'broken' ? 'warning' : undefined}>{file.reason}</Note>}
          {file.warnings.map((warning) => (
            <Note key={warning} tone="warning">
              {warning}
            </Note>
          ))}
          {file.guards.map((guard) => (
            <GuardKeys key={guard.action} guard={guard} />
          ))}
        </Stack>
      ))}
      {rule.kind !== 'rule' && <Note>{t.elsewhere[rule.kind]}</Note>}
      {isListed && <Note>{t.elsewhere.listed}</Note>}
      {rule.usage && <Usage usage={rule.usage} />}
      {workspaceId && rule.kind === 'rule' && guarded.length > 0 && (
        <Fold title={t.backtest}>
          <Backtest key={JSON.stringify(rule.files)} workspaceId={workspaceId} paths={guarded} startsAtOnce />
        </Fold>
      )}
    </Stack>
  )
}

function GuardKeys({ guard: { action, files, keys, needsTrust, problems } }: { guard: ListedGuard }) {
  const t = useText(messages)
  const texts = useText(keyMessages)
  const lines = keys.map(({ key, values }) => ({
    name: key === 'permissions' ? t.actions[action] : labelOf(texts, key),
    values,
  }))
  if (files) lines.unshift({ name: labelOf(texts, 'files'), values: files.length ? files : [t.allFiles] })
  return (
    <>
      {lines.length > 0 && (
        <dl className="pfi-guard-keys">
          {lines.map(({ name, values }) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd className="pfi-mono">{values.join('\n')}</dd>
            </div>
          ))}
        </dl>
      )}
      {needsTrust && <Note tone="warning">{t.needsTrust}</Note>}
      {problems.map((problem) => (
        <Note key={problem} tone="danger">
          {t.broken(problem)}
        </Note>
      ))}
    </>
  )
}

function Usage({ usage }: { usage: RuleStats }) {
  const t = useText(messages)
  const language = useLanguage()
  const parts = COUNTS.filter((key) => usage[key] > 0).map((key) => `${t.counts[key]} ${formatCount(usage[key])}`)
  if (usage.lastUsed) parts.push(t.lastUsed(new Date(usage.lastUsed).toLocaleDateString(language)))
  return (
    <div>
      <Note>{parts.join(' · ') || t.neverFired}</Note>
      {usage.remedy && <Note tone="info">{usage.remedy}</Note>}
    </div>
  )
}
