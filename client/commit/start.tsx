import { call, openSession, useAction, useCall, useText, type ClientContext } from '../core'
import { Dialog, ErrorBanner, IconButton } from '../ui'
import { SESSION_PREFIX, type StartRequest } from './api'
import { messages } from './messages'

export async function startSession(ctx: ClientContext, request: StartRequest): Promise<void> {
  await openSession(ctx, (await call('commit/start', request)).sessionId)
}

export function StartButton({ ctx, sessionId }: { ctx: ClientContext; sessionId: string | undefined }) {
  const t = useText(messages)
  const action = useAction()
  // It fails while the row is stopped, because the plugin that it replaces is enabled.
  const hello = useCall('commit/hello', { language: t.language })
  if (hello.error || !sessionId || sessionId.startsWith(SESSION_PREFIX)) return null
  const start = () => action.run(() => startSession(ctx, { sessionId }))
  return (
    <>
      <IconButton icon="commit" label={t.start} disabled={action.busy} onClick={start} />
      {action.error && (
        <Dialog title={t.startFailed} width={460} onClose={action.clearError}>
          <ErrorBanner error={action.error} />
        </Dialog>
      )}
    </>
  )
}
