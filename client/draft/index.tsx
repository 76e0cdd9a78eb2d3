// `/rule draft` in a conversation: the row of the command, and the cards in the session that it starts.
import { SESSION_PREFIX } from '../../shim/draft/names.js'
import { addToSlot, openSession, useText, type ClientContext } from '../core'
import { logFailure } from '../core/feature'
import { Button, CommandRow, Inline, Note, type CommandRowProps } from '../ui'
import { Cards } from './Cards'
import './draft.css'
import { messages } from './messages'

export const inject = ['slots', 'sessions', 'uiWorkspace']

const COMMAND = 'rule'

/** A successful `/rule draft` answers with the new session's id. */
const startedSession = (outcome: CommandRowProps['node']['outcome']) =>
  outcome?.kind === 'success' && outcome.text?.startsWith(SESSION_PREFIX) ? outcome.text : undefined

function RuleRow({ open, ...row }: CommandRowProps & { open(sessionId: string): void }) {
  const t = useText(messages)
  const sessionId = startedSession(row.node.outcome)
  if (!sessionId) return <CommandRow {...row} />
  return (
    <Inline>
      <Note>{t.started}</Note>
      <Button size="sm" onClick={() => open(sessionId)}>
        {t.open}
      </Button>
    </Inline>
  )
}

interface TurnTailProps {
  sessionId: string
  turn: { turn: number }
  useChat<T>(select: (chat: { timeline: { turnOrder: number[] } }) => T): T
  openFile(path: string, options?: { line?: number }): unknown
}

/** dsh folds a finished turn's tool calls away, so the cards stand below the last answer. */
function LatestCards({ sessionId, turn, useChat, openFile }: TurnTailProps) {
  const isLast = useChat((chat) => chat.timeline.turnOrder.at(-1) === turn.turn)
  return isLast && sessionId.startsWith(SESSION_PREFIX) ? <Cards sessionId={sessionId} openFile={openFile} /> : null
}

export function apply(ctx: ClientContext): void {
  const open = (sessionId: string) =>
    void openSession(ctx, sessionId).catch((error: unknown) => logFailure('opening a drafting session', error))
  addToSlot(ctx, { name: 'conversation.chat.commandview', key: COMMAND }, (row: CommandRowProps) => (
    <RuleRow {...row} open={open} />
  ))
  addToSlot(ctx, { name: 'conversation.chat.turnTail', id: 'rule-draft' }, LatestCards)
  // Fires only in the tab where the command was typed.
  ctx.on('command/executed', (_from, name, result) => {
    const started = name === COMMAND && startedSession(result)
    if (started) open(started)
  })
}
