import type { CommandFolder, Methods } from '../../schemas/protocol'

/** The browser names a workspace, and the shim finds its folder. */
type InWorkspace<Name extends keyof Methods> = {
  params: Omit<Methods[Name]['params'], 'place'> & { workspaceId?: string }
  result: Methods[Name]['result']
}

declare module '../core/route' {
  interface ShimMethods {
    'commands/list': {
      params: { workspaceId?: string }
      result: { folders: CommandFolder[]; others: { name: string; description: string }[] }
    }
    'commands/open': InWorkspace<'commands/open'>
    'commands/save': InWorkspace<'commands/save'>
    'commands/delete': InWorkspace<'commands/delete'>
    'commands/switch': InWorkspace<'commands/switch'>
  }
}
