// The row `prompt-file-injector`.
import fs from 'node:fs'
import { exposeRules } from '../gate/page.js'
import { guardCalls } from '../gate/rules.js'
import { Notices } from '../notices.js'
import { choicesFile } from '../project/changes.js'
import { useSidecar } from '../sidecar/index.js'
import { Candidates } from './candidates.js'
import { ROW_ID } from './journal.js'
import { listen } from './listeners.js'
import { exposePage, injectedCommand } from './page.js'
import { Sessions } from './sessions.js'
import { exposeSettings } from './settings/index.js'

/** @import { Context } from '../host.js' */
/** @import { RowConfig } from '../settings.js' */

export { Config } from './config.js'
export const name = ROW_ID
export const inject = ['systemPrompt', 'sessionProjections']

/**
 * @param {Context} ctx
 * @param {RowConfig} config
 */
export function apply(ctx, config) {
  const sidecar = useSidecar(ctx)
  const candidates = new Candidates(ctx, sidecar)
  const hasChoices = () => fs.existsSync(choicesFile())
  const sessions = new Sessions(ctx, config, sidecar, (agent) => candidates.namesFor(agent), hasChoices)
  const notices = new Notices(ctx, injectedCommand(sessions, sidecar))
  const followNames = () => candidates.follow(sessions.config())
  listen(ctx, { sessions, sidecar, notices }, followNames, guardCalls(ctx, { sessions, sidecar }))
  exposeRules(ctx, { sessions, sidecar, notices })
  exposePage(ctx, sessions, sidecar)
  exposeSettings(ctx, notices)

  // A failure is tried again, and told, at the next step.
  const followQuietly = () => followNames().catch(() => {})
  ctx.on('loader/volatile-update', () => void followQuietly())
  void followQuietly()
}
