import type { Methods } from '../../schemas/protocol'

type Name = Exclude<Extract<keyof Methods, `rules/${string}`>, 'rules/recipes'>

/** The browser names a workspace, and the shim makes the `place` of it. */
type InWorkspace<M extends Name> = {
  params: Omit<Methods[M]['params'], 'place'> & { workspaceId: string | undefined }
  result: Methods[M]['result']
}

declare module '../core/route' {
  interface ShimMethods {
    'rules/list': InWorkspace<'rules/list'>
    'rules/open': InWorkspace<'rules/open'>
    'rules/preview': InWorkspace<'rules/preview'>
    'rules/save': InWorkspace<'rules/save'>
    'rules/delete': InWorkspace<'rules/delete'>
    'rules/recipes': { params: { workspaceId: string | undefined }; result: Methods['rules/recipes']['result'] }
    'rules/addRecipe': InWorkspace<'rules/addRecipe'>
    'rules/try': InWorkspace<'rules/try'>
    'rules/backtest': InWorkspace<'rules/backtest'>
  }
}

export const WHILE_TYPING = { keepPrevious: true, delayMs: 250 }

export const ACTION_TONES = { block: 'danger', ask: 'warning', warn: 'info' } as const
