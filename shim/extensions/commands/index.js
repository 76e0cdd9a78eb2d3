// Slash commands from files. See docs/commands.md.
import { WordedError, failedCommand } from '../../errors.js'
import { onLanguageChange } from '../../language.js'
import { Notices } from '../../notices.js'
import { onChoicesChanged } from '../../project/changes.js'
import { useSidecar } from '../../sidecar/index.js'
import { COMMANDS, LOST } from '../../wording.js'
import { lendNotices } from '../failures.js'
import { Menus } from './menus.js'
import { servePage } from './page.js'
import { expandTypedCommands } from './prompts.js'
import { expand, sendExpanded } from './send.js'

/** @import { Context } from '../../host.js' */

/** Not `commands`: the profile `sdk-minimal` has none, and its prompts are expanded all the same. */
export const inject = ['agents']

/** @param {Context} ctx */
export async function apply(ctx) {
  const sidecar = useSidecar(ctx)

  /** @type {Menus} */
  const menus = new Menus(ctx, sidecar, async (item, { agent, rawInput, attachments, signal }) => {
    try {
      const request = { agent, place: menus.placeOf(agent), item, input: rawInput, signal }
      const prompt = await expand(ctx, sidecar, request)
      if (!menus.of(agent)) throw new WordedError(LOST.commandsOff(item.name))
      sendExpanded(agent, { line: `/${item.name}${rawInput}`, prompt, attachments })
      return { kind: 'success', text: prompt.note ?? undefined }
    } catch (error) {
      return failedCommand(error)
    }
  })

  const notices = new Notices(ctx, {
    name: 'commands',
    description: COMMANDS.commands,
    async handler({ agent, signal }) {
      await menus.reload()
      const report = sidecar.call('commands/report', { place: menus.placeOf(agent) }, { signal, repeatable: true })
      return report.then(({ text }) => ({ kind: 'success', text }), failedCommand)
    },
  })
  lendNotices(ctx, notices)

  ctx.on('agent/created', ({ agent }) => menus.add([agent]))
  ctx.on('agent/disposed', ({ agent }) => void menus.remove([agent]))
  ctx.on('agent-preset/selected', () => void menus.update())
  ctx.on('commands/change', () => void menus.update())
  onChoicesChanged(ctx, () => menus.reload())
  onLanguageChange(ctx, () => menus.reload())
  // A failure is told only if it outlasts a turn: a slow start of the sidecar is not worth a message.
  ctx.on('agent/status', async ({ agent, status }) => {
    if (status !== 'idle' || !menus.of(agent)?.failure) return
    await menus.reload()
    const failure = menus.of(agent)?.failure
    if (failure) notices.fail(agent, LOST.commandMenu, failure)
  })
  ctx.effect(() => () => menus.remove(menus.all.map(({ agent }) => agent)))
  expandTypedCommands(ctx, sidecar, menus, notices)
  servePage(ctx, sidecar, menus)
  await menus.add(ctx.agents.list())
}
