import type { ClientContext, Workspace } from './dsh'
import { Store, useStore } from './store'

const workspaces = new Store<Workspace[]>([])
/** The chat that is open, or was when the user went to another page. For a subagent, its parent. */
export const openChatId = new Store<string | undefined>(undefined)

export function useWorkspaces(): Workspace[] {
  return useStore(workspaces)
}

export function useChatWorkspace(): Workspace | undefined {
  const chatId = useStore(openChatId) ?? ''
  return useWorkspaces().find(({ sessionIds }) => sessionIds.includes(chatId))
}

export const inject = ['workspaces']

export function apply(ctx: ClientContext): void {
  const { list } = ctx.workspaces
  ctx.effect(() => workspaces.follow(list, () => list.getSnapshot().items))
  ctx.inject(['uiWorkspace'], (scoped) => {
    const selection = scoped.get('uiWorkspace')?.selection
    if (!selection) return
    const read = () => selection.getSnapshot().subagentAddress?.parentSessionId ?? selection.getSnapshot().sessionId
    scoped.effect(() => openChatId.follow(selection, read))
  })
}
