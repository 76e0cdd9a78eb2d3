import { useEffect, useRef, useState } from 'react'
import type { ProjectListResult, SetupChoice, SetupItem, SetupKind, SetupStatus } from '../../schemas/protocol'
import { call, useAction, useText } from '../core'
import { Badge, Banner, Button, Code, EmptyState, ErrorBanner, Inline, List, ListRow, Note, OriginBadge } from '../ui'
import { ScopePicker, Section, SettingRow, Stack, Switch, TabPage, formatCount, useScope, type Tone } from '../ui'
import { waitingPrograms } from './api'
import { messages } from './messages'
import { TrustDialog } from './TrustDialog'
import { useProjectList } from './useProjectList'
import './project.css'

const TONES: Record<SetupStatus, Tone> = {
  active: 'success',
  unused: 'neutral',
  untrusted: 'warning',
  excluded: 'neutral',
  unsupported: 'neutral',
  broken: 'danger',
}

/** A pull can come from a chat, or from a window beside this one, with no event on this page. */
const REFRESH_MS = 3000

type Choose = (choice: SetupChoice) => void

export function ProjectTab() {
  const t = useText(messages)
  const workspaceId = useScope()?.workspaceId
  const list = useProjectList({ workspaceId })
  const action = useAction()
  const [isReviewing, setReviewing] = useState(false)
  const choose: Choose = (choice) =>
    void action.run(() => call('project/choose', { workspaceId, choice }).finally(list.reload))
  const { data, loading, reload } = list
  const choices = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (loading) return
    const timer = setInterval(() => !document.hidden && choices.current?.offsetParent && reload(), REFRESH_MS)
    return () => clearInterval(timer)
  }, [loading, reload])
  const kinds = [...new Set<SetupKind>(data?.items.map((item) => item.kind))]

  return (
    <TabPage source={list} description={t.description} toolbar={<ScopePicker />}>
      <ErrorBanner error={action.error} />
      {data?.problem && <Banner tone="danger">{data.problem}</Banner>}
      {data && (
        <div ref={choices}>
          <Stack gap={20}>
            <Choices list={data} choose={choose} onReview={() => setReviewing(true)} />
          </Stack>
        </div>
      )}
      {data?.items.length === 0 && <EmptyState title={t.empty} />}
      {kinds.map((kind) => {
        const items = data?.items.filter((item) => item.kind === kind) ?? []
        if (kind === 'rule') {
          return <Section key={kind} title={t.kinds[kind]} aside={items.length} description={t.seeRules} />
        }
        return (
          <Section key={kind} title={t.kinds[kind]} aside={items.length}>
            <div className="pfi-project-items">
              <List>
                {items.map((item) => (
                  <ItemRow key={item.id} item={item} choose={choose} />
                ))}
              </List>
            </div>
          </Section>
        )
      })}
      {isReviewing && (
        <TrustDialog
          place={{ workspaceId }}
          programs={waitingPrograms(data)}
          onChosen={list.reload}
          onClose={() => setReviewing(false)}
        />
      )}
    </TabPage>
  )
}

function Choices({ list, choose, onReview }: { list: ProjectListResult; choose: Choose; onReview(): void }) {
  const t = useText(messages)
  const waiting = waitingPrograms(list).length
  return (
    <>
      {!list.root && <Note>{t.noProject}</Note>}
      {list.root && waiting > 0 && (
        <Banner
          tone="warning"
          actions={
            <Button size="sm" onClick={onReview}>
              {t.review}
            </Button>
          }
        >
          {t.waiting(waiting)}
        </Banner>
      )}
      <div>
        {list.root && (
          <SettingRow label={t.useProject} hint={list.trusted ? t.useHintTrusted : (list.offer ?? t.useHint)}>
            <Switch
              label={t.useProject}
              checked={list.used}
              onChange={(on) => choose({ action: on ? 'use' : 'forget' })}
            />
          </SettingRow>
        )}
        <SettingRow label={t.usePersonal} hint={t.personalHint}>
          <Switch
            label={t.usePersonal}
            checked={list.personal}
            onChange={(on) => choose({ action: on ? 'usePersonal' : 'forgetPersonal' })}
          />
        </SettingRow>
      </div>
      {list.plugins.length > 0 && (
        <Section title={t.plugins} aside={list.plugins.length} description={t.pluginsHint}>
          {list.plugins.map((folder) => (
            <Inline key={folder}>
              <span className="pfi-grow">
                <Code>{folder}</Code>
              </span>
              <Button
                size="sm"
                aria-label={t.removePlugin(folder)}
                onClick={() => choose({ action: 'removePlugin', folder })}
              >
                {t.remove}
              </Button>
            </Inline>
          ))}
        </Section>
      )}
    </>
  )
}

function ItemRow({ item, choose }: { item: SetupItem; choose: Choose }) {
  const t = useText(messages)
  const title = item.name ?? item.shortPath
  const costs = [
    item.tokens > 0 && t.always(formatCount(item.tokens)),
    item.tokensOnDemand > 0 && t.onDemand(formatCount(item.tokensOnDemand)),
  ].filter(Boolean)
  const details = [item.name && item.shortPath, ...costs].filter(Boolean).join(' · ')
  return (
    <ListRow
      title={title}
      muted={item.status === 'excluded' || item.status === 'unsupported'}
      description={details}
      badges={
        <>
          <OriginBadge origin={item.origin} />
          <Badge tone={TONES[item.status]}>{t.statuses[item.status]}</Badge>
        </>
      }
      actions={
        typeof item.switchedOn === 'boolean' && (
          <Switch
            label={t.enable(item.name ? `${item.name} (${item.shortPath})` : title)}
            checked={item.switchedOn}
            onChange={(on) => choose({ action: 'switch', id: item.id, on })}
          />
        )
      }
    >
      {item.reason && item.status !== 'unused' && (
        <Note tone={item.status === 'broken' ? 'warning' : undefined}>{item.reason}</Note>
      )}
    </ListRow>
  )
}
