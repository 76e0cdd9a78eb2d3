import type { ClientContext, Workspace } from './dsh'
import { Store, useStore } from './store'

const workspaces = new Store<Workspace[]>([])

export function useWorkspaces(): Workspace[] {
  return useStore(workspaces)
}

export const inject = ['workspaces']

export function apply(ctx: ClientContext): void {
  const { list } = ctx.workspaces
  ctx.effect(() => workspaces.follow(list, () => list.getSnapshot().items))
}
