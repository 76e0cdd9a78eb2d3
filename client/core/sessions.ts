import type { ClientContext } from './dsh'

declare module './dsh' {
  interface ClientContext {
    sessions: { refresh(): Promise<unknown> }
    uiWorkspace: { openSession(sessionId: string): void }
  }
}

/** For a session that the host made, which the page may not have heard of yet. Needs `sessions` and `uiWorkspace`. */
export async function openSession(ctx: ClientContext, sessionId: string): Promise<void> {
  await ctx.sessions.refresh()
  ctx.uiWorkspace.openSession(sessionId)
}
