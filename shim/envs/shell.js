// Gives shell calls the DSH_ENV_* variables and the chosen PATH.
import { addPrelude, preludeVariables } from '../shell-prelude.js'
import { LOST } from '../wording.js'

/** @import { Context } from '../host.js' */
/** @import { Notices } from '../notices.js' */
/** @import { Contested } from '../rivals.js' */
/** @import { Backend } from './backend.js' */

/** dsh requires the descriptions, and shows them to no model. */
export const VARIABLES = {
  DSH_ENV_PYTHON: { description: "The session's Python." },
  DSH_ENV_RSCRIPT: { description: "The session's Rscript." },
  DSH_ENV_CLI_PREFIX: { description: "The prefix of the session's command-line tools." },
}

/**
 * @param {Context} ctx
 * @param {Backend} backend
 * @param {Notices} notices
 * @param {Contested} contested
 */
export function applyToShell(ctx, backend, notices, contested) {
  contested(ctx.shellEnv.register({ name: 'session-env', variables: VARIABLES, resolve: preludeVariables }))
  addPrelude(ctx, {
    name: 'session-env',
    order: 1,
    async prepare(agent, { dialect, persistentCommand, signal }) {
      try {
        return await backend.call('envs/shell', agent.id, { dialect, persistentCommand }, { signal, repeatable: true })
      } catch (error) {
        if (!signal?.aborted) notices.fail(agent, LOST.shellEnvironments, error)
        return {}
      }
    },
  })
}
