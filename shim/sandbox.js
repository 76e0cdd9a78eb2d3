// Runs one command the way the agent's shell tool would: inside dsh's sandbox, in the session's folder and environment.
// The model is not involved, and nothing is written to the session's log.
import { WordedError } from './errors.js'
import { preludeFor } from './shell-prelude.js'
import { MISSING } from './wording.js'

/** @import { Agent, Context } from './host.js' */
/** @import { SandboxRequest, SandboxResult } from './sandbox.types.js' */

export { SHELL } from './shell-prelude.js'

/**
 * Rejects when the command could not be started (no shell, no sandbox, no such folder) or was cancelled.
 * It never falls back to running outside the sandbox. A timeout or a failing exit code is a result.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {SandboxRequest} request
 * @returns {Promise<SandboxResult>}
 */
export async function runInSandbox(ctx, agent, { command, cwd, stdin, env, timeoutMs, maxOutputBytes, signal }) {
  const shell = ctx.get('shell')
  const policies = ctx.get('sandboxPolicy')
  if (!shell) throw new WordedError(MISSING.shell)
  if (shell.sandboxMode && !policies) throw new WordedError(MISSING.sandboxPolicy)

  const { session } = agent
  const { variables, prelude } = await preludeFor(agent, { signal })
  signal?.throwIfAborted()
  const running = await shell.execute(
    shell.resolve({
      command: prelude + command,
      stdin,
      env,
      timeoutMs,
      signal,
      stdoutMaxBytes: maxOutputBytes,
      workdir: cwd ?? ctx.get('workingDirectory')?.get(session) ?? session.header.cwd,
      dshEnv: { ...ctx.get('shellEnv')?.collect({ agent }), ...variables },
      sandboxPolicy: policies?.resolve({ session }),
    }),
  )
  const { exitCode, timedOut, stdout, stderr, sandbox } = await running.result()
  signal?.throwIfAborted()
  return {
    exitCode,
    timedOut,
    stdout: stdout.text,
    stderr: stderr.text,
    truncated: stdout.truncated,
    denied: sandbox?.denied ?? false,
  }
}
