// Runs one command the way the agent's shell tool would: inside dsh's sandbox, in the session's folder and environment.
// The model is not involved, and nothing is written to the session's log.
import { WordedError } from './errors.js'
import { preludeFor } from './shell-prelude.js'
import { MISSING } from './wording.js'

/** @import { Agent, Context, Services } from './host.js' */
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
export async function runInSandbox(ctx, agent, request) {
  const { command, cwd, stdin, env, timeoutMs, maxOutputBytes, temporaryFolder, signal } = request
  const shell = ctx.get('shell')
  const policies = ctx.get('sandboxPolicy')
  if (!shell) throw new WordedError(MISSING.shell)
  if (shell.sandboxMode && !policies) throw new WordedError(MISSING.sandboxPolicy)

  const { session } = agent
  const { variables, prelude } = await preludeFor(agent, { signal })
  signal?.throwIfAborted()
  const running = await executorWith(shell, temporaryFolder).execute(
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

/**
 * bubblewrap mounts an empty /tmp for each command; this mounts `folder` there. dsh's other sandboxes need no such help.
 * @template {{ argv: string[] }} Confined
 * @param {Confined} confined
 * @param {string | undefined} folder
 * @returns {Confined}
 */
export function keepTemporaryFolder(confined, folder) {
  const { argv } = confined
  const at = argv.findIndex((word, index) => word === '--tmpfs' && argv[index + 1] === '/tmp')
  if (!folder || at < 0 || at > argv.indexOf('--')) return confined
  return { ...confined, argv: argv.toSpliced(at, 1, '--bind', folder) }
}

/**
 * dsh has no API for a second folder that may be written. This executor is ours alone, so the agent's is unchanged.
 * @param {Services['shell']} shell
 * @param {string | undefined} temporaryFolder
 * @returns {Services['shell']}
 */
function executorWith(shell, temporaryFolder) {
  const original = Reflect.get(shell, Symbol.for('cordis.original')) ?? shell
  if (!temporaryFolder || !original.confine) return shell
  const confine = async (/** @type {unknown[]} */ ...given) =>
    keepTemporaryFolder(await original.confine(...given), temporaryFolder)
  return Object.create(original, { confine: { value: confine } })
}
