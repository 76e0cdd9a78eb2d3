// A notice appears in a chat under some command's name. What has no command at hand borrows `/commands`, and names its topic.
import { failureNotice } from '../errors.js'
import { inLanguage } from '../language.js'
import { printOnce } from '../notices.js'

/** @import { Agent, CommandResult, Context } from '../host.js' */
/** @import { Notices, Topic } from '../notices.js' */
/** @import { Text } from '../language.js' */

/** @type {Notices | undefined} */
let lent

/**
 * @param {Context} ctx
 * @param {Notices} notices
 */
export function lendNotices(ctx, notices) {
  ctx.effect(() => {
    lent = notices
    return () => void (lent === notices && (lent = undefined))
  })
}

/**
 * @param {Agent} agent
 * @param {CommandResult} notice
 * @param {Topic} topic
 */
export function tell(agent, notice, topic) {
  if (lent) lent.show(agent, notice, topic)
  else if (notice.text) printOnce(notice.text)
}

/**
 * @param {Agent | undefined} agent
 * @param {Text} consequence what the user goes without
 * @param {unknown} error
 * @param {Topic} topic
 */
export function tellFailure(agent, consequence, error, topic) {
  if (agent && lent) lent.fail(agent, consequence, error, topic)
  else printOnce(inLanguage(failureNotice(consequence, error)))
}
