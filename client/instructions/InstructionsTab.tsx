import { useState } from 'react'
import type { InstructionFile, InstructionLimits, InstructionStatus } from '../../schemas/protocol'
import { CallError, call, useCall, useText } from '../core'
import {
  Badge,
  Banner,
  Button,
  Code,
  ConfirmDialog,
  DeleteDialog,
  EmptyState,
  FileDialog,
  Help,
  IconButton,
  Inline,
  List,
  ListRow,
  Note,
  ScopePicker,
  Section,
  TabPage,
  formatBytes,
  formatCount,
  useScope,
  type Tone,
} from '../ui'
import { messages } from './messages'
import { OtherTools } from './OtherTools'

const TONES: Partial<Record<InstructionStatus, Tone>> = { loaded: 'success', duplicate: 'neutral', excluded: 'neutral' }

type Task = { kind: 'warn' | 'edit' | 'delete'; file: InstructionFile }

export function InstructionsTab() {
  const t = useText(messages)
  const workspaceId = useScope()?.workspaceId
  const list = useCall('instructions/list', { workspaceId })
  const [task, setTask] = useState<Task>()
  const { files = [], limits } = list.data ?? {}
  // The warning's own close comes after it has opened the editor.
  const close = () => setTask((current) => (current === task ? undefined : current))

  return (
    <TabPage source={list} toolbar={<ScopePicker />} description={t.description}>
      {list.data && !limits && <EmptyState title={t.off}>{t.offHint}</EmptyState>}
      {limits && (
        <>
          <Budget
            limits={limits}
            isOver={files.some(({ status }) => status === 'truncated' || status === 'overBudget')}
          />
          <Files title={t.personal} files={files.filter((file) => file.personal)} limits={limits} onTask={setTask} />
          {workspaceId ? (
            <Files title={t.project} files={files.filter((file) => !file.personal)} limits={limits} onTask={setTask} />
          ) : (
            <Section title={t.project} description={t.chooseWorkspace} />
          )}
        </>
      )}
      <OtherTools workspaceId={workspaceId} />
      {task?.kind === 'warn' && (
        <ConfirmDialog
          title={t.outside}
          confirmLabel={t.openAnyway}
          onConfirm={() => setTask({ ...task, kind: 'edit' })}
          onClose={close}
        >
          {t.outsideText(task.file.name, task.file.target ?? '')}
        </ConfirmDialog>
      )}
      {task?.kind === 'edit' && limits && (
        <Editor file={task.file} workspaceId={workspaceId} limits={limits} onSaved={list.reload} onClose={close} />
      )}
      {task?.kind === 'delete' && (
        <DeleteDialog
          title={t.delete(task.file.name)}
          onConfirm={() => call('instructions/delete', { workspaceId, id: task.file.id }).finally(list.reload)}
          onClose={close}
        >
          {(task.file.target ? t.deleteLink : t.deleteFile)(task.file.path)}
        </DeleteDialog>
      )}
    </TabPage>
  )
}

function Budget({ limits, isOver }: { limits: InstructionLimits; isOver: boolean }) {
  const t = useText(messages)
  const { usedBytes, usedTokens, budgetBytes } = limits
  const used = t.used(formatBytes(usedBytes), formatBytes(budgetBytes), formatCount(usedTokens))
  const aside = (
    <>
      {used}
      <Help topic={t.budget}>{t.budgetHelp}</Help>
    </>
  )
  return (
    <Section title={t.budget} aside={aside}>
      <div className="pfi-budget" data-tone={isOver ? 'warning' : 'info'} aria-hidden>
        <div style={{ width: `${(100 * usedBytes) / budgetBytes}%` }} />
      </div>
      <Note>{t.limits(formatBytes(limits.sourceBytes), formatBytes(limits.editBytes))}</Note>
      {limits.differ && <Note tone="warning">{t.differ}</Note>}
    </Section>
  )
}

interface FilesProps {
  title: string
  files: InstructionFile[]
  limits: InstructionLimits
  onTask(task: Task): void
}

function Files({ title, files, limits, onTask }: FilesProps) {
  const t = useText(messages)
  const present = files.filter((file) => file.status !== 'absent')
  const absent = files.filter((file) => file.status === 'absent')
  const sizeOf = ({ bytes, tokens }: InstructionFile) => {
    if (bytes == null) return undefined
    const share = (100 * bytes) / limits.budgetBytes
    const percent = share > 0 && share < 1 ? '<1%' : `${formatCount(share)}%`
    return tokens == null ? formatBytes(bytes) : t.size(formatBytes(bytes), formatCount(tokens), percent)
  }
  return (
    <Section title={title} description={present.length === 0 && t.none}>
      <List>
        {present.map((file) => (
          <ListRow
            key={file.id}
            title={<span title={file.path}>{file.name}</span>}
            badges={
              <>
                <Badge tone={TONES[file.status] ?? 'warning'}>{t.status[file.status]}</Badge>
                {file.outside && <Badge tone="danger">{t.outside}</Badge>}
              </>
            }
            description={
              <>
                <div>{sizeOf(file)}</div>
                {file.includedBytes != null && <div>{t.included(formatBytes(file.includedBytes))}</div>}
                {file.target && <div>{t.linkTo(file.target)}</div>}
              </>
            }
            actions={
              <>
                <IconButton
                  icon="edit"
                  label={t.edit(file.name)}
                  disabled={file.status === 'brokenLink'}
                  onClick={() => onTask({ kind: file.outside ? 'warn' : 'edit', file })}
                />
                <IconButton
                  icon="trash"
                  danger
                  label={t.delete(file.name)}
                  onClick={() => onTask({ kind: 'delete', file })}
                />
              </>
            }
          />
        ))}
      </List>
      <Inline>
        {absent.map((file) => (
          <Button key={file.id} size="sm" icon="plus" title={file.path} onClick={() => onTask({ kind: 'edit', file })}>
            {t.create(file.name)}
          </Button>
        ))}
      </Inline>
    </Section>
  )
}

interface EditorProps {
  file: InstructionFile
  workspaceId: string | undefined
  limits: InstructionLimits
  onSaved(): void
  onClose(): void
}

function Editor({ file, workspaceId, limits, onSaved, onClose }: EditorProps) {
  const t = useText(messages)
  const isNew = file.status === 'absent'
  const named = { workspaceId, id: file.id, acceptedTarget: file.outside ? file.target : undefined }
  // A new file may have appeared since the list was read.
  const load = () =>
    call('instructions/read', named).catch((error: unknown) => {
      if (isNew && error instanceof CallError && error.code === 'missing') return { text: '' }
      throw error
    })
  return (
    <FileDialog
      title={(isNew ? t.create : t.edit)(file.name)}
      label={t.content}
      load={load}
      save={(draft) => call('instructions/save', { ...named, ...draft }).then(onSaved)}
      onClose={onClose}
      note={(text) => {
        const bytes = new TextEncoder().encode(text).length
        return (
          <Note tone={bytes > limits.editBytes ? 'danger' : undefined}>
            {t.draftSize(formatBytes(bytes), formatBytes(limits.editBytes))}
          </Note>
        )
      }}
    >
      <Note>
        <Code>{file.path}</Code>
      </Note>
      {file.target && <Banner tone={file.outside ? 'warning' : 'neutral'}>{t.linkTo(file.target)}</Banner>}
    </FileDialog>
  )
}
