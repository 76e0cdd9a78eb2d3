// dsh provides this module at run time.
declare module '@deepseek-ai/dsh-scope' {
  export function scopeOf(ctx: object): object | undefined
  export function scopeChainOf(scope: object | undefined): object[]
}
