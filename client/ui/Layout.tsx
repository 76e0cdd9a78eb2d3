import { Children, useLayoutEffect, useRef, useState, type HTMLAttributes, type ReactNode } from 'react'
import type { Tone } from './Badge'
import { classes, withoutTerminalCodes } from './format'
import { Icon } from './Icon'

type BoxProps = HTMLAttributes<HTMLDivElement> & { gap?: number }

export function Stack({ gap = 12, className, ...native }: BoxProps) {
  return <div className={classes('pfi-stack', className)} style={{ gap }} {...native} />
}

/** Side by side, wrapping. A child with the class `pfi-grow` takes the free room. */
export function Inline({ gap = 8, className, ...native }: BoxProps) {
  return <div className={classes('pfi-inline', className)} style={{ gap }} {...native} />
}

/** Small secondary text. */
export function Note({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return (
    <div className="pfi-note" data-tone={tone} role={tone === 'danger' ? 'alert' : undefined}>
      {childrenWithCode(children)}
    </div>
  )
}

export function Code({ children }: { children: ReactNode }) {
  return <code className="pfi-mono pfi-code">{children}</code>
}

/** Code in the middle of a sentence. */
export function Quoted({ children }: { children: ReactNode }) {
  return <code className="pfi-mono pfi-code pfi-quoted">{children}</code>
}

/** The sidecar puts code between backticks. In a shell insert, such as !`date`, they belong to the code. */
export function WithCode({ text }: { text: string }) {
  return withoutTerminalCodes(text)
    .split(/(!?`[^`\n]+`)/)
    .map((part, index) => (index % 2 ? <Quoted key={index}>{part.replace(/^`(.*)`$/, '$1')}</Quoted> : part))
}

/** `WithCode` for the texts among a component's children. */
export function childrenWithCode(children: ReactNode): ReactNode {
  return Children.map(children, (child) => (typeof child === 'string' ? <WithCode text={child} /> : child))
}

interface CodeBlockProps {
  label: string
  text: string
  maxHeight?: number
  /** False for a table, whose long lines scroll instead. */
  wrap?: boolean
  /** For a program's output: opens at the last line that tells of an error, or else at the end. */
  showsEnd?: boolean
}

const ERROR_LINE = /\b(error|failed|fatal)\b/i

/** Text with its spaces and line breaks, scrolling past `maxHeight`. */
export function CodeBlock({ label, text, maxHeight = 320, wrap = true, showsEnd = false }: CodeBlockProps) {
  const style = { maxHeight, whiteSpace: wrap ? 'pre-wrap' : 'pre' }
  const [box, mark] = [useRef<HTMLPreElement>(null), useRef<HTMLSpanElement>(null)]
  const plain = withoutTerminalCodes(text)
  const errorLine = showsEnd && plain.split('\n').findLast((line) => ERROR_LINE.test(line))
  const markAt = errorLine ? plain.lastIndexOf(errorLine) : plain.length
  useLayoutEffect(() => {
    if (!box.current || !mark.current) return
    const below = mark.current.getBoundingClientRect().top - box.current.getBoundingClientRect().top
    box.current.scrollTop += below - box.current.clientHeight / 2
  }, [plain, box, mark])
  return (
    <pre ref={box} className="pfi-mono pfi-code-block" style={style} role="region" aria-label={label} tabIndex={0}>
      {plain.slice(0, markAt)}
      {showsEnd && <span ref={mark} />}
      {plain.slice(markAt)}
    </pre>
  )
}

interface SectionProps {
  title: string
  /** Beside the title: a count, a badge or a help mark. */
  aside?: ReactNode
  description?: ReactNode
  actions?: ReactNode
  children?: ReactNode
}

export function Section({ title, aside, description, actions, children }: SectionProps) {
  return (
    <section className="pfi-section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span className="pfi-section-aside">{aside}</span>
        {actions}
      </header>
      {description && <Note>{description}</Note>}
      {children}
    </section>
  )
}

export function List({ label, children }: { label?: string; children: ReactNode }) {
  return (
    <ul className="pfi-list" aria-label={label}>
      {children}
    </ul>
  )
}

interface ListRowProps {
  title: ReactNode
  badges?: ReactNode
  description?: ReactNode
  /** On the right: buttons, a switch. */
  actions?: ReactNode
  /** For a row that is switched off or overridden. */
  muted?: boolean
  /** Below the row, at full width. */
  children?: ReactNode
}

export function ListRow({ title, badges, description, actions, muted, children }: ListRowProps) {
  return (
    <li className="pfi-row" data-muted={muted || undefined}>
      <div className="pfi-row-head">
        <div className="pfi-grow">
          <div className="pfi-row-title">
            <span>{title}</span>
            {badges}
          </div>
          {description && <Note>{description}</Note>}
        </div>
        {actions}
      </div>
      {children}
    </li>
  )
}

export function EmptyState({ title, action, children }: { title: string; action?: ReactNode; children?: ReactNode }) {
  return (
    <div className="pfi-empty">
      <strong>{title}</strong>
      {children && <div>{children}</div>}
      {action}
    </div>
  )
}

/** Its content is rendered only while it is open. */
export function Fold({
  title,
  defaultOpen = false,
  children,
}: {
  title: ReactNode
  defaultOpen?: boolean
  children: ReactNode
}) {
  const [open, setOpen] = useState(defaultOpen)
  return (
    <div className="pfi-fold">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={open ? 'chevronDown' : 'chevronRight'} size={14} />
        {title}
      </button>
      {open && children}
    </div>
  )
}
