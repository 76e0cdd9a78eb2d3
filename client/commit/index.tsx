import { addBelowLastAnswer, addStartCommand } from '../confined'
import { addToSlot, type ClientContext } from '../core'
import { DeclineInReview } from './actions'
import { COMMAND, ROW, SESSION_PREFIX } from './api'
import './commit.css'
import { messages } from './messages'
import { PlanCard } from './PlanCard'
import { Settings, type SettingsProps } from './Settings'
import { offerAction, offerDiffViewer } from './sidebar'
import { StartButton } from './start'
import { toolView } from './toolView'

export const inject = ['slots', 'configForms', 'sessions', 'uiWorkspace', 'remote', 'remote.settings']

export function apply(ctx: ClientContext): void {
  function register() {
    const disposers = [
      addToSlot(ctx, { name: 'conversation.input.left', id: ROW, order: 60 }, (props: { sessionId?: string }) => (
        <StartButton ctx={ctx} sessionId={props.sessionId} />
      )),
      addBelowLastAnswer(ctx, { id: ROW, sessionPrefix: SESSION_PREFIX }, PlanCard),
      addToSlot(ctx, { name: 'conversation.plan-review.actions', id: ROW, order: -10 }, DeclineInReview),
      addToSlot(ctx, { name: 'tool.call.toolview', key: 'commit_agent_publish_plan' }, toolView('publish')),
      addToSlot(ctx, { name: 'tool.call.toolview', key: 'commit_agent_request_approval' }, toolView('review')),
      addToSlot(ctx, { name: 'tool.call.toolview', key: 'commit_agent_execute_plan' }, toolView('execute')),
      addStartCommand(ctx, { command: COMMAND, sessionPrefix: SESSION_PREFIX, messages }),
      addToSlot(ctx, { name: 'plugins.row.config', key: `dsh-prompt-file-injector#${ROW}` }, (props: SettingsProps) => (
        <Settings ctx={ctx} {...props} />
      )),
    ]
    return () => disposers.forEach((dispose) => dispose())
  }

  ctx.effect(() => ctx.configForms.whileServed([ROW], register))
  ctx.inject(['betterSidebar'], (scoped) => {
    scoped.effect(() => offerDiffViewer(scoped))
    scoped.effect(() => ctx.configForms.whileServed([ROW], () => offerAction(scoped)))
  })
}
