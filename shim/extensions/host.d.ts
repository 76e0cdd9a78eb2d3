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

/** The handlers of a table of methods, which the browser half shares. */
export type Handlers<Table extends Record<keyof Table, { params: unknown; result: unknown }>> = {
  [Method in keyof Table]: (params: Table[Method]['params'], signal: AbortSignal) => Promise<Table[Method]['result']>
}
