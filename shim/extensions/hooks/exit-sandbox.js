// dsh unloads its shell before a session's last hooks have run. So that a project's SessionEnd hook still runs in the
// sandbox, this keeps what the shell would have used, and has the sidecar start the confined command.
import { scrubbedParentEnv } from '@deepseek-ai/dsh-subprocess'
import { WordedError } from '../../errors.js'
import { SHELL, keepTemporaryFolder } from '../../sandbox.js'
import { MISSING } from '../../wording.js'

/** @import { HookProcess } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, Services, Session } from '../../host.js' */
/** @import { SandboxPolicy } from '../../sandbox.types.js' */

/** @type {WeakMap<Session, { sandbox?: Services['sandbox'], policy?: SandboxPolicy }>} */
const kept = new WeakMap()

/**
 * @param {Context} ctx
 * @param {Session} session that has just been opened
 */
export function keepSandbox(ctx, session) {
  kept.set(session, { sandbox: ctx.get('sandbox'), policy: ctx.get('sandboxPolicy')?.resolve({ session }) })
}

/**
 * @param {Agent} agent
 * @param {HookProcess} process
 * @param {string} command its words for the shell
 * @param {string} [temporaryFolder]
 * @returns {Promise<HookProcess>} the same, inside the sandbox and without the user's secrets
 */
export async function confineAtExit({ session }, process, command, temporaryFolder) {
  const { sandbox, policy } = kept.get(session) ?? {}
  if (!sandbox || !policy) throw new WordedError(MISSING.sandbox)
  const change = session.snapshotEvents(0).findLast(({ type }) => type === 'sandbox/mode')
  const mode = /** @type {SandboxPolicy['mode']} */ (change?.data.mode ?? policy.mode)
  const words = SHELL === 'bash' ? [SHELL, '-c', command] : process.words
  const confined = mode === 'danger-full-access' ? undefined : await sandbox.confine(words, { ...policy, mode })
  return {
    ...process,
    words: confined ? keepTemporaryFolder(confined, temporaryFolder).argv : process.words,
    env: { ...scrubbedParentEnv(), ...process.env },
    clearsEnv: true,
  }
}
