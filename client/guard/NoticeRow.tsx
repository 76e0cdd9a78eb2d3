import type { GuardNoticeKind, NoticeFinding, NoticeRule } from '../../schemas/protocol'
import { call, useAction, useText } from '../core'
import {
  Badge,
  Banner,
  Button,
  CodeBlock,
  ErrorBanner,
  Inline,
  Quoted,
  WithCode,
  withoutTerminalCodes,
  type Tone,
} from '../ui'
import { rowMessages } from './messages'
import type { Row } from './nodes'

declare module '../core/route' {
  interface ShimMethods {
    'guard/allow': { params: { sessionId: string; refusalId: string; isAlways: boolean }; result: string }
  }
}

const TONES: Record<GuardNoticeKind, Tone> = {
  refused: 'warning',
  continued: 'info',
  mended: 'success',
  allowed: 'neutral',
  rejected: 'neutral',
  verified: 'success',
  warned: 'warning',
  left: 'danger',
  problem: 'danger',
}

type OpenFile = (path: string, options?: { line?: number }) => unknown

function Finding({ finding: { place, code, note }, openFile }: { finding: NoticeFinding; openFile: OpenFile }) {
  const t = useText(rowMessages)
  const isBlock = code.includes('\n')
  return (
    <li>
      {place && (
        <button
          type="button"
          className="pfi-notice-link"
          onClick={() => openFile(place.path, { line: place.line ?? undefined })}
        >
          {place.label}
        </button>
      )}{' '}
      {place && code && <Quoted>{withoutTerminalCodes(code)}</Quoted>} <WithCode text={useText(note)} />{' '}
      {!place && code && !isBlock && <Quoted>{withoutTerminalCodes(code)}</Quoted>}
      {isBlock && <CodeBlock label={t.output} text={code} maxHeight={160} showsEnd />}
    </li>
  )
}

function Rule({ rule, leave, openFile }: { rule: NoticeRule; leave: Row['leaves'][string]; openFile: OpenFile }) {
  const t = useText(rowMessages)
  return (
    <div className="pfi-notice-rule">
      <button
        type="button"
        className="pfi-notice-link"
        title={rule.path}
        aria-label={t.open(rule.name)}
        onClick={() => openFile(rule.path)}
      >
        {rule.name}
      </button>
      {rule.sentence && t.colon}
      <WithCode text={rule.sentence} /> {typeof leave === 'string' && <Badge tone="success">{t.allowed[leave]}</Badge>}
      {rule.findings.length > 0 && (
        <ul>
          {rule.findings.map((finding, index) => (
            <Finding key={index} finding={finding} openFile={openFile} />
          ))}
        </ul>
      )}
    </div>
  )
}

function RefusalButtons({ row, sessionId, openFile }: { row: Row; sessionId: string; openFile: OpenFile }) {
  const t = useText(rowMessages)
  const { run, busy, error } = useAction()
  const allow = (isAlways: boolean) => run(() => call('guard/allow', { sessionId, refusalId: row.id, isAlways }))
  return (
    <>
      <Inline>
        <Button size="sm" disabled={busy} onClick={() => allow(false)}>
          {t.allowOnce}
        </Button>
        <Button size="sm" disabled={busy} onClick={() => allow(true)}>
          {t.allowInChat}
        </Button>
        {row.rules.length === 1 && (
          <Button size="sm" variant="ghost" onClick={() => openFile(row.rules[0].path)}>
            {t.openRule}
          </Button>
        )}
      </Inline>
      <ErrorBanner error={error} />
    </>
  )
}

/** For the slot `conversation.chat.node`. */
export function NoticeRow({
  node: { data: row },
  ...props
}: {
  node: { data: Row }
  sessionId: string
  openFile: OpenFile
}) {
  const t = useText(rowMessages)
  const [title, detail] = [useText(row.title), useText(row.detail)]
  const isOpen = row.kind === 'refused' && row.rules.some(({ name }) => !Object.hasOwn(row.leaves, name))
  return (
    <div className="pfi-notice" data-kind={row.kind}>
      <Banner
        tone={row.kind === 'refused' && !isOpen ? 'neutral' : TONES[row.kind]}
        title={
          <>
            <WithCode text={title.replace(/[:：]$/, '')} /> {row.isOfSubagent && <Badge>{t.subagent}</Badge>}
          </>
        }
      >
        {row.rules.map((rule) => (
          <Rule key={rule.path} rule={rule} leave={row.leaves[rule.name]} openFile={props.openFile} />
        ))}
        {detail && <CodeBlock label={t.detail} text={detail} maxHeight={160} />}
        {isOpen && <RefusalButtons row={row} {...props} />}
      </Banner>
    </div>
  )
}
