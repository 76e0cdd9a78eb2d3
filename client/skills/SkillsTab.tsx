import { useDeferredValue, useState } from 'react'
import type { Skill } from '../../schemas/protocol'
import { call, useCall, useText } from '../core'
import {
  Banner,
  Button,
  Code,
  DeleteDialog,
  EmptyState,
  FileDialog,
  List,
  Note,
  OriginBadge,
  ScopePicker,
  Section,
  TabPage,
  TextField,
  folderTitle,
  formatCount,
  useScope,
} from '../ui'
import { ImportDialog, NewSkillDialog } from './AddDialogs'
import { messages } from './messages'
import { SkillRow, type SkillTask } from './SkillRow'

const SOURCE_ORDER = [
  'project-dsh',
  'project-agents',
  'user-dsh',
  'user-agents',
  'custom',
  'bundled',
  'plugin',
  'other',
]

export function SkillsTab() {
  const t = useText(messages)
  const workspaceId = useScope()?.workspaceId
  const list = useCall('skills/list', { workspaceId })
  const [filter, setFilter] = useState('')
  const [adding, setAdding] = useState<'new' | 'import'>()
  const [task, setTask] = useState<SkillTask>()
  const [skipped, setSkipped] = useState<string[]>([])

  const wanted = useDeferredValue(filter).trim().toLowerCase()
  const matches = (skill: Skill) => `${skill.name} ${skill.description}`.toLowerCase().includes(wanted)
  const { groups = [], destinations = [], catalogTokens = 0, complete = true } = list.data ?? {}
  const shown = groups
    .map((group) => ({ ...group, skills: group.skills.filter(matches) }))
    .filter((group) => group.skills.length > 0)
    .sort((a, b) => SOURCE_ORDER.indexOf(a.source) - SOURCE_ORDER.indexOf(b.source))

  const toolbar = (
    <>
      <ScopePicker />
      <TextField
        className="pfi-skill-filter"
        type="search"
        label={t.filter}
        placeholder={t.filter}
        value={filter}
        onChange={setFilter}
      />
    </>
  )
  const needsDestination = {
    disabled: destinations.length === 0,
    title: list.data && destinations.length === 0 ? t.noDestination : undefined,
  }
  const actions = (
    <>
      <Button {...needsDestination} onClick={() => setAdding('import')}>
        {t.import}
      </Button>
      <Button variant="primary" icon="plus" {...needsDestination} onClick={() => setAdding('new')}>
        {t.create}
      </Button>
    </>
  )
  const AddDialog = adding === 'new' ? NewSkillDialog : ImportDialog

  return (
    <div className="pfi-skills">
      <TabPage
        source={list}
        toolbar={toolbar}
        actions={actions}
        description={list.data && t.description(formatCount(catalogTokens))}
      >
        {!complete && (
          <Banner tone="warning" title={t.incomplete}>
            {list.data?.errors.join('\n')}
          </Banner>
        )}
        {skipped.length > 0 && <Banner tone="warning">{t.skipped(skipped.join(', '))}</Banner>}
        {list.data && groups.length === 0 && <EmptyState title={t.empty}>{t.emptyHint}</EmptyState>}
        {groups.length > 0 && shown.length === 0 && <Note>{t.noMatch}</Note>}
        {shown.map((group) => (
          <Section
            key={group.id}
            title={
              group.origin ? folderTitle(group.path ?? '', group.origin) : (t.sources[group.source] ?? group.source)
            }
            aside={group.origin ? <OriginBadge origin={group.origin} /> : formatCount(group.skills.length)}
            description={group.path && <Code>{group.path}</Code>}
          >
            {group.outside && <Banner tone="warning">{t.outside(group.outside)}</Banner>}
            <List>
              {group.skills.map((skill, index) => (
                <SkillRow
                  key={skill.path ?? index}
                  skill={skill}
                  workspaceId={workspaceId}
                  canDelete={!group.outside}
                  onTask={setTask}
                  onChanged={list.reload}
                />
              ))}
            </List>
          </Section>
        ))}
        {adding && (
          <AddDialog
            workspaceId={workspaceId}
            destinations={destinations}
            onAdded={(added) => {
              setSkipped(added.skipped)
              list.reload()
            }}
            onClose={() => setAdding(undefined)}
          />
        )}
        {task?.kind === 'edit' && (
          <FileDialog
            title={t.edit(task.skill.name)}
            label={t.content}
            load={() => call('skills/read', { workspaceId, address: task.address })}
            save={({ text, version }) =>
              call('skills/save', { workspaceId, address: task.address, text, version }).then(list.reload)
            }
            onClose={() => setTask(undefined)}
          >
            <Note>
              <Code>{task.skill.path}</Code>
            </Note>
            {task.skill.target && <Banner tone="neutral">{t.linkTo(task.skill.target)}</Banner>}
          </FileDialog>
        )}
        {task?.kind === 'delete' && (
          <DeleteDialog
            title={t.delete(task.skill.name)}
            onConfirm={() => call('skills/delete', { workspaceId, address: task.address }).finally(list.reload)}
            onClose={() => setTask(undefined)}
          >
            {t.deleting[task.skill.kind ?? 'file'](
              (task.skill.kind === 'link' && task.skill.target) || task.skill.path || '',
            )}
          </DeleteDialog>
        )}
      </TabPage>
    </div>
  )
}
