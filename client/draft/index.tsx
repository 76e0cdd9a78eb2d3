// `/rule draft` in a conversation: the row of the command, and the cards in the session that it starts.
import { SESSION_PREFIX } from '../../shim/draft/names.js'
import { addBelowLastAnswer, addStartCommand } from '../confined'
import type { ClientContext } from '../core'
import { Cards } from './Cards'
import './draft.css'
import { messages } from './messages'

export const inject = ['slots', 'sessions', 'uiWorkspace']

export function apply(ctx: ClientContext): void {
  addStartCommand(ctx, { command: 'rule', sessionPrefix: SESSION_PREFIX, messages })
  addBelowLastAnswer(ctx, { id: 'rule-draft', sessionPrefix: SESSION_PREFIX }, Cards)
}
