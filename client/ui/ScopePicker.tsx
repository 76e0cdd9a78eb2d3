import type { Workspace } from '../core/dsh'
import { useText } from '../core/language'
import { Store, useStore } from '../core/store'
import { openChatId, useChatWorkspace, useWorkspaces } from '../core/workspaces'
import { Select, type Option } from './Choice'
import { messages } from './messages'

const GLOBAL = ''
/** A choice lasts until the user opens a chat. */
const chosenId = new Store<string | undefined>(undefined)
openChatId.subscribe(() => chosenId.set(undefined))

/** The workspace of every tab: the open chat's, or the one chosen in the `ScopePicker`. `undefined` is global. */
export function useScope(): Workspace | undefined {
  const id = useStore(chosenId)
  const ofChat = useChatWorkspace()
  const chosen = useWorkspaces().find(({ workspaceId }) => workspaceId === id)
  return id === undefined ? ofChat : chosen
}

export function chooseScope(workspaceId: string): void {
  chosenId.set(workspaceId)
}

/** Workspaces that share a title are told apart by their paths. */
export function workspaceOptions(workspaces: Workspace[]): Option<string>[] {
  return workspaces.map(({ workspaceId, title, path }) => {
    const isAmbiguous = workspaces.some((other) => other.title === title && other.workspaceId !== workspaceId)
    return { value: workspaceId, label: isAmbiguous ? `${title} (${path})` : title, description: path }
  })
}

export function ScopePicker() {
  const t = useText(messages)
  const options = [{ value: GLOBAL, label: t.global }, ...workspaceOptions(useWorkspaces())]
  return <Select label={t.scope} value={useScope()?.workspaceId ?? GLOBAL} options={options} onChange={chooseScope} />
}
