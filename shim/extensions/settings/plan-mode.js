// `defaultMode: "plan"`: a new chat starts in dsh's plan mode, and nothing is written until it leaves that mode.
import { mainAgentOf } from '../../ask.js'
import { joinGate } from '../../gate/index.js'
import { locationOf } from '../location.js'

/** @import { Agent, Context } from '../../host.js' */
/** @import { Connection } from '../../sidecar/connection.js' */

/**
 * @param {Context} ctx
 * @param {Connection} sidecar
 */
export function usePlanMode(ctx, sidecar) {
  /** The chats whose settings ask for it. @type {WeakSet<Agent>} */
  const planning = new WeakSet()
  /** A chat is put into the mode once, so the user can leave it before the first prompt. @type {WeakSet<Agent>} */
  const entered = new WeakSet()
  /** @param {Agent} chat */
  const serviceOf = (chat) => ctx.get('agentPresets')?.serviceFor(chat, 'planMode') ?? ctx.get('planMode')

  /** @param {Agent} chat */
  function enter(chat) {
    const service = planning.has(chat) && !entered.has(chat) && serviceOf(chat)
    if (!service || chat.session.deriveMessages().length > 0) return
    entered.add(chat)
    service.set(chat, true)
  }

  ctx.on('agent-preset/selected', () => ctx.agents.list().forEach(enter))
  joinGate(ctx, 'planMode', {
    async judge({ agent, name: tool, arguments: input, signal }, { isInsert }) {
      const chat = agent && mainAgentOf(ctx, agent)
      if (!agent || !chat || isInsert || !planning.has(chat) || !serviceOf(chat)?.get(chat).active) return undefined
      const location = locationOf(ctx, chat.session.header.cwd)
      const params = { location, folder: ctx.get('workingDirectory')?.get(agent.session), tool, input }
      const { refusal } = await sidecar.call('settings/judgePlanning', params, { signal, repeatable: true })
      return refusal ? { kind: 'refuse', reason: refusal } : undefined
    },
  })

  return {
    /** @type {(chat: Agent, isWanted: boolean) => void} */
    follow(chat, isWanted) {
      if (isWanted) planning.add(chat)
      else planning.delete(chat)
      enter(chat)
    },
    /** @param {Agent} chat */
    isMissing: (chat) => planning.has(chat) && !serviceOf(chat),
  }
}
