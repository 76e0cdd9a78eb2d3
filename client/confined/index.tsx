// What `/plan-commits` and `/rule draft` share: each starts a session of its own, known by the start of its id.
import type { ComponentType } from 'react'
import { addToSlot, openSession, useText, type ClientContext, type Dispose } from '../core'
import { logFailure } from '../core/feature'
import { Button, CommandRow, Inline, Note, type CommandRowProps } from '../ui'

interface StartTexts {
  /** For a command that does nothing but start a session. */
  starting?: string
  started: string
  open: string
}

interface StartCommand {
  command: string
  sessionPrefix: string
  messages: Record<'en' | 'zh', StartTexts>
}

/** Opens the session that the command starts, and links to it from the command's row. */
export function addStartCommand(ctx: ClientContext, { command, sessionPrefix, messages }: StartCommand): Dispose {
  const open = (sessionId: string) =>
    void openSession(ctx, sessionId).catch((error: unknown) => logFailure(`opening the session of /${command}`, error))

  /** The command answers with the new session's id. Older logs have `Started ` before it. */
  function startedSession(outcome: CommandRowProps['node']['outcome']) {
    const id = outcome?.text?.replace(/^Started /, '')
    return outcome?.kind === 'success' && id?.startsWith(sessionPrefix) ? id : undefined
  }

  function StartRow(row: CommandRowProps) {
    const t = useText(messages)
    if (!row.node.outcome && t.starting) return <Note>{t.starting}</Note>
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

  const disposers = [
    addToSlot(ctx, { name: 'conversation.chat.commandview', key: command }, StartRow),
    // Fires only in the tab where the command was typed.
    ctx.on('command/executed', (_from, name, result) => {
      const started = name === command && startedSession(result)
      if (started) open(started)
    }),
  ]
  return () => disposers.forEach((dispose) => dispose())
}

interface TurnTailProps {
  turn: { turn: number }
  useChat<T>(select: (chat: { timeline: { turnOrder: number[] } }) => T): T
}

/** dsh folds a finished turn's tool calls away, so what the session has proposed is shown below its last answer. */
export function addBelowLastAnswer<Props extends { sessionId: string }>(
  ctx: ClientContext,
  { id, sessionPrefix }: { id: string; sessionPrefix: string },
  View: ComponentType<Props>,
): Dispose {
  function Tail(props: Props & TurnTailProps) {
    const { sessionId, turn, useChat } = props
    const isLast = useChat((chat) => chat.timeline.turnOrder.at(-1) === turn.turn)
    return isLast && sessionId.startsWith(sessionPrefix) ? <View {...props} /> : null
  }
  return addToSlot(ctx, { name: 'conversation.chat.turnTail', id }, Tail)
}
