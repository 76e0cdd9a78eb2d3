// A session's environment, for other rows that start programs of their own.
import { SHELL } from '../shell-prelude.js'

/** @import { EnvShell, EnvShellParams } from '../../schemas/protocol.js' */
/** @import { Context } from '../host.js' */
/** @import { Backend } from './backend.js' */

/** Set while the row runs. @type {Backend | undefined} */
let running

/**
 * @param {Context} ctx
 * @param {Backend} backend
 */
export function shareWithOtherRows(ctx, backend) {
  ctx.effect(() => {
    running = backend
    return () => {
      if (running === backend) running = undefined
    }
  })
}

/**
 * Empty while the row is off. Outside the sandbox, use only `variables` unless the user has approved more: the agent
 * can write into a workspace's environment.
 * @param {string} sessionId
 * @param {{ signal?: AbortSignal }} [options]
 * @returns {Promise<Omit<EnvShell, 'prelude' | 'command'>>}
 */
export async function sessionEnvironment(sessionId, { signal } = {}) {
  if (!running) return { variables: {} }
  return running.call('envs/shell', sessionId, { dialect: SHELL }, { signal, repeatable: true })
}

/**
 * Gives a session that is about to start the environment of the chat that starts it.
 * @param {string} sessionId
 * @param {{ id: string, workspace: string }} to
 */
export async function handOnEnvironment(sessionId, to) {
  await running?.call('envs/handOn', sessionId, { to }, { repeatable: true })
}

/**
 * What the sidecar needs to look up the same environment within another request. Never rejects: the row tells of its
 * own failures at the next shell call.
 * @param {string} sessionId
 * @returns {Promise<EnvShellParams | undefined>} undefined while the row is off
 */
export async function environmentScope(sessionId) {
  const scope = await running?.scopeOf(sessionId).catch(() => undefined)
  return scope && { ...scope, dialect: SHELL }
}
