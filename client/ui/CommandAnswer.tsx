import { useText } from '../core/language'
import { useProjectRoot } from '../core/roots'
import { Banner } from './Banner'
import { IconButton } from './Button'
import { withPathsFrom, withShortPaths } from './format'
import { messages } from './messages'
import { ReportText } from './ReportText'

export interface Answer {
  command: string
  /** Of a notice that is about something else than the command which carries it. */
  topic?: string
  kind: string
  text?: string
}

interface CommandAnswerProps {
  sessionId: string
  answer: Answer
  onDismiss?(): void
}

/** What a slash command said, in full: dsh's own row cuts a long line off, and breaks a table's columns. */
export function CommandAnswer({ sessionId, answer, onDismiss }: CommandAnswerProps) {
  const t = useText(messages)
  const root = useProjectRoot(sessionId)
  const { command, topic = '', kind } = answer
  const topics: Record<string, string | undefined> = t.topics
  const shorten = command === 'injected' ? withShortPaths : withPathsFrom
  // `/project` shortens its own paths, and must show a program exactly as it would run.
  const text = shorten(command === 'project' ? undefined : root, answer.text ?? '')
  const isReport = kind !== 'error' && text.includes('\n')
  return (
    <Banner
      tone={kind === 'error' ? 'danger' : 'neutral'}
      title={topics[topic] ?? `/${command}`}
      actions={onDismiss && <IconButton icon="close" label={t.dismiss} onClick={onDismiss} />}
      below={isReport && <ReportText label={t.answerOf(command)} text={text} />}
    >
      {!isReport && text}
    </Banner>
  )
}

export interface CommandRowProps {
  sessionId: string
  node: { name: string; args: string | null; outcome: { kind: string; text?: string } | null }
}

/** For the slot `conversation.chat.commandview`, keyed by a command's name. */
export function CommandRow({ sessionId, node: { name, args, outcome } }: CommandRowProps) {
  const t = useText(messages)
  const topic = /--notice (\w+)$/.exec(args ?? '')?.[1]
  const answer = { command: name, topic, ...(outcome ?? { kind: 'success', text: t.loading }) }
  return <CommandAnswer sessionId={sessionId} answer={answer} />
}
