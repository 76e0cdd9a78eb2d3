import { useEffect, useState } from 'react'
import type { DraftCard, DraftDecision, DraftEvidence, DraftListResult } from '../../schemas/protocol'
import { CallError, call, useAction, useCall, usePolling, useText } from '../core'
import { useLanguage } from '../core/language'
import { choicesMade } from '../project/changes'
import {
  Badge,
  Banner,
  Button,
  CodeBlock,
  ErrorBanner,
  FormDialog,
  Icon,
  Inline,
  Note,
  Stack,
  TextArea,
  WithCode,
  type Tone,
} from '../ui'
import { messages } from './messages'

declare module '../core/route' {
  interface ShimMethods {
    'draft/list': { params: { sessionId: string }; result: DraftListResult }
    'draft/decide': { params: { sessionId: string; digest: string; decision: DraftDecision }; result: DraftListResult }
  }
}

/** A card can be decided in another window. */
const POLL_MS = 3000
const TONES: Record<DraftCard['state'], Tone> = { open: 'info', approved: 'success', declined: 'neutral' }

type OpenFile = (path: string, options?: { line?: number }) => unknown

/** Renders nothing for a session without a proposal. */
export function Cards({ sessionId, openFile }: { sessionId: string; openFile: OpenFile }) {
  const t = useText(messages)
  const source = useCall('draft/list', { sessionId })
  const { data, error, reload } = source
  usePolling(source, data?.cards.some(({ state }) => state !== 'approved') ? POLL_MS : undefined)
  // The buttons wait for the list that follows a decision, but not for a poll.
  const [decidedOn, setDecidedOn] = useState<DraftListResult>()
  const afterDecision = () => {
    setDecidedOn(data)
    reload()
  }
  // Using the project changes whether an approved guard holds.
  useEffect(() => choicesMade.subscribe(reload), [reload])
  if (!data?.cards.length) return <ErrorBanner error={error} title={t.drafts} onRetry={reload} />
  return (
    <Stack className="pfi-drafts">
      {data.cards.map((card) => (
        <Card
          key={card.name}
          card={card}
          isLoading={data === decidedOn}
          decide={(decision) =>
            call('draft/decide', { sessionId, digest: card.digest, decision }).finally(afterDecision)
          }
          openFile={(path, options) => openFile(`${data.root}/${path}`, options)}
        />
      ))}
    </Stack>
  )
}

interface CardProps {
  card: DraftCard
  isLoading: boolean
  decide(decision: DraftDecision): Promise<unknown>
  openFile: OpenFile
}

function Card({ card, isLoading, decide, openFile }: CardProps) {
  const t = useText(messages)
  const { place, path, state } = card
  const link = (file: string, line?: number) => (
    <button type="button" className="pfi-notice-link" onClick={() => openFile(file, { line })}>
      {line ? `${file}:${line}` : file}
    </button>
  )
  const destination = t[state === 'approved' ? 'written' : 'toWrite'][card.isInHeader ? 'header' : 'file']
  return (
    <Stack className="pfi-draft-card" role="group" aria-label={t.card(card.name)} gap={8}>
      <Inline>
        <strong>{card.name}</strong>
        {card.isEdited && <Badge>{t.edited}</Badge>}
        <Badge tone={card.obstacle ? 'warning' : TONES[state]}>{t.states[state]}</Badge>
      </Inline>
      <blockquote>
        <WithCode text={card.sentence} />
        <Note>{place ? link(place.path, place.line) : t.fromChat}</Note>
      </blockquote>
      {state !== 'declined' && (
        <>
          <Note>
            {destination} {state === 'approved' || card.isInHeader ? link(path) : path}
          </Note>
          <CodeBlock label={t.guardOf(card.name)} text={card.added} />
          <ul className="pfi-draft-evidence" aria-label={t.evidence}>
            {card.evidence.map((evidence, index) => (
              <EvidenceItem key={index} evidence={evidence} />
            ))}
          </ul>
        </>
      )}
      {state === 'approved' ? (
        <Banner tone={card.obstacle ? 'warning' : 'success'}>{card.obstacle ?? t.holds}</Banner>
      ) : (
        <Actions card={card} isLoading={isLoading} decide={decide} />
      )}
    </Stack>
  )
}

function EvidenceItem({ evidence: { isWarning, text, examples } }: { evidence: DraftEvidence }) {
  const language = useLanguage()
  return (
    <li data-warning={isWarning || undefined}>
      <Icon name={isWarning ? 'warning' : 'info'} size={14} />
      <div>
        <WithCode text={text[language]} />
        {examples.map((example, index) => (
          <Note key={index}>{example[language]}</Note>
        ))}
      </div>
    </li>
  )
}

function Actions({ card, isLoading, decide }: Omit<CardProps, 'openFile'>) {
  const t = useText(messages)
  const { run, busy, error } = useAction()
  const [edited, setEdited] = useState<string>()
  const button = (label: string, decision: DraftDecision) => (
    <Button
      size="sm"
      variant={decision.kind === 'approve' ? 'primary' : 'outline'}
      disabled={busy || isLoading}
      onClick={() => run(() => decide(decision))}
    >
      {label}
    </Button>
  )
  const proveAgain: DraftDecision = { kind: 'revise', text: card.text }
  const isConflict = error instanceof CallError && error.code === 'conflict'
  return (
    <>
      {isConflict ? (
        <Banner scrollTo tone="warning" actions={button(t.proveAgain, proveAgain)}>
          {error.message}
        </Banner>
      ) : (
        <ErrorBanner error={error} />
      )}
      {card.state === 'declined' ? (
        <Inline>{button(t.reopen, proveAgain)}</Inline>
      ) : (
        <Inline>
          {button(t.approve, { kind: 'approve' })}
          <Button size="sm" disabled={busy} onClick={() => setEdited(card.text)}>
            {t.edit}
          </Button>
          {button(t.decline, { kind: 'decline' })}
        </Inline>
      )}
      {edited !== undefined && (
        <FormDialog
          title={t.editing(card.name)}
          submitLabel={t.saveAndProve}
          width={720}
          dirty={edited !== card.text}
          canSubmit={edited !== card.text}
          onSubmit={() => decide({ kind: 'revise', text: edited })}
          onClose={() => setEdited(undefined)}
        >
          <TextArea label={t.rule} mono rows={16} autoFocus value={edited} onChange={setEdited} />
          <Note>{card.isInHeader ? `${t.editHint} ${t.headerHint}` : t.editHint}</Note>
        </FormDialog>
      )}
    </>
  )
}
