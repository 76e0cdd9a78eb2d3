// The row `session-env`: a session's Python, R and command-line environment.
import { failedCommand } from '../errors.js'
import { Notices, printOnce } from '../notices.js'
import { unlessEnabled } from '../rivals.js'
import { expose } from '../route.js'
import { COMMANDS } from '../wording.js'
import { Backend } from './backend.js'
import { stateSelection } from './context.js'
import { shareWithOtherRows } from './session.js'
import { VARIABLES, applyToShell } from './shell.js'
import { offerTool } from './tool.js'

/** @import { Context } from '../host.js' */
/** @import { Contested } from '../rivals.js' */
/** @import { RowConfig } from '../settings.js' */

export const name = 'session-env'
export { Config } from './config.js'

/** The plugin that this row replaces. */
const ORIGINAL = '@beihaizb/dsh-envsel'

/** What the picker may call, and the params that it may choose besides `sessionId`. */
const ROUTES = /** @type {const} */ ([
  ['envs/list', 'refresh'],
  ['envs/get'],
  ['envs/set', 'slot', 'address'],
  ['envs/clear'],
  ['envs/default', 'save'],
  ['envs/pin', 'path'],
  ['envs/unpin', 'path'],
])

/**
 * @param {Context} ctx
 * @param {RowConfig} config
 */
export function apply(ctx, config) {
  /** dsh tells only the row's own context of changed settings. @type {(() => Promise<void>) | undefined} */
  let onSettings
  ctx.on('loader/volatile-update', () => void onSettings?.())
  return unlessEnabled(ctx, name, ORIGINAL, {
    inject: ['systemPrompt', 'tools', 'shellEnv', 'commands'],
    async apply(scoped, contested) {
      const taken = takenName(scoped)
      if (taken) return printOnce(`${name} stands down: ${taken}. Switch that plugin off, then this row off and on.`)
      onSettings = start(scoped, new Backend(scoped, config), contested)
      if (scoped.get('agents')?.list().length) await onSettings()
    },
  })
}

/**
 * Which of our names another plugin has, such as a copy of dsh-envsel that was installed under another name.
 * @param {Context} ctx
 * @returns {string | undefined}
 */
function takenName(ctx) {
  const owned = ctx.shellEnv.list().find(({ key }) => key in VARIABLES)
  if (owned) return `"${owned.contributor}" already provides ${owned.key}`
  return ctx.commands.list(undefined).some((command) => command.name === 'env') ? 'another plugin owns /env' : undefined
}

/**
 * @param {Context} ctx
 * @param {Backend} backend
 * @param {Contested} contested
 * @returns {() => Promise<void>} applies changed settings
 */
function start(ctx, backend, contested) {
  const notices = new Notices(ctx, {
    name: 'env',
    description: COMMANDS.env,
    hint: COMMANDS.envHint,
    handler: ({ agent, rawInput, signal }) =>
      backend
        .call('envs/command', agent.id, { input: rawInput }, { signal, timeoutMs: backend.listingTimeoutMs })
        .then(({ text }) => ({ kind: 'success', text }), failedCommand),
  })
  contested(() => notices.withdraw?.())
  stateSelection(ctx, backend, notices, contested)
  applyToShell(ctx, backend, notices, contested)
  shareWithOtherRows(ctx, backend)
  for (const [method, ...fields] of ROUTES) {
    expose(ctx, {
      [method]: (/** @type {Record<string, unknown>} */ params, signal, language) => {
        const chosen = Object.fromEntries(fields.map((field) => [field, params[field]]))
        return backend.call(method, String(params.sessionId), chosen, {
          signal,
          language,
          timeoutMs: backend.listingTimeoutMs,
        })
      },
    })
  }
  return offerTool(ctx, backend, contested)
}
