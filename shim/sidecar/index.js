// The one sidecar that all rows share.
import { followLanguageSetting } from '../language.js'
import { Connection } from './connection.js'

/** @import { Context } from '../host.js' */

const connection = new Connection()

/**
 * The process starts at the first call, and ends when the last row that asked for it unloads.
 * @param {Context} ctx
 * @returns {Connection}
 */
export function useSidecar(ctx) {
  ctx.effect(() => connection.hold())
  followLanguageSetting(ctx)
  return connection
}
