// Runs one job of the sidecar's plan: a project's command in dsh's sandbox, and any other in the sidecar.
import { environmentScope } from '../../envs/session.js'
import { WordedError, wordingOf } from '../../errors.js'
import { runInSandbox } from '../../sandbox.js'
import { MISSING } from '../../wording.js'
import { confineAtExit } from './exit-sandbox.js'
import { runRequest } from './requests.js'

/** @import { HookEnding, HookJob, HookOutcome } from '../../../schemas/protocol.js' */
/** @import { Agent, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/** Beyond a hook's timeout, for the sidecar to start it and end it. */
const MARGIN_MS = 2000

/**
 * Never rejects, and waits until a cancelled hook has ended.
 * @param {Context} ctx
 * @param {Connection} sidecar
 * @param {Agent | undefined} agent
 * @param {HookJob} job
 * @param {AbortSignal} cancel
 * @returns {Promise<HookOutcome>}
 */
export async function runJob(ctx, sidecar, agent, job, cancel) {
  const { hook, request, sandboxCommand: command } = job
  const temporaryFolder = job.temporaryFolder ?? undefined
  let { process } = job
  try {
    if (request) return await runRequest(ctx, sidecar, agent, { request, process, label: hook.label }, cancel)
    if (command) {
      if (!agent) throw new WordedError(MISSING.hookSession)
      if (hook.event !== 'SessionEnd') {
        const result = await runInSandbox(ctx, agent, { ...process, command, temporaryFolder, signal: cancel })
        /** @type {HookEnding} */
        const ending = result.exitCode === null ? { kind: 'killed' } : { kind: 'exited', code: result.exitCode }
        return { ...result, ending: result.timedOut ? { kind: 'timedOut' } : ending }
      }
      process = await confineAtExit(agent, process, command, temporaryFolder)
    }
    const params = { process, environment: agent && (await environmentScope(agent.session.id)) }
    // Not repeatable: after a crash, nobody knows whether the hook has run.
    return await sidecar.call('hooks/execute', params, { timeoutMs: process.timeoutMs + MARGIN_MS, cancel })
  } catch (error) {
    const { en: cause, zh: translation } = wordingOf(error)
    /** @type {HookEnding} */
    const ending = cancel.aborted ? { kind: 'cancelled' } : { kind: 'failed', cause, translation }
    return { ending, stdout: '', stderr: '', truncated: false }
  }
}
