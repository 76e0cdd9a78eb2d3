import type { CSSProperties } from 'react'
import { withoutTerminalCodes } from './format'

/** The room that a table's last column needs; with less, the report scrolls sideways. */
const MIN_LAST_COLUMN = 28

/** Chinese and other full-width characters, which the sidecar counts as two columns each. */
const WIDE = /([\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]+)/

const columnsOf = (text: string) => text.split(WIDE).reduce((sum, part, at) => sum + part.length * (at % 2 ? 2 : 1), 0)

/** In a browser's fonts a wide character is narrower than two others, which would push the next cells out of line. */
function Cells({ text }: { text: string }) {
  return text.split(WIDE).map((part, at) =>
    at % 2 ? (
      <span key={at} className="pfi-wide" style={{ width: `${2 * part.length}ch` }}>
        {part}
      </span>
    ) : (
      part
    ),
  )
}

/** A command's answer. In a row of a table, the last column wraps under itself and leaves the others in line. */
export function ReportText({ label, text }: { label: string; text: string }) {
  return (
    <div className="pfi-mono pfi-code-block pfi-report" role="region" aria-label={label} tabIndex={0}>
      {withoutTerminalCodes(text)
        .split('\n')
        .map((line, index) => {
          const leadingCells = /^.* {2}(?=\S)/.exec(line)?.[0] ?? ''
          const indent = columnsOf(leadingCells)
          const minWidth = Math.min(columnsOf(line), indent + MIN_LAST_COLUMN)
          const style = { '--pfi-indent': `${indent}ch`, '--pfi-line-width': `${minWidth}ch` } as CSSProperties
          return (
            <div key={index} style={style}>
              <span className="pfi-cells">
                <Cells text={leadingCells} />
              </span>
              {line.slice(leadingCells.length) || ' '}
            </div>
          )
        })}
    </div>
  )
}
