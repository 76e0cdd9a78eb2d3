// The runtime-context block. dsh asks for its text synchronously, so each step fetches it beforehand.
import { existsSync } from 'node:fs'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'
import { Outage } from '../errors.js'
import { LOST } from '../wording.js'

/** @import { Agent, Context } from '../host.js' */
/** @import { Notices } from '../notices.js' */
/** @import { Contested } from '../rivals.js' */
/** @import { Backend } from './backend.js' */

/** The files that hold the choices. Until one exists, a step needs no request. */
const STORES = ['envsel-state.json', 'session-env-defaults.json']

/**
 * @param {Context} ctx
 * @param {Backend} backend
 * @param {Notices} notices
 * @param {Contested} contested
 */
export function stateSelection(ctx, backend, notices, contested) {
  /** Kept during an outage, so that the block does not come and go. @type {WeakMap<Agent, string>} */
  const texts = new WeakMap()
  const stores = STORES.map((name) => dshHomePath(name))

  /**
   * @param {Agent} agent
   * @param {AbortSignal | undefined} signal
   */
  async function refresh(agent, signal) {
    if (!stores.some((file) => existsSync(file))) return void texts.delete(agent)
    try {
      const { text, warnings } = await backend.call('envs/context', agent.id, {}, { signal, repeatable: true })
      texts.set(agent, text)
      for (const warning of warnings) notices.fail(agent, '', warning)
    } catch (error) {
      // An outage is reported only once. In a session without a selection, leave that to a row that it affects.
      const isWorthTelling = !signal?.aborted && (texts.get(agent) || !(error instanceof Outage))
      if (isWorthTelling) notices.fail(agent, LOST.environments, error)
    }
  }

  ctx.on('system-prompt/assemble', async (_, { agent, signal }, next) => {
    const [assembly] = await Promise.all([next(), agent && refresh(agent, signal)])
    return assembly
  })
  const withdraw = ctx.systemPrompt.context({
    name: 'envsel:session-environment',
    order: 130,
    interpolate: false,
    text: ({ agent }) => (agent && texts.get(agent)) ?? '',
  })
  contested(withdraw)
}
