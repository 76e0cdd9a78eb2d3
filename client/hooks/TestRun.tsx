import { useEffect, useState } from 'react'
import type { HookTestResult } from '../../schemas/protocol'
import { asError, call, useText, useWorkspaces } from '../core'
import { Button, ErrorBanner, Fold, Inline, Note, Select, Stack, TextArea, reveal, workspaceOptions } from '../ui'
import type { TestRequest } from './api'
import { messages } from './messages'
import { Excerpt, RunOutput, RunStatus } from './Runs'

type Outcome = { result?: HookTestResult; error?: Error; isCancelled?: boolean }

interface TestRunProps {
  request: TestRequest
  canRun: boolean
  /** Input that fits the matcher. It is shown until the user edits it. */
  sample: string
  onWorkspaceChange(workspaceId: string): void
}

export function TestRun({ request, canRun, sample, onWorkspaceChange }: TestRunProps) {
  const t = useText(messages)
  const [input, setInput] = useState<string>()
  const [running, setRunning] = useState<AbortController>()
  const [outcome, setOutcome] = useState<Outcome>()
  const folders = [{ value: '', label: t.emptyFolder }, ...workspaceOptions(useWorkspaces())]
  // Closing the editor ends the command.
  useEffect(() => () => running?.abort(), [running])

  async function start() {
    const abort = new AbortController()
    setRunning(abort)
    setOutcome(undefined)
    try {
      setOutcome({ result: await call('hooks/test', { ...request, input }, abort.signal) })
    } catch (error) {
      setOutcome(abort.signal.aborted ? { isCancelled: true } : { error: asError(error) })
    }
    setRunning(undefined)
  }

  const { result, error, isCancelled } = outcome ?? {}
  const objection = result?.run.event === 'PreToolUse' ? result.verdict.objection : undefined
  const toModel = [objection?.kind === 'deny' && objection.reason, result?.verdict.context].filter(Boolean).join('\n')
  const rewritten = result?.verdict.rewrite?.arguments
  const hasFailed = result?.run.event === 'PreToolUse' && ['failed', 'timedOut'].includes(result.run.status)
  const wouldAsk = Boolean(result?.verdict.failedChecks.length)
  return (
    <Stack gap={8} role="group" aria-label={t.test}>
      <Fold title={t.input}>
        <Stack gap={8}>
          <TextArea label={t.input} mono rows={10} value={input ?? sample} onChange={setInput} />
          {input !== undefined && (
            <Inline>
              <Button size="sm" onClick={() => setInput(undefined)}>
                {t.resetInput}
              </Button>
            </Inline>
          )}
        </Stack>
      </Fold>
      <Inline>
        {running ? (
          <Button size="sm" icon="stop" onClick={() => running.abort()}>
            {t.cancelTest}
          </Button>
        ) : (
          <Button size="sm" icon="play" disabled={!canRun} onClick={() => void start()}>
            {t.test}
          </Button>
        )}
        <Select
          label={t.testIn}
          size="sm"
          value={request.workspaceId ?? ''}
          options={folders}
          onChange={onWorkspaceChange}
        />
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
              {(wouldAsk || hasFailed) && <Note tone="warning">{wouldAsk ? t.wouldAsk : t.wouldRun}</Note>}
              <Excerpt label={t.rewritten} text={rewritten ? JSON.stringify(rewritten, null, 2) : undefined} />
              <Excerpt label={t.toModel} text={toModel} />
            </Stack>
          )}
        </div>
      )}
    </Stack>
  )
}
