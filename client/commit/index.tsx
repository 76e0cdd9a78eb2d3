import { addToSlot, openSession, type ClientContext } from '../core'
import { logFailure } from '../core/feature'
import type { CommandRowProps } from '../ui'
import { DeclineInReview } from './actions'
import { COMMAND, ROW } from './api'
import './commit.css'
import { LatestPlan, StartRow, startedSession, toolView } from './conversation'
import { Settings, type SettingsProps } from './Settings'
import { offerAction, offerDiffViewer } from './sidebar'
import { StartButton } from './start'

export const inject = ['slots', 'configForms', 'sessions', 'uiWorkspace', 'remote', 'remote.settings']

export function apply(ctx: ClientContext): void {
  const open = (sessionId: string) =>
    void openSession(ctx, sessionId).catch((error: unknown) => logFailure('opening a commit session', error))

  function register() {
    const disposers = [
      addToSlot(ctx, { name: 'conversation.input.left', id: ROW, order: 60 }, (props: { sessionId?: string }) => (
        <StartButton ctx={ctx} sessionId={props.sessionId} />
      )),
      addToSlot(ctx, { name: 'conversation.chat.turnTail', id: ROW }, LatestPlan),
      addToSlot(ctx, { name: 'conversation.plan-review.actions', id: ROW, order: -10 }, DeclineInReview),
      addToSlot(ctx, { name: 'tool.call.toolview', key: 'commit_agent_publish_plan' }, toolView('publish')),
      addToSlot(ctx, { name: 'tool.call.toolview', key: 'commit_agent_request_approval' }, toolView('review')),
      addToSlot(ctx, { name: 'tool.call.toolview', key: 'commit_agent_execute_plan' }, toolView('execute')),
      addToSlot(ctx, { name: 'conversation.chat.commandview', key: COMMAND }, (row: CommandRowProps) => (
        <StartRow {...row} open={open} />
      )),
      addToSlot(ctx, { name: 'plugins.row.config', key: `dsh-prompt-file-injector#${ROW}` }, (props: SettingsProps) => (
        <Settings ctx={ctx} {...props} />
      )),
      // Fires only in the tab where the command was typed.
      ctx.on('command/executed', (_from, name, result) => {
        const started = name === COMMAND && startedSession(result)
        if (started) open(started)
      }),
    ]
    return () => disposers.forEach((dispose) => dispose())
  }

  ctx.effect(() => ctx.configForms.whileServed([ROW], register))
  ctx.inject(['betterSidebar'], (scoped) => {
    scoped.effect(() => offerDiffViewer(scoped))
    scoped.effect(() => ctx.configForms.whileServed([ROW], () => offerAction(scoped)))
  })
}
