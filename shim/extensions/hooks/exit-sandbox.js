// dsh unloads its shell before a session's last hooks have run. So that a project's SessionEnd hook still runs in the
// sandbox, this keeps what the shell would have used, and has the sidecar start the confined command.
import { scrubbedParentEnv } from '@deepseek-ai/dsh-subprocess'
import { WordedError } from '../../errors.js'
import { MISSING } from '../../wording.js'

/** @import { HookProcess } from '../../../schemas/protocol.js' */
/** @import { Agent, Context, Services, Session, SessionEvent } from '../../host.js' */
/** @import { SandboxPolicy } from '../../sandbox.types.js' */

export class ExitSandbox {
  /** @type {WeakMap<Session, { sandbox: Services['sandbox'], policy: SandboxPolicy }>} */
  #kept = new WeakMap()

  /** @param {Context} ctx */
  constructor(ctx) {
    const keep = (/** @type {Agent} */ { session }) => {
      const [sandbox, policy] = [ctx.get('sandbox'), ctx.get('sandboxPolicy')?.resolve({ session })]
      if (sandbox && policy) this.#kept.set(session, { sandbox, policy })
    }
    ctx.get('agents')?.list().forEach(keep)
    ctx.on('agent/created', ({ agent }) => keep(agent))
  }

  /**
   * @param {Session} session
   * @param {SessionEvent} event
   */
  follow(session, { type, data }) {
    const kept = type === 'sandbox/mode' && this.#kept.get(session)
    if (kept) kept.policy = { ...kept.policy, mode: /** @type {SandboxPolicy['mode']} */ (data.mode) }
  }

  /**
   * @param {Agent} agent
   * @param {HookProcess} process
   * @returns {Promise<HookProcess>} the same, inside the sandbox and without the user's secrets
   */
  async confine({ session }, process) {
    const kept = this.#kept.get(session)
    if (!kept) throw new WordedError(MISSING.sandbox)
    const { sandbox, policy } = kept
    const isConfined = policy.mode !== 'danger-full-access'
    const words = isConfined ? (await sandbox.confine(process.words, policy)).argv : process.words
    return { ...process, words, env: { ...scrubbedParentEnv(), ...process.env }, clearsEnv: true }
  }
}
