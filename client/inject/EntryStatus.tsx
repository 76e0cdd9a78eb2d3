import { useState, type ReactNode } from 'react'
import type { InjectFile } from '../../schemas/protocol'
import { useText } from '../core'
import { Button, Note, StatusDot, formatCount } from '../ui'
import type { Entry } from './config'
import { FileList, FileNotes, Size, Verdict, toneOf } from './FileList'
import { messages } from './messages'

const TONES = ['success', 'info', 'neutral', 'danger'] as const

const lastName = (path: string) => /([^\\/]*?)[\\/"'”’\s]*$/.exec(path)?.[1].replace(/^["'“‘\s]+/, '')

/** The files of a folder or glob: counted by status, and listed on request. */
export function FileGroup({ files, children }: { files: InjectFile[]; children?: ReactNode }) {
  const t = useText(messages)
  const [open, setOpen] = useState(false)
  const sent = files.filter((file) => file.status === 'injected')
  const sum = (field: 'bytes' | 'tokens') => sent.reduce((total, file) => total + file[field], 0)
  const warned = files.filter((file) => file.warnings.length).length
  return (
    <>
      <div className="pfi-entry-status">
        <Button
          size="sm"
          variant="ghost"
          icon={open ? 'chevronDown' : 'chevronRight'}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {t.fileCount(files.length)}
        </Button>
        {TONES.map((tone) => {
          const count = files.filter((file) => toneOf(file) === tone).length
          return (
            count > 0 && (
              <StatusDot key={tone} tone={tone}>
                {t.counts[tone](formatCount(count))}
              </StatusDot>
            )
          )
        })}
        {warned > 0 && <StatusDot tone="warning">{t.counts.warning(formatCount(warned))}</StatusDot>}
        <Size bytes={sum('bytes')} tokens={sum('tokens')} />
        {children}
      </div>
      {open && <FileList files={files} />}
    </>
  )
}

interface EntryStatusProps {
  entry: Entry
  files: InjectFile[] | undefined
  /** At the end of the line. */
  children: ReactNode
}

export function EntryStatus({ entry, files = [], children }: EntryStatusProps) {
  const t = useText(messages)
  const [file] = files
  const hasText = file?.bytes > 0 || Boolean(file?.switch)
  const isGroup = files.length > 1 || (hasText && lastName(file.path) !== lastName(entry.path ?? ''))
  if (isGroup) return <FileGroup files={files}>{children}</FileGroup>
  return (
    <>
      <div className="pfi-entry-status">
        {(!entry.path || !entry.mode) && <Note>{t.unfinished}</Note>}
        {file && <Verdict file={file} />}
        {file && <Size {...file} />}
        {children}
      </div>
      {file && <FileNotes file={file} />}
    </>
  )
}
