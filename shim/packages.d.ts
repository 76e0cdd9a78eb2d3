// The packages that dsh provides at run time. It publishes no types for them.

declare module '@deepseek-ai/dsh-scope' {
  export function scopeOf(ctx: object): object | undefined
  /** The key, then its ancestors. */
  export function scopeChainOf(key: object | undefined): object[]
  /** For an agent, its preset's scope. */
  export function scopeParentOf(key: object): object | undefined
}

declare module '@deepseek-ai/dsh-home-paths' {
  export function dshHomePath(name: string): string
}

declare module '@deepseek-ai/dsh-mcp-client' {
  export const name: string
}

declare module '@deepseek-ai/dsh-subprocess' {
  export function scrubbedParentEnv(): Record<string, string>
}

declare module '@deepseek-ai/dsh-skill-filesystem' {
  export interface Summary {
    name: string
    description: string
    invocation: { modelInvocable: boolean; userInvocable: boolean }
    source: string
    provider: string
    path?: string
  }
  export interface Located {
    locator: { path: string }
  }
  export class FileSystemSkillProvider {
    constructor(
      ctx: { get(name: 'fs'): unknown; logger: { warn(text: string): void } },
      control: { invalidate(): void; signal: AbortSignal },
      config: object,
    )
    name: string
    roots(cwd: string | undefined): Promise<{ path: string; source: string; projectRoot?: string }[]>
    list(options: { cwd?: string }): Promise<(Summary & Located)[]>
    get(candidate: Located, options: object): Promise<(Summary & { content: string }) | undefined>
    dispose(): Promise<void>
  }
}

declare module '@deepseek-ai/dsh-agent-instructions' {
  interface Found {
    absolutePath: string
    displayPath: string
  }
  export function discoverBaselineInstructionFiles(options: object): Promise<Found[]>
  export function loadBaselineInstructions(
    options: object,
    fileSystem: unknown,
  ): Promise<
    { text: string; omitted: Found[]; truncated: { displayPath: string; includedBytes: number }[] } | undefined
  >
}
