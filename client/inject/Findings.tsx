import type { InjectReport } from '../../schemas/protocol'
import { useText } from '../core'
import { Button, Code, Fold, List, ListRow, Note, Section, StatusDot, TOOL_NAMES } from '../ui'
import type { Entry, Row } from './config'
import { FileGroup } from './EntryStatus'
import { useShorten } from './FileList'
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

/** The rules that `projectRules` loads, which have no row. */
export function ProjectRules({ report }: { report: InjectReport }) {
  const t = useText(messages)
  const files = report.files.filter((file) => file.entry === null)
  if (!files.length) return null
  return (
    <Section title={t.ownRules}>
      <FileGroup files={files} />
    </Section>
  )
}

interface UnloadedFoldersProps {
  report: InjectReport
  rows: Row[]
  onLoad(entry: Entry): void
}

export function UnloadedFolders({ report, rows, onLoad }: UnloadedFoldersProps) {
  const t = useText(messages)
  const short = useShorten()
  // One entry loads the folders of that name at every depth, and an offer goes as soon as it is taken.
  const listed = new Set(rows.map(({ entry }) => entry.mode !== 'agents' && !entry.workspaceId && entry.path))
  const folders = report.unloadedFolders.filter((folder) => !listed.has(folder.entry))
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
              <Button size="sm" aria-label={t.loadFolder(path)} onClick={() => onLoad({ path, mode: 'whenNeeded' })}>
                {t.load}
              </Button>
            }
          />
        ))}
      </List>
    </Section>
  )
}
