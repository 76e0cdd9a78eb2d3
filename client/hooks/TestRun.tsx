import { useEffect, useState } from 'react'
import type { HookDraft, HookTestResult } from '../../schemas/protocol'
import { asError, call, useText, useWorkspaces } from '../core'
import { Button, CodeBlock, ErrorBanner, Fold, Inline, Note, Select, Stack, reveal, workspaceOptions } from '../ui'
import { messages } from './messages'
import { Excerpt, RunOutput, RunStatus } from './Runs'

type Outcome = { result?: HookTestResult; error?: Error; isCancelled?: boolean }

/** `hook` is absent while the draft is incomplete. */
export function TestRun({ hook }: { hook: HookDraft | undefined }) {
  const t = useText(messages)
  const [workspaceId, setWorkspaceId] = useState('')
  const [running, setRunning] = useState<AbortController>()
  const [outcome, setOutcome] = useState<Outcome>()
  const folders = [{ value: '', label: t.emptyFolder }, ...workspaceOptions(useWorkspaces())]
  // Closing the editor ends the command.
  useEffect(() => () => running?.abort(), [running])

  async function start(draft: HookDraft) {
    const abort = new AbortController()
    setRunning(abort)
    setOutcome(undefined)
    try {
      setOutcome({ result: await call('hooks/test', { hook: draft, workspaceId }, abort.signal) })
    } catch (error) {
      setOutcome(abort.signal.aborted ? { isCancelled: true } : { error: asError(error) })
    }
    setRunning(undefined)
  }

  const { result, error, isCancelled } = outcome ?? {}
  const objection = result?.run.event === 'PreToolUse' ? result.verdict.objection : undefined
  const toModel = [objection?.kind === 'deny' && objection.reason, result?.verdict.context].filter(Boolean).join('\n')
  return (
    <Stack gap={8} role="group" aria-label={t.test}>
      <Inline>
        {running ? (
          <Button size="sm" icon="stop" onClick={() => running.abort()}>
            {t.cancelTest}
          </Button>
        ) : (
          <Button size="sm" icon="play" disabled={!hook} onClick={() => hook && void start(hook)}>
            {t.test}
          </Button>
        )}
        <Select label={t.testIn} size="sm" value={workspaceId} options={folders} onChange={setWorkspaceId} />
        {result && <RunStatus run={result.run} />}
        {isCancelled && <Note>{t.statuses.cancelled}</Note>}
      </Inline>
      <Note>{t.testHint}</Note>
      {outcome && (
        <div ref={reveal}>
          <ErrorBanner error={error} />
          {result && (
            <Stack gap={8}>
              <RunOutput run={result.run} />
              <Excerpt label={t.toModel} text={toModel} />
              <Fold title={t.input}>
                <CodeBlock label={t.input} text={JSON.stringify(JSON.parse(result.input), null, 2)} />
              </Fold>
            </Stack>
          )}
        </div>
      )}
    </Stack>
  )
}
