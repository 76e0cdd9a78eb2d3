import {
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type HTMLAttributes,
  type ReactNode,
  type RefObject,
} from 'react'
import { useText } from '../core/language'
import { classes } from './format'
import { Icon } from './Icon'
import { messages } from './messages'

const GAP = 4
const MARGIN = 12

type Align = 'start' | 'end'

/** Below the anchor, or above it when only that fits; never outside the window. */
function place(panel: HTMLElement, anchor: HTMLElement, align: Align) {
  const target = anchor.getBoundingClientRect()
  const below = window.innerHeight - target.bottom - GAP - MARGIN
  const above = target.top - GAP - MARGIN
  const opensBelow = panel.scrollHeight <= below || below >= above
  panel.style.maxHeight = `${opensBelow ? below : above}px`
  panel.style.top = `${opensBelow ? target.bottom + GAP : target.top - GAP - panel.offsetHeight}px`
  const left = align === 'start' ? target.left : target.right - panel.offsetWidth
  panel.style.left = `${Math.max(MARGIN, Math.min(left, window.innerWidth - panel.offsetWidth - MARGIN))}px`
}

interface FloatingProps extends HTMLAttributes<HTMLDivElement> {
  anchor: RefObject<HTMLElement>
  align?: Align
}

/** A panel beside `anchor`, in the browser's top layer, so that nothing clips or covers it. */
export function Floating({ anchor, align = 'start', className, ...native }: FloatingProps) {
  const ref = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const panel = ref.current
    if (!panel) return
    const update = () => anchor.current && place(panel, anchor.current, align)
    panel.popover = 'manual'
    panel.showPopover()
    update()
    const resizes = new ResizeObserver(() => requestAnimationFrame(update))
    resizes.observe(panel)
    window.addEventListener('scroll', update, true)
    window.addEventListener('resize', update)
    return () => {
      resizes.disconnect()
      window.removeEventListener('scroll', update, true)
      window.removeEventListener('resize', update)
    }
  }, [anchor, align])
  return <div ref={ref} className={classes('pfi-floating', className)} {...native} />
}

interface TriggerProps {
  'aria-haspopup': 'dialog'
  'aria-expanded': boolean
  onClick(): void
}

interface PopoverProps {
  label: string
  /** Spread the props onto a button. */
  trigger(props: TriggerProps): ReactNode
  align?: Align
  width?: number
  /** Rendered only while open. */
  children: ReactNode | ((close: () => void) => ReactNode)
}

/** A panel that a button opens. Escape, or a click or focus elsewhere, closes it. */
export function Popover({ label, trigger, align, width = 360, children }: PopoverProps) {
  const [open, setOpen] = useState(false)
  const anchor = useRef<HTMLSpanElement>(null)

  function close() {
    setOpen(false)
    anchor.current?.querySelector('button')?.focus()
  }

  useEffect(() => {
    if (!open) return
    const closeIfOutside = (event: Event) => {
      if (!anchor.current || !event.composedPath().includes(anchor.current)) setOpen(false)
    }
    document.addEventListener('pointerdown', closeIfOutside, true)
    document.addEventListener('focusin', closeIfOutside)
    return () => {
      document.removeEventListener('pointerdown', closeIfOutside, true)
      document.removeEventListener('focusin', closeIfOutside)
    }
  }, [open])

  return (
    <span
      ref={anchor}
      className="pfi-anchor"
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || !open || event.defaultPrevented) return
        event.preventDefault()
        event.stopPropagation()
        close()
      }}
    >
      {trigger({ 'aria-haspopup': 'dialog', 'aria-expanded': open, onClick: () => setOpen(!open) })}
      {open && (
        <Floating anchor={anchor} align={align} role="dialog" aria-label={label} tabIndex={-1} style={{ width }}>
          {typeof children === 'function' ? children(close) : children}
        </Floating>
      )}
    </span>
  )
}

/** A question mark that explains `topic` on hover or focus. */
export function Help({ topic, children }: { topic: string; children: ReactNode }) {
  const t = useText(messages)
  const [open, setOpen] = useState(false)
  const anchor = useRef<HTMLSpanElement>(null)
  const id = useId()
  return (
    <span ref={anchor} className="pfi-anchor" onMouseEnter={() => setOpen(true)} onMouseLeave={() => setOpen(false)}>
      <button
        type="button"
        className="pfi-help"
        aria-label={t.about(topic)}
        aria-describedby={open ? id : undefined}
        onClick={() => setOpen(true)}
        onFocus={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={(event) => {
          if (event.key !== 'Escape' || !open) return
          event.preventDefault()
          setOpen(false)
        }}
      >
        <Icon name="help" size={14} />
      </button>
      {open && (
        <Floating anchor={anchor} id={id} role="tooltip" className="pfi-tooltip">
          {children}
        </Floating>
      )}
    </span>
  )
}
