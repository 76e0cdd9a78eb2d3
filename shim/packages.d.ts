// The packages that dsh provides at run time. It publishes no types for them.

declare module '@deepseek-ai/dsh-scope' {
  export function createScope<Context>(ctx: Context, key: object): { ctx: Context; dispose(): Promise<void> }
  export function scopeOf(ctx: object): object | undefined
  /** What an event is sent to, so that only the listeners of that scope and its ancestors hear it. */
  export function scopeTarget(service: object, key: object | undefined): object
  /** The key, then its ancestors. */
  export function scopeChainOf(key: object | undefined): object[]
  /** For an agent, its preset's scope. */
  export function scopeParentOf(key: object): object | undefined
}

declare module '@deepseek-ai/dsh-session' {
  export function appendPluginRecord(session: object, type: string, data: object): number
}

declare module '@deepseek-ai/dsh-home-paths' {
  export function dshHomePath(name: string): string
}

declare module '@deepseek-ai/dsh-llm' {
  /** Puts a model's answer together from the chunks of its stream. */
  export class BlockAssembler {
    push(chunk: unknown): void
    blocks(): { type: string; text?: string }[]
    finish: { failure?: { message: string } }
  }
}

declare module '@deepseek-ai/dsh-mcp-client' {
  export const name: string
}

declare module '@modelcontextprotocol/client' {
  export class Client {
    transport?: { _serverParams?: { env?: Record<string, string> } }
    request(this: Client, message: { method: string }, ...options: object[]): Promise<unknown>
  }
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

declare module '@deepseek-ai/dsh-app-boot' {
  export type Patch = { id?: string; config?: Record<string, unknown> }
  export function loadProfileDirectory(program: string, folder: string, installAnchor: string): { patches: Patch[] }
  /** Every layer's patches, in the order in which they apply. `loaded` stands in for the profile's own files. */
  export function readProfilePatches(program: string, profile: object, loaded?: { patches: Patch[] }): Patch[]
  /** Applies them to the running dsh, and rejects if one of the rows in `required` does not run afterwards. */
  export function reconcileProfilePatches(
    root: object,
    patches: Patch[],
    program: string,
    required: string[],
  ): Promise<unknown>
}

declare module '@deepseek-ai/dsh-atomic-write' {
  export function withFileLock<T>(file: string, work: () => Promise<T>, options: { waitMs: number }): Promise<T>
  export function writeFileAtomic(file: string, text: string, options: { mode: number }): Promise<void>
}

declare module 'yaml' {
  export interface Node {
    anchor?: string
    tag?: string
    comment?: string | null
    commentBefore?: string | null
    /** Offsets in the text; absent on a node that was made, not parsed. */
    range?: number[]
  }
  export interface Collection extends Node {
    flow?: boolean
    /** A list's nodes, or a map's pairs. */
    items: (Node & { key?: unknown })[]
    has(key: unknown): boolean
    get(key: unknown): unknown
    get(key: unknown, asNode: true): Node | undefined
    set(key: unknown, value: Node): void
    delete(key: unknown): boolean
  }
  export interface Document {
    contents: Node | null
    errors: { message: string; pos: number[] }[]
    createNode(value: unknown): Collection
    getIn(path: unknown[], asNode: true): Node | undefined
    toJS(): any
    toString(options: { lineWidth: number }): string
  }
  export class LineCounter {
    linePos(offset: number): { line: number }
  }
  export function parseDocument(text: string, options: object): Document
  export function isMap(node: unknown): node is Collection
  export function isSeq(node: unknown): node is Collection
  export function isScalar(node: unknown): node is Node & { value: unknown }
  export function visit(node: Node, visitor: { Node(key: unknown, node: Node): void }): void
}
