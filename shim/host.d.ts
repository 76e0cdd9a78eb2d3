// The part of dsh's API that every row uses. dsh publishes no types for the versions we support.
// A row adds what only it uses to `Context`, `Services` and `Events`, in a host.d.ts of its own.

export type Disposer = () => void | Promise<void>

export interface AttachmentRef {
  name?: string
  mediaType?: string
  bytes: number
}

export interface ContentBlock {
  type: string
  text?: string
  /** Of an image or a file. */
  attachment?: AttachmentRef
}

export interface Message {
  id: string
  role: 'system' | 'user' | 'assistant' | 'tool'
  content: ContentBlock[]
  /** `rpcId` names the request with which a page sent a prompt. */
  source: { kind: string; rpcId?: string }
}

export interface SessionHeader {
  id: string
  cwd?: string
  parentSession?: string
  origin?: 'subagent'
}

export interface Session {
  id: string
  header: SessionHeader
  /** The number of the log's next event. */
  seq: number
  surface: { nodes: readonly number[]; replaceGeneration: number }
  deriveMessages(): Message[]
}

export interface SessionEvent {
  type: string
  seq: number
  /** Its shape depends on `type`. */
  data: Record<string, unknown>
  surfaceOp?: 'append' | { op: 'replace'; startSeq: number; endSeq: number }
}

export interface Agent {
  id: string
  ctx: Context
  session: Session
  status: 'idle' | 'running'
  options: { provider?: string; model?: string; reasoningEffort?: string }
  whenIdle(): Promise<void>
  followup(message: Message): void
  inject(message: Message): void
  steer(message: Message): void
}

export interface PreStep {
  agent: Agent
  messages: Message[]
  turn: number
  step: number
  signal: AbortSignal
}

export type PreStepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' }

export interface ToolExecution {
  name: string
  callId: string
  arguments: Record<string, unknown>
  agent?: Agent
  signal: AbortSignal
}

export interface ToolResult {
  error?: { message?: string; info?: { name: string; code: string } }
  isError: boolean
  content: ContentBlock[]
  value?: unknown
  /** For the tool's card. It is logged. */
  meta?: unknown
}

export type ToolDecision =
  | { kind: 'allow' }
  | {
      kind: 'deny' | 'ask'
      reason: string
      displayReason?: ApprovalRequest['displayReason']
      info?: { name: string; code: string }
    }

export interface TurnStopping {
  agent: Agent
  turn: number
  signal: AbortSignal
}

export interface ApprovalRequest {
  agent: Agent
  toolName: string
  callId?: string
  reason?: string
  /** What the web app shows in place of `reason`, by language. */
  displayReason?: { en: string; zh: string }
  signal?: AbortSignal
}

export type ApprovalOutcome = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable'

export interface Question {
  id: string
  header: string
  question: string
  detail?: string
  options: { label: string }[]
  intent?: { kind: 'plan-review'; approve: string }
}

export interface PromptPart {
  name: string
  text: string
  interpolate?: boolean
}

export interface Assembly {
  sections: PromptPart[]
  contexts: PromptPart[]
  tools: { name: string }[]
  variables: Record<string, string | undefined>
}

export interface AssemblyRequest {
  agent?: Agent
  scope?: object
  signal?: AbortSignal
}

export interface PromptProvider {
  name: string
  order: number
  interpolate: false
  text: string | ((request: AssemblyRequest) => string)
}

export interface CommandInvocation {
  agent: Agent
  rawInput: string
  attachments: ContentBlock[]
  signal: AbortSignal
}

export interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

export interface Command {
  name: string
  description: string
  input?: { hint: string; attachments?: boolean }
  handler(invocation: CommandInvocation): CommandResult | Promise<CommandResult>
}

export interface Workspace {
  id: string
  path: string
  title: string
  sessionIds: string[]
}

/** A row of the profile. */
export interface LoaderEntry {
  id: string
  options: { id: string; name: string; config?: Record<string, unknown> }
  disabled: boolean
  fiber?: Fiber
}

export interface Fiber {
  /** Null once it is disposed. */
  uid: number | null
  parent: Context
  state: number
  entry?: LoaderEntry
  /** Settles once it has started or stopped, and rejects if its start failed. */
  await(): Promise<unknown>
  ctx: Context
  config: Record<string, unknown>
  runtime?: Runtime
  restart(): Promise<void>
  dispose(): Promise<void>
}

export interface Runtime {
  name?: string
  fibers: Iterable<Fiber>
  Config(raw: unknown): Record<string, unknown>
}

export interface Events {
  /** Returning a value skips later listeners, and a throw fails the session's creation. */
  'agent/created'(event: { agent: Agent; source: 'startup' | 'resume' }): void | Promise<void>
  'agent/pre-step'(step: PreStep, next: () => Promise<PreStepDecision>): Promise<PreStepDecision>
  /** The model has finished. A message that is steered in now makes the turn go on. */
  'agent/turn-stopping'(stop: TurnStopping): Promise<void>
  /** A plugin has been created or is about to be disposed. */
  'internal/plugin'(fiber: Fiber): void
  'loader/volatile-update'(paths: string[][]): void
  'session/event'(session: Session, event: SessionEvent): void
  'system-prompt/assemble'(draft: Assembly, request: AssemblyRequest, next: () => Promise<Assembly>): Promise<Assembly>
  'tools/pre-execute'(execution: ToolExecution, next: () => Promise<ToolDecision>): Promise<ToolDecision>
  'tools/result'(execution: ToolExecution, result: ToolResult): void
}

export interface AgentRegistry {
  get(id: string): Agent | undefined
  list(): Agent[]
}

export interface SessionController {
  resolveAgent(id: string): Promise<{ agent?: Agent }>
  list(request: object): Promise<{ items: { sessionId: string; blank: boolean }[] }>
}

export interface AgentPresets {
  composedPreset(ctx: Context): string | undefined
  /** Holds the default preset's scope until it is disposed. */
  acquireScope(): Promise<{ key: object; [Symbol.asyncDispose](): Promise<void> }>
}

export interface Commands {
  register(command: Command): Disposer
  list(agent: Agent | undefined): readonly Omit<Command, 'handler'>[]
  execute(
    agent: Agent,
    line: string,
    attachments: [],
    signal: AbortSignal,
  ): Promise<{ result: CommandResult } | undefined>
}

export interface ToolDefinition {
  name: string
  description: string
  parameters: { properties?: Record<string, unknown> }
  output: { schema: object; render(args: unknown, value: unknown): ContentBlock[] }
  execute(args: Record<string, unknown>, execution: ToolExecution): unknown
}

export interface Tools {
  register(tool: ToolDefinition): Disposer
  get(name: string, agent?: Agent): ToolDefinition | undefined
  /** Private to dsh. A marked result is not built again from its `value`. */
  markCanonical(execution: ToolExecution, result: ToolResult): ToolResult
}

export interface Services {
  agentDefaultModel: { currentSelection(): { provider: string; model: string } | undefined }
  agentPresets: AgentPresets
  agents: AgentRegistry
  approval: {
    effectivePolicy(session: Session): 'ask' | 'never'
    request(request: ApprovalRequest): Promise<ApprovalOutcome>
  }
  attachments: {
    readImage(ref: AttachmentRef): Promise<{ data: Uint8Array }>
    readFileStream(ref: AttachmentRef): AsyncIterable<Uint8Array>
  }
  commands: Commands
  connection: {
    fetch: {
      register(route: {
        path: string
        methods: string[]
        requestBody: 'buffered'
        fetch(request: Request): Promise<Response>
      }): Disposer
    }
  }
  loader: { entries(): Iterable<LoaderEntry> }
  sessionController: SessionController
  sessionPersistence: {
    stat(id: string, options: { signal: AbortSignal }): Promise<{ header: SessionHeader } | undefined>
    list(): Promise<{ header: SessionHeader }[]>
    open(
      id: string,
      access: 'read',
    ): Promise<{ read(): Promise<{ events: { type: string }[] }>; close(): Promise<void> }>
    locate?(header: SessionHeader): { path: string } | undefined
  }
  systemPrompt: {
    section(provider: PromptProvider): Disposer
    getSectionOrder(name: string): number
    context(provider: PromptProvider): Disposer
    assemble(request: AssemblyRequest): Promise<Assembly>
  }
  tools: Tools
  userQuestions: {
    ask(request: {
      agent: Agent
      signal: AbortSignal
      questions: Question[]
    }): Promise<{ answers: { id: string; selected: string[]; custom?: string }[] }>
  }
  workingDirectory: { get(session: Session): string | undefined }
  workspaceRegistry: { list(): Workspace[] }
}

/** Read a service as a property only when the row names it in `inject`; else ask `get`. */
export interface Context extends Services {
  fiber: Fiber
  registry: { values(): Iterable<Runtime> }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  on<Name extends keyof Events>(
    name: Name,
    listener: Events[Name],
    options?: { prepend?: boolean; global?: boolean },
  ): Disposer
  effect(setUp: () => Disposer): Disposer
  inject(names: (keyof Services)[], apply: (ctx: Context) => void): Fiber & PromiseLike<unknown>
}
