import type { ClientContext } from './dsh'

/** What a feature's module exports. */
export interface Feature {
  /** The dsh services that `apply` uses. While one is absent, the feature is too. */
  inject: readonly string[]
  apply(ctx: ClientContext): void
}

export function logFailure(what: string, error: unknown): void {
  console.error(`prompt-file-injector: ${what} failed`, error)
}

export async function startFeature(ctx: ClientContext, name: string, load: () => Promise<Feature>): Promise<void> {
  try {
    const feature = await load()
    ctx.inject(feature.inject, (scoped) => {
      try {
        feature.apply(scoped)
      } catch (error) {
        logFailure(`starting ${name}`, error)
      }
    })
  } catch (error) {
    logFailure(`loading ${name}`, error)
  }
}
