import { Store, useStore } from './store'

/** The root of each chat's project, once the chat has been open. It may lie above the chat's workspace. */
const roots = new Store<Record<string, string | undefined>>({})

export function noteProjectRoot(sessionId: string, root: string): void {
  roots.set({ ...roots.getSnapshot(), [sessionId]: root })
}

export function useProjectRoot(sessionId: string): string | undefined {
  return useStore(roots)[sessionId]
}
