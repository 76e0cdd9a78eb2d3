// A notice appears in a chat under some command's name. Skills and agents have no command, and borrow `/commands`.
import { failureNotice } from '../errors.js'
import { inLanguage } from '../language.js'
import { printOnce } from '../notices.js'

/** @import { Agent, CommandResult, Context } from '../host.js' */
/** @import { Notices } from '../notices.js' */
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
 */
export function tell(agent, notice) {
  if (lent) lent.show(agent, notice)
  else if (notice.text) printOnce(notice.text)
}

/**
 * @param {Agent | undefined} agent
 * @param {Text} consequence what the user goes without
 * @param {unknown} error
 */
export function tellFailure(agent, consequence, error) {
  if (agent && lent) lent.fail(agent, consequence, error)
  else printOnce(inLanguage(failureNotice(consequence, error)))
}
