// Keeps dsh from sending a step without its list of skills.
import { wrapMethod } from '../../wrap-method.js'

/** @import { Context } from '../../host.js' */
/** @import { Lookup } from './host.js' */

/** A provider that reports a change at every listing must not hold up the turn. */
const MAX_LISTINGS = 10

/**
 * Any change, also in another chat's project, makes dsh start a listing again. After the second it gives up, and the
 * model gets no skills in that step. Our watchers report many changes, so such a listing is repeated.
 * @param {Context} ctx
 */
export function repeatOvertakenListings(ctx) {
  let changes = 0
  ctx.on('skills/change', () => void changes++)
  wrapMethod(ctx, ctx.skills, 'snapshot', (original) => {
    /**
     * @this {unknown}
     * @param {Lookup} lookup
     */
    return async function snapshot(lookup) {
      for (let count = 1; ; count++) {
        const before = changes
        const listing = await original.call(this, lookup)
        if (listing.complete || changes === before || count === MAX_LISTINGS) return listing
      }
    }
  })
}
