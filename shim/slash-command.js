// dsh takes a command's description as a plain string, so a command is registered again when the language changes.
import { inLanguage, onLanguageChange } from './language.js'

/** @import { Command, Context, Disposer } from './host.js' */
/** @import { Text } from './language.js' */

/** @typedef {Pick<Command, 'name' | 'handler'> & { description: Text, hint?: Text }} SlashCommand */

/**
 * @param {Context} ctx with the service `commands`
 * @param {SlashCommand} command
 * @returns {Disposer}
 */
export function registerCommand(ctx, { name, description, hint, handler }) {
  const register = () => {
    const input = hint && { input: { hint: inLanguage(hint) } }
    return ctx.commands.register({ name, description: inLanguage(description), ...input, handler })
  }
  let unregister = register()
  const stopFollowing = onLanguageChange(ctx, () => {
    void unregister()
    unregister = register()
  })
  return () => {
    void stopFollowing()
    return unregister()
  }
}
