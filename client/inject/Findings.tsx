import { useContext } from 'react'
import type { InjectReport } from '../../schemas/protocol'
import { useText } from '../core'
import { Button, Code, Fold, List, ListRow, Note, Section, StatusDot, TOOL_NAMES } from '../ui'
import { FileGroup } from './EntryStatus'
import { Choose, useShorten } from './FileList'
import { messages } from './messages'

export function Warnings({ warnings }: { warnings: string[] }) {
  const t = useText(messages)
  const short = useShorten()
  if (!warnings.length) return null
  return (
    <Fold title={<StatusDot tone="warning">{t.warnings(warnings.length)}</StatusDot>}>
      {warnings.map((warning) => (
        <Note key={warning}>{short(warning)}</Note>
      ))}
    </Fold>
  )
}

/** The rules that have no row: those of `projectRules`, of a used project and of the folders loaded for it. */
export function ProjectRules({ report: { files: all, loadedFolders = [] } }: { report: InjectReport }) {
  const t = useText(messages)
  const choose = useContext(Choose)
  const files = all.filter((file) => file.entry === null)
  if (!files.length && !loadedFolders.length) return null
  const unloadButtons = loadedFolders.map((folder) => (
    <Button key={folder} size="sm" onClick={() => choose?.({ action: 'loadFolder', folder, on: false })}>
      {t.unloadFolder(folder)}
    </Button>
  ))
  return (
    <Section title={t.ownRules} actions={unloadButtons}>
      <FileGroup files={files} />
    </Section>
  )
}

export function UnloadedFolders({ report: { unloadedFolders: folders } }: { report: InjectReport }) {
  const t = useText(messages)
  const short = useShorten()
  const choose = useContext(Choose)
  // One choice loads the folders of that name at every depth.
  const offers = [...new Map(folders.map((folder) => [folder.entry, folder.dialect]))]
  if (!offers.length) return null
  return (
    <Section title={t.unloaded}>
      <List>
        {offers.map(([path, dialect]) => (
          <ListRow
            key={path}
            title={
              <Code>{folders.flatMap((folder) => (folder.entry === path ? short(folder.path) : [])).join(', ')}</Code>
            }
            description={t.offer(TOOL_NAMES[dialect])}
            actions={
              <Button
                size="sm"
                aria-label={t.loadFolder(path)}
                onClick={() => choose?.({ action: 'loadFolder', folder: path, on: true })}
              >
                {t.load}
              </Button>
            }
          />
        ))}
      </List>
    </Section>
  )
}
