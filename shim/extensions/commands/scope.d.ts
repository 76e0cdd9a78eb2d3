declare module '@deepseek-ai/dsh-scope' {
  /** For an agent, its preset's scope. */
  export function scopeParentOf(key: object): object | undefined
}
