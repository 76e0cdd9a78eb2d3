import type {
  FailedCheck,
  GateBeforeParams,
  GateBeforeResult,
  GateHooks,
  GuardReport,
  HookPlanResult,
  HookRunParams,
  Passage,
  Ruling,
} from '../../schemas/protocol.js'
import type { Agent, Message, PostToolDecision, ToolExecution, ToolResult } from '../host.js'

/** What is known of one call on its way through the gate. */
export interface CallState {
  /** For the model, beside the result. */
  contexts: Message[]
  /** It is a command's shell insert, and no call of the model's. */
  isInsert?: boolean
  /** The hook that changed its arguments. */
  rewrittenBy?: string
  passage?: Passage
  /** Files that may not be read were taken out of its result. */
  isFiltered?: boolean
  /** Set once the tool has run. */
  durationMs?: number
  /** Why the turn is to end after the call. */
  halt?: string | null
}

/** Gives the plan for the hooks after a call, if the request that finds the call's changes has brought one. */
export type Planner = (params?: HookRunParams) => Promise<HookPlanResult | undefined> | undefined

export interface RulesPolicy {
  /** Undefined when the row has no say in the call. */
  before(execution: ToolExecution, state: CallState, params: GateBeforeParams): Promise<GateBeforeResult | undefined>
  /** Tells the user that `before` failed, and gives a failed check if a guard might have refused the call. */
  fail(execution: ToolExecution, error: unknown): Promise<FailedCheck[]>
  tell(agent: Agent | undefined, report: GuardReport): void
  /** The call has not run, and never will. */
  release(execution: ToolExecution, state: CallState): void
  around(execution: ToolExecution, state: CallState, run: () => Promise<ToolResult>): Promise<ToolResult>
  /** Gives the plan for `hooks`, unless it made no request. */
  after(
    execution: ToolExecution,
    state: CallState,
    result: ToolResult,
    hooks: HookRunParams | undefined,
  ): Promise<HookPlanResult | undefined>
  finish(execution: ToolExecution, state: CallState, result: ToolResult): void
}

export interface HooksPolicy {
  /** Undefined when no hook runs before a call. */
  partBefore(agent: Agent | undefined, state: CallState): Promise<GateHooks | undefined>
  /** Runs the hooks that the answer plans. Without an answer, it asks the gate itself. */
  before(
    execution: ToolExecution,
    state: CallState,
    params: GateBeforeParams,
    answer: GateBeforeResult | undefined,
  ): Promise<Ruling>
  fail(agent: Agent | undefined, error: unknown): FailedCheck[]
  after(
    execution: ToolExecution,
    state: CallState,
    result: ToolResult,
    decision: PostToolDecision,
    getPlan: Planner,
  ): Promise<PostToolDecision>
  finish(execution: ToolExecution, state: CallState, result: ToolResult): void
}

/** What plan mode, or the agent, skills and commands that are at work, take away from the tools. */
export interface LimitsPolicy {
  /** Undefined unless the call is refused. */
  judge(execution: ToolExecution, state: CallState): Promise<Ruling | undefined>
}

export interface Policies {
  planMode?: LimitsPolicy
  limits?: LimitsPolicy
  rules?: RulesPolicy
  hooks?: HooksPolicy
}

declare module '../host.js' {
  interface ToolExecution {
    /** Present for a call that the program of a `run_code` call made. */
    parent?: unknown
  }

  interface ToolDefinition {
    /** True for the tools that change nothing, and so may run side by side. */
    isConcurrencySafe?(input: Record<string, unknown>): boolean
  }

  interface Services {
    jobs: { list(agentId: string): { status: string }[] }
  }
}
