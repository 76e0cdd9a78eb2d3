import { useState } from 'react'
import type { ListedRule, RuleListResult, RuleOpened, SetupChoice } from '../../schemas/protocol'
import { call, useAction, useText } from '../core'
import { BaseFolder } from '../inject/FileList'
import { Warnings } from '../inject/Warnings'
import { announceChoice } from '../project/changes'
import { Banner, Button, Code, DeleteDialog, EmptyState, ErrorBanner, Fold, Inline, Note } from '../ui'
import { ScopePicker, Stack, TabPage, TextField, useScope } from '../ui'
import { Backtest } from './Backtest'
import { messages } from './messages'
import { RecipesDialog } from './RecipesDialog'
import { RuleDetails } from './RuleDetails'
import { RuleEditor } from './RuleEditor'
import { RuleTable } from './RuleTable'
import { Summary } from './Summary'
import { TryBox } from './TryBox'
import { useRules } from './useRules'

type Task =
  | { kind: 'edit'; path?: string; copies: string[]; isIdle: boolean; opened: RuleOpened }
  | { kind: 'delete'; name: string; paths: string[] }
  | { kind: 'recipes' }

export function RulesTab() {
  const workspaceId = useScope()?.workspaceId
  const t = useText(messages)
  const { list, logged, rules, usage } = useRules(workspaceId)
  const action = useAction()
  const [search, setSearch] = useState('')
  const [task, setTask] = useState<Task>()
  const { data } = list
  const isInProject = Boolean(data?.root)

  const choose = (choice: SetupChoice) =>
    void action.run(() => call('project/choose', { workspaceId, choice }).finally(announceChoice))
  const edit = (path?: string, rule?: ListedRule) =>
    void action.run(async () => {
      const copies = rule?.files.map((file) => file.path).filter((other) => other !== path) ?? []
      const { status, guards = [] } = rule?.files.find((file) => file.path === path) ?? {}
      const isIdle = status === 'off' || (status === 'skipped' && guards.length > 0)
      setTask({ kind: 'edit', path, copies, isIdle, opened: await call('rules/open', { workspaceId, path }) })
    })
  function close() {
    setTask(undefined)
    list.reload()
  }
  function reloadAll() {
    list.reload()
    logged.reload()
  }

  const toolbar = (
    <>
      <ScopePicker />
      <TextField
        type="search"
        label={t.search}
        placeholder={t.search}
        style={{ width: 200 }}
        value={search}
        onChange={setSearch}
      />
    </>
  )
  const actions = (
    <>
      <Button disabled={!isInProject} onClick={() => setTask({ kind: 'recipes' })}>
        {t.recipes}
      </Button>
      <Button variant="primary" icon="plus" disabled={!isInProject} onClick={() => edit()}>
        {t.create}
      </Button>
    </>
  )
  return (
    <TabPage source={{ ...list, reload: reloadAll }} description={t.description} toolbar={toolbar} actions={actions}>
      <ErrorBanner error={action.error} />
      {!list.error && <ErrorBanner error={logged.error} title={t.logsFailed} onRetry={logged.reload} />}
      {data && !isInProject && <Note>{t.noProject}</Note>}
      {data && <Folders list={data} choose={choose} />}
      {data?.rules.length === 0 && <EmptyState title={t.empty}>{isInProject && t.emptyHint}</EmptyState>}
      {data && data.rules.length > 0 && (
        <>
          <Summary totals={data.totals} count={rules.length} usage={usage} isReading={logged.loading} />
          <Stack key={workspaceId}>
            {isInProject && (
              <>
                <Fold title={t.tryTitle}>
                  <TryBox workspaceId={workspaceId} rules={data} />
                </Fold>
                <Fold title={t.backtestAll}>
                  <Backtest key={guardsKey(data.rules)} workspaceId={workspaceId} startsAtOnce />
                </Fold>
              </>
            )}
            <BaseFolder.Provider value={data.root ?? undefined}>
              <Warnings warnings={[...data.warnings, ...(usage?.warnings ?? [])]} />
            </BaseFolder.Provider>
            <RuleTable
              rules={rules}
              totals={data.totals}
              usage={usage}
              search={search}
              onSwitch={(ids, on) => choose({ action: 'switchAll', ids, on })}
              details={(rule) => (
                <RuleDetails
                  rule={rule}
                  workspaceId={isInProject ? workspaceId : undefined}
                  onEdit={(path) => edit(path, rule)}
                  onDelete={(paths) => setTask({ kind: 'delete', name: rule.name, paths })}
                />
              )}
            />
          </Stack>
        </>
      )}
      {task?.kind === 'edit' && (
        <RuleEditor workspaceId={workspaceId} isInProject={isInProject} {...task} onClose={close} />
      )}
      {task?.kind === 'recipes' && <RecipesDialog workspaceId={workspaceId} onClose={close} />}
      {task?.kind === 'delete' && (
        <DeleteDialog
          title={t.delete(task.name)}
          onClose={close}
          onConfirm={() => call('rules/delete', { workspaceId, paths: task.paths })}
        >
          {t.deleteBody(task.paths.length)}
          {task.paths.map((path) => (
            <div key={path}>
              <Code>{path}</Code>
            </div>
          ))}
        </DeleteDialog>
      )}
    </TabPage>
  )
}

/** A rule folder can be loaded without the rest of the project's setup. */
function Folders({ list, choose }: { list: RuleListResult; choose(choice: SetupChoice): void }) {
  const t = useText(messages)
  const { unloadedFolders, loadedFolders } = list
  const buttons = (folders: string[], on: boolean) =>
    folders.map((folder) => (
      <Button key={folder} size="sm" onClick={() => choose({ action: 'loadFolder', folder, on })}>
        {(on ? t.load : t.unload)(folder)}
      </Button>
    ))
  const hasUnused = list.rules.some(({ status }) => status === 'unused')
  if (!hasUnused && !loadedFolders.length) return null
  return (
    <Banner tone={hasUnused ? 'info' : 'neutral'}>
      <Stack gap={8}>
        {hasUnused ? t.unusedHint : t.loadedHint}
        <Inline>
          <Button size="sm" variant={hasUnused ? 'primary' : 'outline'} onClick={() => choose({ action: 'use' })}>
            {t.useProject}
          </Button>
          {buttons(unloadedFolders, true)}
          {buttons(loadedFolders, false)}
        </Inline>
      </Stack>
    </Banner>
  )
}

/** It changes with any guard, so that a backtest starts again. */
function guardsKey(rules: ListedRule[]): string {
  const files = rules.flatMap((rule) => rule.files)
  return JSON.stringify(
    files.flatMap(({ path, guards }) => guards.map((one) => [path, one.action, one.files, one.keys])),
  )
}
