import type { Context } from '../host.js'

/** What a feature's index.js exports. */
export interface Feature {
  /** It starts once these services are there. */
  inject?: readonly string[]
  apply(ctx: Context): void | Promise<void>
}

declare module '../host.js' {
  interface Context {
    plugin(plugin: object, config?: object): Fiber & PromiseLike<unknown>
  }
}
