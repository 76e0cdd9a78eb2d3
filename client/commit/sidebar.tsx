// The third-party plugin dsh-better-sidebar, where it is installed. Only some of its builds have these two features.
import type { ReactNode } from 'react'
import { Store, useAction, useText, type ClientContext, type Dispose } from '../core'
import { Button, Note } from '../ui'
import { messages } from './messages'
import { startSession } from './start'

interface GitTarget {
  scope: { sessionId: string; cwd?: string }
  repoRoot?: string
  worktree?: string
}

interface ProposedDiff {
  id: string
  title: string
  patch: string
  worktree: string
  truncated: boolean
}

declare module '../core/dsh' {
  interface ClientContext {
    betterSidebar: {
      features?: readonly string[]
      registerGitCommitAction?(action: { id: string; component(target: GitTarget): ReactNode }): Dispose
      openTab(seed: { type: 'diff'; id: string; title: string; diff: ProposedDiff & { kind: 'proposed' } }): void
    }
  }
}

export const diffViewer = new Store<((diff: ProposedDiff) => void) | undefined>(undefined)

export function offerDiffViewer({ betterSidebar }: ClientContext): Dispose {
  if (betterSidebar.features?.includes('planDiff')) {
    diffViewer.set((diff) =>
      betterSidebar.openTab({ type: 'diff', id: diff.id, title: diff.title, diff: { kind: 'proposed', ...diff } }),
    )
  }
  return () => diffViewer.set(undefined)
}

export function offerAction(ctx: ClientContext): Dispose {
  function Action({ scope, repoRoot, worktree }: GitTarget) {
    const t = useText(messages)
    const action = useAction()
    const start = () => action.run(() => startSession(ctx, { sessionId: scope.sessionId, cwd: worktree ?? repoRoot }))
    return (
      <>
        <Button role="menuitem" size="sm" variant="ghost" icon="commit" disabled={action.busy} onClick={start}>
          {t.start}
        </Button>
        {action.error && <Note tone="danger">{action.error.message}</Note>}
      </>
    )
  }
  const id = 'dsh-prompt-file-injector:plan-commits'
  return ctx.betterSidebar.registerGitCommitAction?.({ id, component: Action }) ?? (() => {})
}
