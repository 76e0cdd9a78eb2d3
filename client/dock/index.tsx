// What dsh's chat would swallow, shown above the composer: command answers and notices before the first message,
// a prompt that was not sent, and what the turn is waiting for. Later answers and notices are rows of the chat.
import { useEffect, useRef, useState } from 'react'
import { addToDock, addToSlot, type ClientContext, type DockProps } from '../core'
import { CommandAnswer, CommandRow, StatusDot, type Answer } from '../ui'
import { ReturnedPrompts } from './ReturnedPrompts'
import { useComposerFeed } from './useComposerFeed'

/** `/rule` and `/plan-commits` have rows of their own, which link to the session that they start. */
const COMMANDS = ['commands', 'env', 'hooks', 'injected', 'mcp', 'project']

/** The answer to the last command typed in this chat. A command that fails gets its line back, to be corrected. */
function useLastAnswer(ctx: ClientContext, { sessionId, draft, setDraft }: DockProps) {
  const [answer, setAnswer] = useState<Answer>()
  const [failedLine, setFailedLine] = useState<string>()
  const latestDraft = useRef(draft)
  latestDraft.current = draft

  useEffect(
    () =>
      ctx.on('command/executed', (id, command, result) => {
        if (id !== sessionId) return
        setAnswer(result.text ? { command, ...result } : undefined)
        // dsh empties the composer only after this event.
        const hasArguments = /^\s*\/\S+\s+\S/.test(latestDraft.current)
        setFailedLine(result.kind === 'error' && hasArguments ? latestDraft.current : undefined)
      }),
    [ctx, sessionId],
  )

  useEffect(() => {
    if (failedLine === undefined || draft === failedLine) return
    if (!draft) setDraft(failedLine)
    setFailedLine(undefined)
  }, [failedLine, draft, setDraft])

  return [answer, () => setAnswer(undefined)] as const
}

function Dock({ ctx, ...props }: DockProps & { ctx: ClientContext }) {
  const feed = useComposerFeed(props.sessionId)
  const [answer, dismissAnswer] = useLastAnswer(ctx, props)
  const [dismissed, setDismissed] = useState<(string | undefined)[]>([])
  const notices = feed?.notices.filter((notice) => !dismissed.includes(notice.text)) ?? []
  return (
    <>
      {props.isBlank &&
        notices.map((notice, index) => (
          <CommandAnswer
            key={index}
            sessionId={props.sessionId}
            answer={notice}
            onDismiss={() => setDismissed([...dismissed, notice.text])}
          />
        ))}
      {props.isBlank && answer && (
        <CommandAnswer sessionId={props.sessionId} answer={answer} onDismiss={dismissAnswer} />
      )}
      <ReturnedPrompts {...props} offer={feed?.hasReturned ? feed.version : undefined} />
      {feed?.activities.map((text, index) => (
        <div key={index} role="status">
          <StatusDot tone="info">{text}</StatusDot>
        </div>
      ))}
    </>
  )
}

export const inject = ['slots']

export function apply(ctx: ClientContext): void {
  addToDock(ctx, { id: 'prompt-file-injector', order: 50 }, (props) => <Dock ctx={ctx} {...props} />)
  for (const key of COMMANDS) addToSlot(ctx, { name: 'conversation.chat.commandview', key }, CommandRow)
}
