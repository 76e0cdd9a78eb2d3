import { createContext, useContext, useState, type ReactNode } from 'react'
import type { CarriedFile, InjectFile } from '../../schemas/protocol'
import { useText } from '../core'
import { Button, Note, StatusDot, formatBytes, formatCount, withShortPaths, type Tone, TOOL_NAMES } from '../ui'
import { messages } from './messages'

const SHOWN_AT_FIRST = 30

/** The folder that paths are shown relative to. */
export const BaseFolder = createContext<string | undefined>(undefined)

/** Shortens the paths in a text: those below the base folder become relative, and the folder itself just its name. */
export function useShorten(): (text: string) => string {
  const base = useContext(BaseFolder)
  return (text) => withShortPaths(base, text)
}

const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)

export function toneOf({ status, isFault }: InjectFile): Tone {
  if (isFault) return 'danger'
  return ({ injected: 'success', waiting: 'info', skipped: 'neutral' } as const)[status]
}

export function Size({ bytes, tokens }: { bytes: number; tokens: number }) {
  const t = useText(messages)
  return bytes > 0 && <Note>{formatBytes(bytes) + (tokens ? ` · ${t.tokens(formatCount(tokens))}` : '')}</Note>
}

export function Verdict({ file }: { file: InjectFile }) {
  const t = useText(messages)
  const short = useShorten()
  return (
    <StatusDot tone={toneOf(file)}>
      {file.reason ? (
        <span>
          <strong>{file.isFault ? t.statuses.fault : t.statuses[file.status]}</strong> {capitalise(short(file.reason))}
        </span>
      ) : (
        t.statuses.injected
      )}
    </StatusDot>
  )
}

/** How the header was understood, who imports the file, and its warnings. */
export function FileNotes({ file: { header, importedBy, warnings } }: { file: InjectFile }) {
  const t = useText(messages)
  const short = useShorten()
  const reading = header && [
    t.ruleOf(TOOL_NAMES[header.dialect]),
    t.activations[header.activation],
    [...header.globs, ...header.keywords, ...header.contains, ...header.commands].join(', '),
    header.audience !== 'all' && t.audiences[header.audience],
    header.description,
  ]
  return (
    <>
      {reading && <Note>{reading.filter(Boolean).join(' · ')}</Note>}
      {importedBy && <Note>{t.importedBy(short(importedBy))}</Note>}
      {warnings.map((warning) => (
        <Note key={warning} tone="warning">
          {short(warning)}
        </Note>
      ))}
    </>
  )
}

export function FileHead({ file }: { file: Pick<InjectFile, 'path' | 'bytes' | 'tokens'> }) {
  const short = useShorten()
  return (
    <div className="pfi-file-head">
      <span className="pfi-mono" title={file.path}>
        {short(file.path)}
      </span>
      <Size {...file} />
    </div>
  )
}

/** A long list shows its first items, and the rest on request. */
function ShortList<Item>({ items, children }: { items: Item[]; children(item: Item): ReactNode }) {
  const t = useText(messages)
  const [showsAll, setShowsAll] = useState(false)
  const shown = showsAll ? items : items.slice(0, SHOWN_AT_FIRST)
  return (
    <ul className="pfi-files">
      {shown.map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {shown.length < items.length && (
        <li>
          <Button size="sm" onClick={() => setShowsAll(true)}>
            {t.showAll(formatCount(items.length))}
          </Button>
        </li>
      )}
    </ul>
  )
}

export function FileList({ files }: { files: InjectFile[] }) {
  return (
    <ShortList items={files}>
      {(file) => (
        <>
          <FileHead file={file} />
          <Verdict file={file} />
          <FileNotes file={file} />
        </>
      )}
    </ShortList>
  )
}

/** The files in some messages of a conversation. */
export function CarriedList({ files }: { files: CarriedFile[] }) {
  const t = useText(messages)
  const short = useShorten()
  return (
    <ShortList items={files}>
      {(file) => (
        <>
          <FileHead file={file} />
          <StatusDot tone={file.isWithdrawn ? 'neutral' : 'success'}>
            {short([t.modes[file.mode], ...file.notes].join(' · '))}
          </StatusDot>
        </>
      )}
    </ShortList>
  )
}
