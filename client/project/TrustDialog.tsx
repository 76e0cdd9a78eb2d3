import { Fragment, useState, type ReactNode } from 'react'
import { call, useAction, useText } from '../core'
import { Badge, Banner, Button, Code, CodeBlock, Dialog, ErrorBanner, List, ListRow, Note, Stack } from '../ui'
import { Checkbox, OriginBadge, commonMessages } from '../ui'
import { waitingPrograms, type Place, type WaitingProgram } from './api'
import { messages } from './messages'

interface TrustDialogProps {
  place: Place
  programs: WaitingProgram[]
  onChosen(): void
  onClose(): void
}

export function TrustDialog({ place, programs, onChosen, onClose }: TrustDialogProps) {
  const t = useText(messages)
  const common = useText(commonMessages)
  const action = useAction()
  // Held still: the user trusts what they have read, never what a reload put in its place.
  const [shown, setShown] = useState(programs)
  const [changedMeanwhile, setChangedMeanwhile] = useState(false)
  /** By digest, which two copies of a program share, as they share their trust. */
  const [leftOut, setLeftOut] = useState<string[]>([])
  const isChosen = ({ program }: WaitingProgram) => !leftOut.includes(program.digest)
  const choose = ({ program: { digest } }: WaitingProgram, on: boolean) =>
    setLeftOut(on ? leftOut.filter((other) => other !== digest) : [...leftOut, digest])

  async function trust() {
    const seen = shown.filter(isChosen).map(({ program }) => program.digest)
    const left = waitingPrograms(await call('project/choose', { ...place, choice: { action: 'trust', seen } }))
    onChosen()
    const refusedIds = shown.filter((waiting) => !isChosen(waiting)).map(({ program }) => program.id)
    const unread = left.filter(({ program }) => !refusedIds.includes(program.id))
    if (unread.length === 0) return onClose()
    setShown(unread)
    setChangedMeanwhile(true)
  }

  const footer = (
    <>
      <Button onClick={onClose}>{common.cancel}</Button>
      <Button variant="primary" disabled={action.busy || !shown.some(isChosen)} onClick={() => action.run(trust)}>
        {t.trust}
      </Button>
    </>
  )
  return (
    <Dialog title={t.trustTitle} width={680} footer={footer} onClose={onClose}>
      {changedMeanwhile && (
        <Banner tone="warning" scrollTo>
          {t.changedMeanwhile}
        </Banner>
      )}
      <Note>{t.trustIntro}</Note>
      <List>
        {shown.map((waiting) => (
          <ProgramRow
            key={waiting.program.id}
            {...waiting}
            choice={
              shown.length > 1 && (
                <Checkbox checked={isChosen(waiting)} onChange={(on) => choose(waiting, on)}>
                  {t.trustThis}
                </Checkbox>
              )
            }
          />
        ))}
      </List>
      <Note>{t.indirect}</Note>
      <ErrorBanner error={action.error} />
    </Dialog>
  )
}

function ProgramRow({ item, program, choice }: WaitingProgram & { choice: ReactNode }) {
  const t = useText(messages)
  const title = item.name ?? item.shortPath
  return (
    <ListRow
      title={title}
      description={<Code>{item.shortPath}</Code>}
      actions={choice}
      badges={
        <>
          <OriginBadge origin={item.origin} />
          {program.trust.state === 'lost' && <Badge tone="warning">{t.changedMark}</Badge>}
        </>
      }
    >
      <Stack gap={6}>
        <CodeBlock label={t.definitionOf(program.id)} text={program.definition} />
        {program.secrets.length > 0 && <Note tone="warning">{t.secrets(program.secrets)}</Note>}
        {program.address && <Note tone="warning">{t.sendsTo(program.address)}</Note>}
        {program.outsideSandbox && <Note tone="warning">{t.outsideSandbox}</Note>}
        {!program.outsideSandbox && !program.address && <Note>{t.insideSandbox}</Note>}
        {program.difference && <CodeBlock label={t.differenceOf(program.id)} text={program.difference} />}
        {program.scriptTexts?.map(({ name, content }) => (
          <Fragment key={name}>
            <Note>{t.executes(name)}</Note>
            <CodeBlock label={t.scriptOf(name, program.id)} text={content} maxHeight={200} />
          </Fragment>
        ))}
      </Stack>
    </ListRow>
  )
}
