// Slash commands from Markdown files. See docs/commands.md.
import { messageOf } from '../../errors.js'
import { userMessage } from '../../messages.js'
import { Notices } from '../../notices.js'
import { useSidecar } from '../../sidecar/index.js'
import { Menus } from './menus.js'
import { servePage } from './page.js'

/** @import { CommandResult, Context } from '../../host.js' */

export const inject = ['commands', 'agents']

/** @type {(error: unknown) => CommandResult} */
const failed = (error) => ({ kind: 'error', text: messageOf(error) })

/** @param {Context} ctx */
export async function apply(ctx) {
  const sidecar = useSidecar(ctx)

  /** @type {Menus} */
  const menus = new Menus(ctx, sidecar, async ({ name, scope }, { agent, rawInput, attachments, signal }) => {
    try {
      const params = { place: menus.placeOf(agent), scope, name, input: rawInput }
      const { text, note } = await sidecar.call('commands/expand', params, { signal, repeatable: true })
      signal.throwIfAborted()
      if (!menus.of(agent)) throw new Error(`/${name} was not sent: file commands were switched off.`)
      const message = userMessage(text, { kind: 'user' })
      agent.followup({ ...message, content: [...message.content, ...attachments] })
      return { kind: 'success', text: note ?? undefined }
    } catch (error) {
      return failed(error)
    }
  })

  const notices = new Notices(ctx, {
    name: 'commands',
    description: 'List your command files, and what keeps any out of the menu',
    async handler({ agent, signal }) {
      await menus.reload()
      const report = sidecar.call('commands/report', { place: menus.placeOf(agent) }, { signal, repeatable: true })
      return report.then(({ text }) => ({ kind: 'success', text }), failed)
    },
  })

  ctx.on('agent/created', ({ agent }) => menus.add([agent]))
  ctx.on('agent/disposed', ({ agent }) => void menus.remove([agent]))
  ctx.on('agent-preset/selected', () => void menus.update())
  ctx.on('commands/change', () => void menus.update())
  // A failure is told only if it outlasts a turn: a slow start of the sidecar is not worth a message.
  ctx.on('agent/status', async ({ agent, status }) => {
    if (status !== 'idle' || !menus.of(agent)?.failure) return
    await menus.reload()
    const failure = menus.of(agent)?.failure
    if (failure) notices.fail(agent, 'Command files are not in the / menu.', failure)
  })
  ctx.effect(() => () => menus.remove(menus.all.map(({ agent }) => agent)))
  servePage(ctx, sidecar, menus)
  await menus.add(ctx.agents.list())
}
