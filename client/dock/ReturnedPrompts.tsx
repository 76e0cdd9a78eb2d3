import { useEffect, useRef } from 'react'
import type { ReturnedPrompt } from '../../shim/composer-feed'
import { Store, call, useLeaveWarning, useStore, useText, type DockProps } from '../core'
import { Banner, Button, CodeBlock, IconButton, Note, Stack, commonMessages } from '../ui'
import { messages } from './messages'

interface Returned extends ReturnedPrompt {
  sessionId: string
  isTextInComposer: boolean
  /** Its attachments that are not in the composer yet. */
  files: File[]
}

/** Outside the component: the host hands a prompt over only once, and the user may switch chats meanwhile. */
const returned = new Store<Returned[]>([])
/** The prompts that this page sent and that dsh itself puts back, attachments included. */
const restoredByDsh = new Set<string>()

const isInComposer = (prompt: Returned) => prompt.isTextInComposer && prompt.files.length === 0

function replace(prompt: Returned, ...replacement: Returned[]) {
  returned.set(returned.getSnapshot().flatMap((other) => (other === prompt ? replacement : [other])))
}

function filesOf({ attachments }: ReturnedPrompt): File[] {
  const bytesOf = (base64: string) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))
  return attachments.flatMap(({ name, mediaType, base64 }) =>
    base64 === undefined ? [] : [new File([bytesOf(base64)], name, { type: mediaType })],
  )
}

/** Puts a blocked or stopped prompt back into an empty composer. New typing is never overwritten: it offers instead. */
export function ReturnedPrompts({ offer, ...composer }: DockProps & { offer: string | undefined }) {
  const t = useText(messages)
  const common = useText(commonMessages)
  const { sessionId, draft, hasAttachments, heldRequestIds } = composer
  const prompts = useStore(returned).filter((prompt) => prompt.sessionId === sessionId)
  const latest = useRef(composer)
  latest.current = composer
  useLeaveWarning(!prompts.every(isInComposer))
  useEffect(() => heldRequestIds.forEach((id) => restoredByDsh.add(id)), [heldRequestIds])

  // dsh goes first, so that we see what it has put back.
  const isDshsTurn = heldRequestIds.length > 0
  useEffect(() => {
    if (!offer || isDshsTurn) return
    const keep = (taken: ReturnedPrompt[]) => {
      const now = latest.current
      const isEmpty = !now.draft.trim()
      if (isEmpty && taken.length > 0) now.setDraft(taken.map(({ text }) => text).join('\n\n'))
      const kept = taken.map((prompt) => {
        const isTextInComposer = isEmpty || (prompt.isRestored && now.draft.includes(prompt.text))
        const files = filesOf(prompt)
        return { ...prompt, sessionId, isTextInComposer, files: isEmpty && now.attach(files) ? [] : files }
      })
      returned.set([...returned.getSnapshot(), ...kept])
    }
    // After a failure the host still has the prompts, and offers them again.
    call('composer/takeReturned', { sessionId, restoredIds: [...restoredByDsh] }).then(keep, () => {})
  }, [offer, isDshsTurn, sessionId])

  // Once the composer is emptied, the prompt has been sent again or deleted, and its notice is out of date.
  useEffect(() => {
    if (draft.trim() || hasAttachments) return
    returned.set(returned.getSnapshot().filter((prompt) => prompt.sessionId !== sessionId || !isInComposer(prompt)))
  }, [draft, hasAttachments, sessionId])

  function putBack(prompt: Returned) {
    if (!prompt.isTextInComposer) composer.setDraft([prompt.text, draft].filter(Boolean).join('\n\n'))
    replace(prompt, { ...prompt, isTextInComposer: true, files: composer.attach(prompt.files) ? [] : prompt.files })
  }

  return prompts.map((prompt, index) => {
    const lost = prompt.attachments.filter(({ base64 }) => base64 === undefined).map(({ name }) => name)
    return (
      <Banner
        key={index}
        tone="warning"
        title={t.notSent}
        actions={<IconButton icon="close" label={common.dismiss} onClick={() => replace(prompt)} />}
      >
        {prompt.reason}
        <Stack gap={4}>
          {lost.length > 0 && <Note tone="warning">{t.attachAgain(lost)}</Note>}
          {!prompt.isTextInComposer && prompt.text && (
            <CodeBlock label={t.unsentText} text={prompt.text} maxHeight={96} />
          )}
          {prompt.files.length > 0 && <Note>{t.attached(prompt.files.map(({ name }) => name))}</Note>}
          {!isInComposer(prompt) && (
            <div>
              <Button size="sm" onClick={() => putBack(prompt)}>
                {t.putBack}
              </Button>
            </div>
          )}
        </Stack>
      </Banner>
    )
  })
}
