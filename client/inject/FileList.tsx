import { createContext, useContext, useState, type ReactNode } from 'react'
import type { InjectFile } from '../../schemas/protocol'
import { useText } from '../core'
import { Button, Note, StatusDot, formatBytes, formatCount, type Tone } from '../ui'
import { messages } from './messages'
import { TOOLS, reasons, wordReason, type Shorten } from './reasons'

const SHOWN_AT_FIRST = 30

/** The folder that paths are shown relative to. */
export const BaseFolder = createContext<string | undefined>(undefined)

export function useShorten(): Shorten {
  const base = useContext(BaseFolder)
  return (path) => {
    const rest = base && path.startsWith(base) ? path.slice(base.length) : undefined
    return rest !== undefined && /^([\\/]|$)/.test(rest) ? rest.slice(1) : path
  }
}

export function toneOf({ status, isFault }: InjectFile): Tone {
  if (isFault) return 'danger'
  return ({ injected: 'success', waiting: 'info', skipped: 'neutral' } as const)[status]
}

export function Size({ bytes, tokens }: { bytes: number; tokens: number }) {
  const t = useText(messages)
  return bytes > 0 && <Note>{formatBytes(bytes) + (tokens ? ` · ${t.tokens(formatCount(tokens))}` : '')}</Note>
}

/** `children` are the words for a file that is sent. */
export function Verdict({ file, children }: { file: InjectFile; children?: ReactNode }) {
  const t = useText(messages)
  const wording = useText(reasons)
  const short = useShorten()
  return (
    <StatusDot tone={toneOf(file)}>
      {file.why ? wordReason(wording, file.why, short) : (children ?? t.injected)}
    </StatusDot>
  )
}

/** How the header was understood, who imports the file, and its warnings. */
export function FileNotes({ file: { header, importedBy, warnings } }: { file: InjectFile }) {
  const t = useText(messages)
  const short = useShorten()
  const reading = header && [
    t.ruleOf(TOOLS[header.dialect]),
    t.activations[header.activation],
    [...header.globs, ...header.keywords].join(', '),
    header.audience !== 'all' && t.audiences[header.audience],
    header.description,
  ]
  return (
    <>
      {reading && <Note>{reading.filter(Boolean).join(' · ')}</Note>}
      {importedBy && <Note>{t.importedBy(short(importedBy))}</Note>}
      {warnings.map((warning) => (
        <Note key={warning} tone="warning">
          {warning}
        </Note>
      ))}
    </>
  )
}

export function FileList({ files, sentAs }: { files: InjectFile[]; sentAs?(file: InjectFile): string }) {
  const t = useText(messages)
  const short = useShorten()
  const [showsAll, setShowsAll] = useState(false)
  const shown = showsAll ? files : files.slice(0, SHOWN_AT_FIRST)
  return (
    <ul className="pfi-files">
      {shown.map((file, index) => (
        <li key={index}>
          <div className="pfi-file-head">
            <span className="pfi-mono" title={file.path}>
              {short(file.path) || '.'}
            </span>
            <Size {...file} />
          </div>
          <Verdict file={file}>{sentAs?.(file)}</Verdict>
          <FileNotes file={file} />
        </li>
      ))}
      {shown.length < files.length && (
        <li>
          <Button size="sm" onClick={() => setShowsAll(true)}>
            {t.showAll(formatCount(files.length))}
          </Button>
        </li>
      )}
    </ul>
  )
}
