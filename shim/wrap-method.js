/** @import { Context } from './host.js' */

/**
 * Replaces a method of one of dsh's services until the feature unloads. That is not plugin API.
 * @template {object} Service
 * @template {keyof Service} Name
 * @param {Context} ctx
 * @param {Service} service
 * @param {Name} name
 * @param {(original: Service[Name]) => Service[Name]} wrap its result stays in use if another plugin wraps it in turn
 */
export function wrapMethod(ctx, service, name, wrap) {
  /** @type {Service} */
  const target = Object(service)[Symbol.for('cordis.original')] ?? service
  const own = Object.getOwnPropertyDescriptor(target, name)
  const wrapper = wrap(target[name])
  ctx.effect(() => {
    target[name] = wrapper
    return () => {
      if (target[name] !== wrapper) return
      if (own) Object.defineProperty(target, name, own)
      else delete target[name]
    }
  })
}
