import { Store } from '../core'

/** Counts what may have made a choice on this page: a `/project` command, or a click in the Rules tab. */
export const choicesMade = new Store(0)

export const announceChoice = () => choicesMade.set(choicesMade.getSnapshot() + 1)
