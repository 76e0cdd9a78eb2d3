// Generated from the Rust types by `npm run generate`.

export type InjectMode = 'system' | 'everyRound' | 'agents' | 'whenNeeded'
export type Audience = 'all' | 'main' | 'subagents'
export type Reminder = 'off' | 'turn' | 'step'
export type DeliveryAction = ('sent' | 'withdrawn') | 'kept' | 'rescoped'
/**
 * What made a file due.
 */
export type Trigger =
  | {
      kind: 'always'
    }
  | {
      kind: 'path'
      value: string
    }
  | {
      kind: 'keyword'
      value: string
    }
  | {
      kind: 'mention'
      value: string
    }
  | {
      kind: 'command'
      value: string
    }
  | {
      kind: 'guard'
    }
export type InjectWatchLevel = 'paths' | 'texts' | 'holds'
/**
 * A position is the number of an event in dsh's session log.
 */
export type InjectEvent =
  | {
      type: 'turn'
      turn: number
    }
  | {
      type: 'folder'
      cwd: string
    }
  | {
      type: 'prompt'
      text: string
    }
  | {
      type: 'call'
      call: ObservedCall
    }
  | {
      type: 'filesChanged'
      paths: string[]
      /**
       * Someone other than this session's agent may have changed them.
       */
      isUncertain?: boolean
    }
  | {
      type: 'ruleBroken'
      rule: string
    }
  | {
      type: 'systemBlock'
      text: string
    }
  | {
      type: 'message'
      position: number
      files?: Delivery[]
      notes?: InjectNotes
      /**
       * It is ours, so a step of this turn has been answered, and the every-turn files are not due again.
       */
      servesTurn?: boolean
    }
  | {
      type: 'instructions'
      position: number
      changes: InstructionChange[]
    }
  | {
      type: 'removed'
      positions: number[]
      /**
       * The last message that a compaction reached. Only a replay under another config reads it.
       */
      compactedThrough?: number | null
    }
export type InjectAsk =
  | {
      system: {}
    }
  | {
      step: {
        turn: number
        /**
         * The user's messages that enter with this step.
         */
        prompts?: string[]
        /**
         * The instruction files that dsh adds to this step.
         */
        instructions?: InstructionChange[]
        /**
         * The digests of the texts that the caller has, which the answer need not repeat.
         */
        knownTexts?: string[]
        /**
         * The number of the log's next event.
         */
        position?: number | null
      }
    }
  | {
      watch: {}
    }
export type InjectFrame = 'everyRound' | 'whenNeeded' | 'reminder'
export type InjectStatus = 'injected' | 'waiting' | 'skipped'
export type InjectReason =
  | {
      code: 'disabled'
    }
  | {
      code: 'other-workspace'
      workspaceId: string
    }
  | {
      code: 'audience'
      audience: Audience
    }
  | {
      code: 'unknown-fact'
      fact: SessionFact
    }
  | {
      code: 'filtered'
      fact: SessionFact
      actual: string
      wanted: string[]
    }
  | {
      code: 'prompt-owned'
      appended: boolean
    }
  | {
      code: 'no-folder'
    }
  | {
      code: 'missing'
    }
  | {
      code: 'no-match'
    }
  | {
      code: 'empty-folder'
    }
  | {
      code: 'unreadable'
      cause: string
    }
  | {
      code: 'not-regular'
    }
  | {
      code: 'empty'
    }
  | {
      code: 'too-large'
      bytes: number
      cap: number
    }
  | {
      code: 'over-total'
      left: number
      cap: number
    }
  | {
      code: 'undecodable'
    }
  | {
      code: 'outside'
      target: string
      project: string
    }
  | {
      code: 'secret'
      target: string
    }
  | {
      code: 'too-many-files'
      limit: number
    }
  | {
      code: 'too-many-names'
      limit: number
    }
  | {
      code: 'too-deep'
      limit: number
    }
  | {
      code: 'bad-glob'
      glob: string
      problem: string
    }
  | {
      code: 'bad-header'
      line: number
      problem: string
    }
  | {
      code: 'not-a-rule'
      ending: string
    }
  | {
      code: 'other-kind'
      kind: string
    }
  | {
      code: 'readme'
    }
  | {
      code: 'bad-pattern'
      pattern: string
      problem: string
    }
  | {
      code: 'bad-settings'
      problem: string
    }
  | {
      code: 'no-section'
      heading: string
      headings: string[]
    }
  | {
      code: 'ambiguous-section'
      heading: string
      headings: string[]
    }
  | {
      code: 'excluded'
      glob: string
    }
  | {
      code: 'excluded-for-claude'
      glob: string
    }
  | {
      code: 'read-denied'
      by: string
    }
  | {
      code: 'ignored'
      files: number
      isComplete: boolean
    }
  | {
      code: 'duplicate'
      of: string
    }
  | {
      code: 'listed-by-entry'
    }
  | {
      code: 'guard-only'
    }
  | {
      code: 'in-system-block'
    }
  | {
      code: 'loaded-by-dsh'
      path: string
    }
  | {
      code: 'other-checkout'
      path: string
    }
  | {
      code: 'block-fixed'
    }
  | {
      code: 'not-bare-name'
    }
  | {
      code: 'no-instructions'
    }
  | {
      code: 'no-such-instruction'
    }
  | {
      code: 'waiting'
      gates: Awaited[]
    }
  | {
      code: 'indexed'
      name: string
    }
  | {
      code: 'guard-unbroken'
    }
/**
 * What a filter asks about the session.
 */
export type SessionFact = 'workspace' | 'model' | 'preset' | 'folder' | 'branch'
/**
 * The tool whose format a file is written in.
 */
export type SetupTool =
  | (
      | 'dsh'
      | 'claude'
      | 'cursor'
      | 'copilot'
      | 'cline'
      | 'continue'
      | 'windsurf'
      | 'kiro'
      | 'gemini'
      | 'devin'
      | 'trae'
      | 'qoder'
      | 'codeBuddy'
      | 'qwen'
      | 'roo'
      | 'augment'
      | 'codex'
      | 'openCode'
    )
  | 'agents'
export type RuleActivation = ('always' | 'manual') | 'scoped' | 'described' | 'whenBroken'
export type GuardNoticeKind =
  ('refused' | 'verified' | 'warned') | 'continued' | 'mended' | 'allowed' | 'rejected' | 'left' | 'problem'
export type GuardVerdict = 'go' | 'ask' | 'hold' | 'refuse'
export type HookEvent =
  | 'SessionStart'
  | 'UserPromptSubmit'
  | 'PreToolUse'
  | 'PermissionRequest'
  | 'PostToolUse'
  | 'PostToolUseFailure'
  | 'Notification'
  | 'SubagentStart'
  | 'SubagentStop'
  | 'Stop'
  | 'PreCompact'
  | 'PostCompact'
  | 'SessionEnd'
/**
 * How a hook's output is read.
 */
export type HookAnswerForm = ('gemini' | 'http') | 'command' | 'patch' | 'judgement' | 'finalJudgement'
/**
 * What the shim does in place of starting a process. The text that comes back is the outcome's stdout.
 */
export type HookRequest =
  | {
      kind: 'model'
      system: string
      prompt: string
      /**
       * The text of `hooks/conversation` goes before the prompt.
       */
      needsConversation: boolean
    }
  | {
      kind: 'subagent'
      prompt: string
    }
  | {
      kind: 'http'
      url: string
      headers: {
        [k: string]: string
      }
    }
  | {
      kind: 'tool'
      name: string
      input: unknown
    }
export type HookNoticeKind = ('message' | 'refusal') | 'problem'
export type Ruling =
  | {
      kind: 'go'
    }
  | {
      kind: 'refuse'
      reason: string
      /**
       * dsh logs it as the call's `error`. A stored format.
       */
      info?: LoggedError | null
    }
  | {
      kind: 'rewrite'
      arguments: unknown
      hookId: string
      reasons: CallReasons
    }
  | {
      kind: 'ask'
      /**
       * For the model too, if the user says no.
       */
      text: string
      /**
       * Of `text`, for the user.
       */
      translation?: string
      /**
       * A yes also agrees to do without these checks, for as long as they fail in this way.
       */
      failedChecks: string[]
      isForUserAlone: boolean
      ifRejected: GuardNotice[]
    }
/**
 * An event with its data.
 */
export type HookOccasion =
  | {
      event: 'SessionStart'
      /**
       * `startup`, `resume` or `compact`.
       */
      source: string
    }
  | {
      event: 'UserPromptSubmit'
      prompt: string
    }
  | {
      event: 'PreToolUse'
      call: HookToolCall
      /**
       * The id of the hook whose `updatedInput` this call now has. The other hooks check it again.
       */
      rewrittenBy?: string | null
    }
  | {
      event: 'PermissionRequest'
      call: HookToolCall
    }
  | {
      event: 'PostToolUse'
      call: HookToolCall
      /**
       * The result as the model reads it.
       */
      response: string
      /**
       * The result as dsh's tool returned it.
       */
      value?: {
        [k: string]: unknown
      }
      durationMs?: number | null
    }
  | {
      event: 'PostToolUseFailure'
      call: HookToolCall
      error: string
      durationMs?: number | null
    }
  | {
      event: 'Notification'
      waitingFor: HookWait
    }
  | {
      event: 'SubagentStart'
    }
  | {
      event: 'SubagentStop'
      continuations: number
      lastMessage: string
    }
  | {
      event: 'Stop'
      /**
       * How often hooks and guards have made this turn go on.
       */
      continuations: number
      lastMessage: string
    }
  | {
      event: 'PreCompact'
      isManual: boolean
    }
  | {
      event: 'PostCompact'
      isManual: boolean
      summary: string
    }
  | {
      event: 'SessionEnd'
    }
export type HookWait =
  | {
      kind: 'approval'
      tool: string
    }
  | {
      kind: 'answer'
      question: string
    }
  | {
      kind: 'prompt'
    }
export type UserAnswer = ('yes' | 'no') | 'none'
export type CommitLanguageSetting = 'en' | 'zh' | 'follow-ui'
export type CommitAnswer =
  | {
      kind: 'answered'
      selected: string[]
      custom?: string | null
    }
  | {
      kind: 'dismissed'
    }
  | {
      kind: 'withdrawn'
    }
  | {
      kind: 'unavailable'
      cause?: string | null
    }
export type CommitFileKind = 'added' | 'deleted' | 'modified' | 'renamed'
export type CommitState =
  | 'proposed'
  | 'approved'
  | 'declined'
  | 'rejected'
  | 'superseded'
  | 'stale'
  | 'running'
  | 'completed'
  | 'failed'
  | 'cancelled'
  | 'interrupted'
export type CommitNextStep = 'review' | 'continue'
export type CommitResumeResult =
  | {
      review: CommitReview
    }
  | {
      prompt: string
    }
export type DraftChatEntry =
  | {
      prompt: string
    }
  | {
      call: LoggedCall
    }
export type DraftState = 'open' | 'approved' | 'declined'
export type DraftDecision =
  | {
      kind: 'approve'
    }
  | {
      kind: 'decline'
    }
  | {
      kind: 'revise'
      text: string
    }
/**
 * The only kinds that dsh-envsel can read back.
 */
export type EnvKind = 'conda' | 'r' | 'wsl' | 'custom'
export type EnvManager =
  'venv' | 'uv' | 'poetry' | 'pipenv' | 'hatch' | 'pixi' | 'conda' | 'pyenv' | 'mise' | 'r' | 'wsl' | 'custom'
export type EnvSource = 'session' | 'ancestor' | 'workspace' | 'none'
export type ShellDialect = 'bash' | 'pwsh'
/**
 * Whose an item is.
 */
export type SetupScope = 'project' | 'personal' | 'plugin'
export type CommandStatus = 'active' | 'off' | 'overridden' | 'conflict' | 'invalid' | 'unused' | 'untrusted'
export type CommandMatchResult =
  | {
      kind: 'file'
      item: CommandMenuItem
      input: string
    }
  | {
      kind: 'report'
      line: string
    }
  | {
      kind: 'refused'
      reason: string
    }
  | {
      kind: 'text'
      note?: string | null
    }
export type HookEnding =
  | {
      kind: 'exited'
      code: number
    }
  | {
      kind: 'killed'
      /**
       * The signal, where it is known.
       */
      signal?: string | null
    }
  | {
      kind: 'timedOut'
    }
  | {
      kind: 'cancelled'
    }
  | {
      kind: 'failed'
      cause: string
      /**
       * Of `cause`, for the user.
       */
      translation?: string
    }
export type HookObjection =
  | {
      kind: 'deny'
      /**
       * For the model; of a prompt, for the user.
       */
      reason: string
    }
  | {
      kind: 'ask'
      reason: string
      /**
       * Of `reason`, for the user.
       */
      translation?: string
    }
export type HookRunStatus =
  ('passed' | 'blocked' | 'asked' | 'stopped' | 'failed' | 'timedOut' | 'cancelled') | 'notMatched'
/**
 * What becomes of a call when a PreToolUse hook cannot check it.
 */
export type HookOnFailure = 'ask' | 'allow'
export type SetupStatus = 'active' | 'unused' | 'untrusted' | 'excluded' | 'unsupported' | 'broken'
/**
 * What an event's matcher is compared with.
 */
export type HookSubject =
  | ('nothing' | 'tool' | 'agentType')
  | {
      oneOf: string[]
    }
export type McpTransport = 'stdio' | 'http'
/**
 * The config of dsh's MCP client, with everything expanded. It holds secret values.
 */
export type McpEndpoint =
  | {
      transport: 'stdio'
      command: string
      args?: string[]
      env?: {
        [k: string]: string
      }
      cwd?: string
    }
  | {
      transport: 'streamable-http'
      url: string
      headers?: {
        [k: string]: string
      }
    }
export type McpStage = ('connecting' | 'connected') | 'calling'
/**
 * How a local server's process ended. It holds no secrets.
 */
export type McpEnding =
  | {
      kind: 'notFound'
      command: string
    }
  | {
      kind: 'notStarted'
      command: string
      cause: string
    }
  | {
      kind: 'exited'
      code?: number | null
      status: string
      output: string[]
    }
  | {
      kind: 'stopped'
      output: string[]
    }
export type McpState = 'connecting' | 'connected' | 'failed'
export type SkillKind = 'folder' | 'file' | 'link'
export type SkillCaller = ('model' | 'user') | 'agent'
export type InstructionStatus =
  | ('loaded' | 'truncated' | 'overBudget' | 'tooLarge' | 'notUtf8' | 'unreadable' | 'brokenLink' | 'absent')
  | 'excluded'
  | 'duplicate'
export type SetupKind =
  'rule' | 'instructions' | 'command' | 'skill' | 'agent' | 'hooks' | 'mcp' | 'permissions' | 'settings'
export type SetupTrust =
  | {
      state: 'notNeeded'
    }
  | {
      state: 'given'
    }
  | {
      state: 'neverGiven'
    }
  | {
      state: 'lost'
      digest: string
    }
export type SetupChoice =
  | {
      action: 'use'
    }
  | {
      action: 'trust'
      seen?: string[] | null
      /**
       * In place of `seen`: the items to trust, as the user typed them.
       */
      only?: string[]
    }
  | {
      action: 'forget'
    }
  | {
      action: 'decline'
    }
  | {
      action: 'usePersonal'
    }
  | {
      action: 'forgetPersonal'
    }
  | {
      action: 'addPlugin'
      folder: string
      seen?: string[] | null
    }
  | {
      action: 'removePlugin'
      folder: string
    }
  | {
      action: 'switch'
      id: string
      on: boolean
    }
  | {
      action: 'switchAll'
      ids: string[]
      on: boolean
    }
  | {
      action: 'loadFolder'
      folder: string
      on: boolean
    }
  | {
      action: 'leaveSandbox'
      digest: string
    }
export type RuleKind = 'rule' | 'instructions' | 'permissions'
/**
 * A row has the first of its files' statuses.
 */
export type RuleStatus = 'broken' | 'active' | 'off' | 'unused' | 'skipped'
/**
 * From the mildest to the strictest.
 */
export type GuardAction = 'warn' | 'ask' | 'block'
export type RuleFieldSyntax = ('sentence' | 'choice' | 'patterns' | 'texts' | 'script') | 'names'
export type TriedCall =
  | {
      kind: 'command'
      text: string
    }
  | {
      kind: 'write'
      path: string
      text: string
    }
  | {
      kind: 'read'
      path: string
    }
export type TrialVerdict = 'allow' | 'warn' | 'ask' | 'refuse'
/**
 * Why a request was refused, by the sidecar or by the shim's route. Codes are public: add, but never rename.
 */
export type ErrorCode =
  | 'ambiguous'
  | 'bad-arguments'
  | 'bad-request'
  | 'blocked'
  | 'broken-link'
  | 'busy'
  | 'cancelled'
  | 'closed'
  | 'commit-failed'
  | 'config'
  | 'conflict'
  | 'corrupt-state'
  | 'cwd'
  | 'entry-not-found'
  | 'exists'
  | 'git'
  | 'incompatible'
  | 'internal'
  | 'invalid'
  | 'invalid-name'
  | 'invalid-path'
  | 'invalid-plan'
  | 'invalid-server'
  | 'invalid-skill'
  | 'io'
  | 'malformed'
  | 'missing'
  | 'name-needed'
  | 'name-taken'
  | 'no-commit'
  | 'no-destination'
  | 'no-folder'
  | 'no-git'
  | 'no-interpreter'
  | 'no-plan'
  | 'no-project'
  | 'no-servers'
  | 'no-workspace'
  | 'not-a-recording'
  | 'not-a-repository'
  | 'not-approved'
  | 'not-found'
  | 'not-newest'
  | 'not-regular'
  | 'not-switched'
  | 'nothing-chosen'
  | 'outside-project'
  | 'params'
  | 'profile'
  | 'protected'
  | 'read-only'
  | 'replay'
  | 'request'
  | 'scripted'
  | 'session-not-found'
  | 'sidecar-unavailable'
  | 'stale'
  | 'too-large'
  | 'too-many'
  | 'too-slow'
  | 'undecodable'
  | 'unknown-method'
  | 'unknown-slot'
  | 'unknown-tool'
  | 'unreadable'
  | 'unreadable-plan'
  | 'unusable-folder'
  | 'usage'
  | 'workspace-not-found'

export interface Protocol {
  methods: Methods
  failure: Failure
}
export interface Methods {
  /**
   * Takes a session's state and new events; gives the new state and what to do.
   */
  'inject/advance': {
    params: InjectAdvanceParams
    result: InjectAdvanceResult
  }
  /**
   * The messages to add to a step.
   */
  'inject/step': {
    params: Situation
    result: InjectStepResult
  }
  /**
   * Every file's status and reason, and the texts.
   */
  'inject/explain': {
    params: Situation
    result: InjectReport
  }
  /**
   * What the model has, and what the next message will bring.
   */
  'inject/conversation': {
    params: InjectConversationParams
    result: ConversationReport
  }
  /**
   * The text of /injected.
   */
  'inject/describe': {
    params: InjectDescribeParams
    result: InjectDescribeResult
  }
  /**
   * The paths that a typed one could become.
   */
  'inject/complete': {
    params: InjectCompleteParams
    result: InjectCompleteResult
  }
  /**
   * The names that agents mode adds to dsh's list.
   */
  'inject/candidates': {
    params: InjectCandidatesParams
    result: InjectCandidatesResult
  }
  /**
   * Whether a tool call may run, or what must run first.
   */
  'gate/before': {
    params: GateBeforeParams
    result: GateBeforeResult
  }
  /**
   * Notes how the files are before a call changes them.
   */
  'gate/start': {
    params: GateStartParams
    result: GateAfterResult
  }
  /**
   * What a call changed, and the hooks to run after it.
   */
  'gate/after': {
    params: GateAfterParams
    result: GateAfterResult
  }
  /**
   * Applies the user's answer to a question about a change.
   */
  'gate/answer': {
    params: GateAnswerParams
    result: GateAfterResult
  }
  /**
   * Whether a turn may end, and what to verify first.
   */
  'gate/stop': {
    params: GateStopParams
    result: GateStopResult
  }
  /**
   * The sidecar's version. The shim calls it first.
   */
  'sidecar/hello': {
    params: Empty
    result: HelloResult
  }
  /**
   * The last line of /injected.
   */
  'sidecar/describe': {
    params: SidecarDescribeParams
    result: SidecarDescribeResult
  }
  /**
   * Answers at once.
   */
  'sidecar/ping': {
    params: Empty
    result: Empty
  }
  /**
   * Checks that a commit session can start, and words it.
   */
  'commit/prepare': {
    params: CommitPrepareParams
    result: CommitPrepareResult
  }
  /**
   * A commit session's tools and instructions.
   */
  'commit/describe': {
    params: CommitSession
    result: ConfinedSession
  }
  /**
   * Runs one of the five tools.
   */
  'commit/tool': {
    params: CommitToolParams
    result: CommitToolResult
  }
  /**
   * Records the user's answer to a review.
   */
  'commit/answer': {
    params: CommitAnswerParams
    result: CommitToolResult
  }
  /**
   * A work tree's pending changes, without their content.
   */
  'commit/status': {
    params: CommitStatusParams
    result: CommitStatus
  }
  /**
   * A revision of a session's plan, and its outcome.
   */
  'commit/plan': {
    params: CommitPlanParams
    result: CommitPlanResult
  }
  /**
   * The patches of one planned commit.
   */
  'commit/diff': {
    params: CommitDiffParams
    result: CommitDiffResult
  }
  /**
   * Closes a revision without committing.
   */
  'commit/decline': {
    params: CommitRevisionParams
    result: CommitRevisionResult
  }
  /**
   * Adds a revision with one message changed.
   */
  'commit/reword': {
    params: CommitRewordParams
    result: CommitRevisionResult
  }
  /**
   * A review of the commits that are not made yet.
   */
  'commit/resume': {
    params: CommitResumeParams
    result: CommitResumeResult
  }
  /**
   * Makes the commits of an approved revision.
   */
  'commit/run': {
    params: CommitRevisionParams
    result: CommitRevisionResult
  }
  /**
   * Checks that a drafting session can start, and words it.
   */
  'draft/prepare': {
    params: DraftPrepareParams
    result: DraftPrepareResult
  }
  /**
   * A drafting session's tools and instructions.
   */
  'draft/describe': {
    params: DraftDescribeParams
    result: ConfinedSession
  }
  /**
   * Proves a rule that the model proposes, and keeps it for the user.
   */
  'draft/propose': {
    params: DraftProposeParams
    result: DraftProposeResult
  }
  /**
   * The cards of a drafting session.
   */
  'draft/list': {
    params: DraftSession
    result: DraftListResult
  }
  /**
   * Applies the user's decision about a card. Only an approval writes a rule.
   */
  'draft/decide': {
    params: DraftDecideParams
    result: DraftListResult
  }
  /**
   * The environments that a session can choose.
   */
  'envs/list': {
    params: EnvListParams
    result: EnvListing
  }
  /**
   * A session's selection, and where it comes from.
   */
  'envs/get': {
    params: EnvScope
    result: EnvStatus
  }
  /**
   * Fills or empties one slot.
   */
  'envs/set': {
    params: EnvSetParams
    result: EnvStatus
  }
  /**
   * Forgets a session's own choice.
   */
  'envs/clear': {
    params: EnvScope
    result: EnvStatus
  }
  /**
   * Gives a new session the selection of this one.
   */
  'envs/handOn': {
    params: EnvHandOnParams
    result: EnvStatus
  }
  /**
   * Saves or removes the workspace's default.
   */
  'envs/default': {
    params: EnvDefaultParams
    result: EnvDefaultResult
  }
  /**
   * Adds a path to the list.
   */
  'envs/pin': {
    params: EnvPinParams
    result: EnvListing
  }
  /**
   * Removes a pin, by its path or address.
   */
  'envs/unpin': {
    params: EnvPinParams
    result: EnvListing
  }
  /**
   * Runs /env.
   */
  'envs/command': {
    params: EnvCommandParams
    result: EnvCommandResult
  }
  /**
   * The declaration of the session_env tool.
   */
  'envs/declaration': {
    params: Empty
    result: EnvToolDeclaration
  }
  /**
   * Runs a call of session_env.
   */
  'envs/tool': {
    params: EnvToolParams
    result: unknown
  }
  /**
   * The runtime-context block of a step.
   */
  'envs/context': {
    params: EnvScope
    result: EnvContext
  }
  /**
   * What makes one shell call use the selection.
   */
  'envs/shell': {
    params: EnvShellParams
    result: EnvShell
  }
  /**
   * Every command file with its status, and the menu.
   */
  'commands/list': {
    params: CommandListParams
    result: CommandCatalog
  }
  /**
   * The text of /commands.
   */
  'commands/report': {
    params: CommandListParams
    result: CommandReportResult
  }
  /**
   * What a prompt that starts with / means where there is no menu.
   */
  'commands/match': {
    params: CommandMatchParams
    result: CommandMatchResult
  }
  /**
   * The prompt that a command gives, or the next shell insert to run.
   */
  'commands/expand': {
    params: CommandExpandParams
    result: CommandPrompt
  }
  /**
   * A command's fields, for an editor.
   */
  'commands/open': {
    params: CommandFileParams
    result: CommandOpened
  }
  /**
   * Creates, changes or renames a command.
   */
  'commands/save': {
    params: CommandSaveParams
    result: CommandEditResult
  }
  /**
   * Deletes a command's file, or only its link.
   */
  'commands/delete': {
    params: CommandFileParams
    result: CommandEditResult
  }
  /**
   * Switches a command, or Claude's syntax in it, on or off.
   */
  'commands/switch': {
    params: CommandSwitchParams
    result: CommandEditResult
  }
  /**
   * Whether an agent, skill or command at work refuses a call.
   */
  'gate/limit': {
    params: GateLimitParams
    result: GateLimitResult
  }
  /**
   * The ruling on a call whose hooks have run.
   */
  'gate/decide': {
    params: GateDecideParams
    result: GateDecideResult
  }
  /**
   * Gives back the leave that a call took and did not use.
   */
  'gate/release': {
    params: GateReleaseParams
    result: GateAfterResult
  }
  /**
   * A search's result without the files that may not be read.
   */
  'gate/filter': {
    params: GateFilterParams
    result: GateFilterResult
  }
  /**
   * Carries out /rule, and gives its text.
   */
  'gate/command': {
    params: GateCommandParams
    result: GateCommandResult
  }
  /**
   * Every hook, with its origin and its problems.
   */
  'hooks/list': {
    params: HookListParams
    result: HookListResult
  }
  /**
   * The text of /hooks.
   */
  'hooks/report': {
    params: HookListParams
    result: HookReportResult
  }
  /**
   * The events that have hooks.
   */
  'hooks/events': {
    params: HookEventsParams
    result: HookEventsResult
  }
  /**
   * The jobs that an event's hooks need. Nothing runs.
   */
  'hooks/plan': {
    params: HookRunParams
    result: HookPlanResult
  }
  /**
   * Runs one job outside the sandbox. Never send it twice.
   */
  'hooks/execute': {
    params: HookExecuteParams
    result: HookOutcome
  }
  /**
   * What dsh is to do, from the outcomes of an event's jobs.
   */
  'hooks/verdict': {
    params: HookVerdictParams
    result: HookRunResult
  }
  /**
   * Adds the events that a plan had no room for to the transcript.
   */
  'hooks/transcript': {
    params: HookLog
    result: HookLogMark
  }
  /**
   * A transcript's end, for a model that judges a turn.
   */
  'hooks/conversation': {
    params: HookConversationParams
    result: HookConversationResult
  }
  /**
   * What to ask about a hook that the sandbox has stopped.
   */
  'hooks/question': {
    params: HookQuestionParams
    result: HookQuestionResult
  }
  /**
   * Tells the model how hooks changed files that it knows.
   */
  'hooks/changes': {
    params: HookChangesParams
    result: HookChangesResult
  }
  /**
   * A draft's warnings, and sample input for it.
   */
  'hooks/preview': {
    params: HookTestParams
    result: HookPreviewResult
  }
  /**
   * Runs a draft once, on sample or given input.
   */
  'hooks/test': {
    params: HookTestParams
    result: HookTestResult
  }
  /**
   * Adds or replaces a hook.
   */
  'hooks/save': {
    params: HookSaveParams
    result: HookEditResult
  }
  /**
   * Deletes a hook.
   */
  'hooks/delete': {
    params: HookDeleteParams
    result: HookEditResult
  }
  /**
   * Switches one hook, or all, on or off.
   */
  'hooks/switch': {
    params: HookSwitchParams
    result: HookEditResult
  }
  /**
   * The servers of mcp.json, and what to connect to.
   */
  'mcp/plan': {
    params: McpPlanParams
    result: McpPlan
  }
  /**
   * The same for the servers that run for one workspace alone.
   */
  'mcp/planWorkspace': {
    params: McpPlanWorkspaceParams
    result: McpPlan
  }
  /**
   * Adds or changes a server.
   */
  'mcp/save': {
    params: McpSaveParams
    result: Empty
  }
  /**
   * Adds the servers in a piece of JSON.
   */
  'mcp/paste': {
    params: McpPasteParams
    result: McpPasteResult
  }
  /**
   * Removes a server.
   */
  'mcp/remove': {
    params: McpRemoveParams
    result: Empty
  }
  /**
   * Switches a server, or some of its tools.
   */
  'mcp/switch': {
    params: McpSwitchParams
    result: Empty
  }
  /**
   * The secrets in the config of a server that dsh starts itself.
   */
  'mcp/secrets': {
    params: McpSecretsParams
    result: McpSecretsResult
  }
  /**
   * Takes a server's secrets out of a result or an error.
   */
  'mcp/redact': {
    params: McpRedactParams
    result: McpRedactResult
  }
  /**
   * Words a server's failure, with its remedy.
   */
  'mcp/explain': {
    params: McpExplainParams
    result: McpExplainResult
  }
  /**
   * Words the servers' states for /mcp and for notices.
   */
  'mcp/report': {
    params: McpReportParams
    result: McpReportResult
  }
  /**
   * Groups what dsh's providers found, with the files that they refused.
   */
  'skills/list': {
    params: SkillsListParams
    result: SkillsList
  }
  /**
   * A skill's file.
   */
  'skills/read': {
    params: SkillParams
    result: SkillFile
  }
  /**
   * A skill's file with its invocation fields changed. Writes nothing.
   */
  'skills/draftSwitch': {
    params: SkillSwitchParams
    result: SkillFile
  }
  /**
   * Replaces a skill's file.
   */
  'skills/save': {
    params: SkillSaveParams
    result: SkillSaved
  }
  /**
   * Deletes a skill's folder, file or link.
   */
  'skills/delete': {
    params: SkillParams
    result: SkillDeleteResult
  }
  /**
   * The SKILL.md of a new skill. Writes nothing.
   */
  'skills/draftNew': {
    params: SkillNewParams
    result: SkillDraft
  }
  /**
   * What importing a file or a folder would copy. Writes nothing.
   */
  'skills/draftImport': {
    params: SkillImportParams
    result: SkillImportResult
  }
  /**
   * dsh's reason for ignoring a skill, worded for the user.
   */
  'skills/refusal': {
    params: SkillRefusalParams
    result: SkillRefusalResult
  }
  /**
   * The skills of other tools and plugins that are in use here.
   */
  'skills/offer': {
    params: SkillOfferParams
    result: SkillOfferResult
  }
  /**
   * The text of one of those skills.
   */
  'skills/load': {
    params: SkillLoadParams
    result: SkillLoadResult
  }
  /**
   * The text that a call of one gives, or the next shell insert to run.
   */
  'skills/run': {
    params: SkillRunParams
    result: SkillRunResult
  }
  /**
   * Publishes a new or imported skill.
   */
  'skills/add': {
    params: SkillAddParams
    result: SkillAdded
  }
  /**
   * The tool that starts a project's agents, if it has any.
   */
  'agents/list': {
    params: AgentListParams
    result: AgentListResult
  }
  /**
   * One agent's prompt, and the tools that it may use.
   */
  'agents/describe': {
    params: AgentDescribeParams
    result: AgentDescribeResult
  }
  /**
   * The instruction files that dsh discovered, and what became of each.
   */
  'instructions/list': {
    params: InstructionFacts
    result: InstructionsList
  }
  /**
   * A listed instruction file.
   */
  'instructions/read': {
    params: InstructionParams
    result: InstructionText
  }
  /**
   * Creates or replaces a listed instruction file.
   */
  'instructions/save': {
    params: InstructionSaveParams
    result: InstructionSaved
  }
  /**
   * Deletes a listed instruction file, or its link.
   */
  'instructions/delete': {
    params: InstructionParams
    result: InstructionDeleteResult
  }
  /**
   * Every item of a project's agent setup, with its status.
   */
  'project/list': {
    params: ProjectListParams
    result: ProjectListResult
  }
  /**
   * The line that offers a project's unused setup.
   */
  'project/offer': {
    params: ProjectListParams
    result: ProjectOfferResult
  }
  /**
   * Stores one of the user's choices, and gives the new list.
   */
  'project/choose': {
    params: ProjectChooseParams
    result: ProjectListResult
  }
  /**
   * Carries out /project, and gives its text.
   */
  'project/command': {
    params: ProjectCommandParams
    result: ProjectCommandResult
  }
  /**
   * What a project's settings change in its chats.
   */
  'settings/chat': {
    params: ChatSettingsParams
    result: ChatSettings
  }
  /**
   * One of dsh's instruction messages, without the excluded files.
   */
  'settings/exclude': {
    params: InstructionsExcludeParams
    result: InstructionsExcludeResult
  }
  /**
   * Whether a call may run in plan mode.
   */
  'settings/judgePlanning': {
    params: PlanningJudgeParams
    result: PlanningJudgeResult
  }
  /**
   * What each rule cost and did, from the session logs.
   */
  'stats/read': {
    params: StatsReadParams
    result: StatsReadResult
  }
  /**
   * Every rule with its trigger, guard, status and cost.
   */
  'rules/list': {
    params: RuleListParams
    result: RuleListResult
  }
  /**
   * A rule's file, as a text and as fields.
   */
  'rules/open': {
    params: RuleOpenParams
    result: RuleOpened
  }
  /**
   * What a draft would be saved as, and what is wrong with it.
   */
  'rules/preview': {
    params: EditedRuleParams
    result: RulePreview
  }
  /**
   * Creates a rule, or changes the version that was opened.
   */
  'rules/save': {
    params: EditedRuleParams
    result: RuleEditResult
  }
  /**
   * Deletes a rule's files.
   */
  'rules/delete': {
    params: RuleDeleteParams
    result: RuleEditResult
  }
  /**
   * The ready-made rules, and whether each fits.
   */
  'rules/recipes': {
    params: RulePlace
    result: RecipeListResult
  }
  /**
   * Writes a ready-made rule into .dsh/rules.
   */
  'rules/addRecipe': {
    params: RecipeAddParams
    result: RuleEditResult
  }
  /**
   * What the gate would make of a call.
   */
  'rules/try': {
    params: RuleTryParams
    result: RuleTryResult
  }
  /**
   * What guards would have refused.
   */
  'rules/backtest': {
    params: RuleBacktestParams
    result: RuleBacktestResult
  }
}
export interface InjectAdvanceParams {
  /**
   * From an earlier answer, in place of `config` and `history`. Refused as `stale` if it is no longer known.
   */
  ticket?: string | null
  config?: InjectConfig | null
  /**
   * From the last answer that had one. Missing for a new session, and when `events` start at the log's start.
   */
  history?: InjectHistory | null
  progress?: InjectProgress
  session: SessionFacts
  /**
   * What happened since that answer, oldest first.
   */
  events?: InjectEvent[]
  ask?: InjectAsk
}
export interface InjectConfig {
  /**
   * @maxItems 1000
   */
  entries?: InjectEntry[]
  reminder?: Reminder
  /**
   * Whether files are still appended when a persona owns the prompt.
   */
  everyRoundInMinimal?: boolean
  maxFileBytes?: number
  /**
   * For each mode's block; earlier entries win.
   */
  maxTotalBytes?: number
  /**
   * Folders that a project's links and imports may also reach.
   */
  allowedRoots?: string[]
  /**
   * Load every known rule folder of the project, with no entry.
   */
  projectRules?: boolean
  /**
   * Hold a write until the model has the rules for that file.
   */
  holdWrites?: boolean
  /**
   * Globs, from the project's root, of files that are never sent.
   */
  exclude?: string[]
  /**
   * Tell the user, once a session, when the added text passes this many tokens. 0 is never.
   */
  warnTokens?: number
}
/**
 * Without a path or a mode it is a draft, and is passed over.
 */
export interface InjectEntry {
  /**
   * A file, folder or glob. `file#Heading` is that section alone.
   */
  path?: string | null
  mode?: InjectMode | null
  /**
   * Only in this workspace.
   */
  workspaceId?: string | null
  enabled?: boolean
  audience?: Audience
  /**
   * Follow `@path` imports.
   */
  imports?: boolean
  when?: Conditions
  /**
   * Send a `whenNeeded` file again after this many turns.
   */
  resendAfterTurns?: number | null
}
/**
 * Any trigger (`files`, `keywords`, `contains`, `commands`) fires; every filter must pass. An empty list is no condition.
 */
export interface Conditions {
  files?: string[]
  keywords?: string[]
  /**
   * Regular expressions on a file that the agent reads, or on text that it writes. With `files`, both must match.
   */
  contains?: string[] | string
  /**
   * Regular expressions on each simple command of a shell call.
   */
  commands?: string[] | string
  /**
   * Globs on the current git branch.
   */
  branches?: string[] | string
  models?: string[]
  presets?: string[]
  /**
   * The session started under one of these folders.
   */
  under?: string[]
}
export interface InjectHistory {
  /**
   * The files of the system block. Missing until the block is fixed; empty when it was fixed as none.
   */
  block?: BlockFile[] | null
  /**
   * Oldest first. A step needs only each path's newest `kept`, `rescoped` and other record.
   */
  deliveries?: Delivery[]
  /**
   * The keywords and `@names` that earlier steps answered as heard.
   */
  heard?: string[]
  /**
   * The keys of the once-a-session notices that the user has had.
   */
  told?: string[]
  /**
   * The instruction files that the model has from dsh, each with the position of its message in the log.
   */
  instructions?: {
    [k: string]: number
  }
  /**
   * The number of the log's next event. Only a replay under another config reads it.
   */
  position?: number | null
  /**
   * The number of the last message that a compaction has folded, for the same reader.
   */
  compactedThrough?: number | null
}
export interface BlockFile {
  path: string
  digest: string
  bytes: number
  tokens: number
}
/**
 * What one of our messages did about one file. Stored in the session log, in the message's `source.files`.
 */
export interface Delivery {
  path: string
  action: DeliveryAction
  turn: number
  trigger: Trigger
  /**
   * Of the text that was sent.
   */
  digest?: string | null
  /**
   * Only the difference from this other file was sent.
   */
  like?: NearCopyOf | null
  /**
   * A key for each place where the model was told that the text applies. None means everywhere.
   */
  scopes?: string[]
  /**
   * For the index: the rules that a trigger put into it.
   */
  listed?: string[]
  /**
   * The record is about the index of rules, and `path` is only a label.
   */
  isIndex?: boolean
  /**
   * Never stored: the number of the message's event in the log.
   */
  position?: number | null
  /**
   * Never stored: it is added once a compaction has taken the message from the model.
   */
  removedInTurn?: number | null
}
export interface NearCopyOf {
  path: string
  digest: string
  /**
   * An estimate for the difference as it was sent.
   */
  tokens: number
}
/**
 * The small part of the state, which changes at most steps. Callers store it without reading it.
 */
export interface InjectProgress {
  turn?: number
  /**
   * The last turn in which we answered a step.
   */
  servedTurn?: number
  /**
   * Where the session is now, if it has moved.
   */
  folder?: string | null
  /**
   * For each file or script, the number of this turn's steps in which a call was held for it.
   */
  heldSteps?: {
    [k: string]: number
  }
  pending?: InjectActivity
  /**
   * The level of watching that the caller was last told.
   */
  watching?: InjectWatchLevel | null
  hasGuards?: boolean
}
/**
 * What happened since the last step. [`Situation`] describes the fields.
 */
export interface InjectActivity {
  prompts?: string[]
  calls?: ObservedCall[]
  changed?: string[]
  maybeChanged?: string[]
  brokenRules?: string[]
}
export interface ObservedCall {
  tool?: string
  /**
   * As dsh's tool takes them. Arguments that name no path, script or written text may be left out.
   */
  arguments?: {
    [k: string]: unknown
  }
  /**
   * The session's folder at the time of the call.
   */
  cwd?: string | null
  /**
   * We refused it, because the model lacked a rule.
   */
  held?: boolean
}
/**
 * A missing fact is unknown, and a condition on it fails.
 */
export interface SessionFacts {
  /**
   * No decision reads it: it tells the sessions of a recording apart.
   */
  id?: string | null
  /**
   * The folder that the session started in.
   */
  cwd?: string | null
  /**
   * Where it is now, if it has moved.
   */
  currentFolder?: string | null
  workspaceId?: string | null
  preset?: string | null
  model?: string | null
  subagent?: boolean
  /**
   * It runs under headless, ACP or the SDK, so a skipped file gets a notice.
   */
  withoutPages?: boolean
  /**
   * The names of the system prompt's assembled sections. Missing: an ordinary prompt.
   */
  sections?: string[] | null
  /**
   * The file names that dsh itself loads for this session. Missing: dsh's defaults and ours.
   */
  instructionNames?: string[] | null
}
/**
 * What must survive a restart but is no delivery. Stored in the log, in the `source` of one message of its step.
 */
export interface InjectNotes {
  /**
   * The keywords and `@names` that a rule waited for and a prompt contained.
   */
  heard?: string[]
  /**
   * The keys of the notices that the user gets only once in a session.
   */
  told?: string[]
  /**
   * The files and scripts whose calls were held before this step, each with its count of held steps in this turn.
   */
  held?: {
    [k: string]: number
  }
  /**
   * The sidecar was down when the system block was needed, so the shim must ask for it again.
   */
  missedBlock?: boolean
}
export interface InstructionChange {
  /**
   * `set`, `replace` or `remove`.
   */
  action?: string
  /**
   * The folder, a NUL, and the file's name.
   */
  scope?: string
  /**
   * From the project's root.
   */
  path?: string
  /**
   * The SHA-1 of the file's text.
   */
  digest?: string
}
export interface InjectAdvanceResult {
  progress?: InjectProgress | null
  /**
   * Only when it changed.
   */
  history?: InjectHistory | null
  /**
   * Stands for this config and history in later requests. A sidecar that records gives none.
   */
  ticket?: string | null
  /**
   * Only when it changed.
   */
  watch?: InjectWatch | null
  /**
   * Empty when no file belongs in the system prompt.
   */
  block?: string | null
  /**
   * To go before the step's own messages, in this order.
   */
  messages?: InjectMessage[]
  /**
   * Nested instruction files, to go before `messages`.
   */
  instructions?: InstructionsMessage | null
  notes?: InjectNotes
  /**
   * For the user.
   */
  notices?: string[]
}
export interface InjectWatch {
  /**
   * The tools whose calls to report, each with the arguments to include.
   */
  arguments: {
    [k: string]: string[]
  }
  /**
   * The tools whose calls must be asked about before they run.
   */
  checkedTools: string[]
  /**
   * Whether some rule depends on which files change.
   */
  followsWrites: boolean
  /**
   * Whether a loaded rule has a guard, or a list of permissions holds.
   */
  hasGuards: boolean
}
export interface InjectMessage {
  /**
   * The message's text is these, joined with nothing.
   */
  parts: TextPart[]
  source: InjectSource
  /**
   * Of the whole text, which is then worth keeping too. If `knownTexts` named it, `parts` is empty.
   */
  digest?: string | null
}
/**
 * With a `digest`, the text is worth keeping for `knownTexts`; it is left out when it was named there.
 */
export interface TextPart {
  text?: string | null
  digest?: string | null
}
export interface InjectSource {
  kind: string
  version: number
  frame: InjectFrame
  /**
   * For `whenNeeded` only, because later steps depend on what it held.
   */
  files?: Delivery[]
}
export interface InstructionsMessage {
  text: string
  source: InstructionsSource
}
/**
 * The `source` of a message with instruction files. dsh reads it back from the history to learn what the model has.
 */
export interface InstructionsSource {
  kind: string
  form: string
  changes: InstructionChange[]
}
/**
 * Everything that a decision depends on, apart from the disk. `{}` is a new session with no settings.
 */
export interface Situation {
  config?: InjectConfig
  session?: SessionFacts
  history?: InjectHistory
  /**
   * Counted from 1.
   */
  turn?: number
  /**
   * The turn's first step is not done yet.
   */
  startsTurn?: boolean
  /**
   * The user's messages since the last step.
   */
  prompts?: string[]
  /**
   * The tool calls since the last step that succeeded or that we held.
   */
  calls?: ObservedCall[]
  /**
   * The digests of the texts that the caller has, which an answer need not repeat.
   */
  knownTexts?: string[]
  /**
   * The files that the agent has changed since the last step, as a look at the disk showed.
   */
  changed?: string[]
  /**
   * Files that have changed since then, but perhaps not through the agent.
   */
  maybeChanged?: string[]
  /**
   * The rule files whose guards the agent has broken since then.
   */
  brokenRules?: string[]
  /**
   * For a report: the session's events from its start. With any, only `config` and `session` are read besides, and
   * the situation is that of the next turn's first step.
   */
  events?: InjectEvent[]
}
export interface InjectStepResult {
  /**
   * To go before the step's own messages, in this order.
   */
  messages: InjectMessage[]
  /**
   * Nested instruction files, in a message of dsh's own kind, to go before `messages`.
   */
  instructions?: InstructionsMessage | null
  /**
   * To add to `history.heard` from now on.
   */
  heard: string[]
  /**
   * The tools whose calls may be held until the next step.
   */
  guardedTools: string[]
  /**
   * For the user.
   */
  notices: string[]
  /**
   * To add to `history.told` from now on.
   */
  told?: string[]
}
/**
 * A text that is not sent is null.
 */
export interface InjectReport {
  /**
   * In the order of their entries.
   */
  files: InjectFile[]
  system?: string | null
  /**
   * The step's `everyRound` and `whenNeeded` messages, with a blank line between them.
   */
  append?: string | null
  reminder?: string | null
  /**
   * What dsh loads itself, without the sentences that it puts around them.
   */
  instructions?: string | null
  instructionFiles: DshFile[]
  /**
   * The names that agents mode adds to dsh's list.
   */
  candidates: string[]
  /**
   * Every warning in words, including the warnings about single files and unloaded folders.
   */
  warnings: string[]
  /**
   * The warnings that no other field of the report shows.
   */
  otherWarnings: string[]
  /**
   * Present when `costs` are over `warnTokens`.
   */
  sizeWarning?: string | null
  costs: InjectCosts
  unloadedFolders: UnloadedFolder[]
  /**
   * The rule folders, such as `.cursor/rules`, that the user has loaded for this project alone.
   */
  loadedFolders?: string[]
  repeatedEntries: RepeatedEntry[]
  /**
   * A new session would get another system block than this one has.
   */
  isBlockOutdated: boolean
}
export interface InjectFile {
  path: string
  mode: InjectMode
  status: InjectStatus
  /**
   * In words. Null for an injected file.
   */
  reason?: string | null
  bytes: number
  /**
   * An estimate for the text alone.
   */
  tokens: number
  /**
   * The reason for programs.
   */
  why?: InjectReason | null
  /**
   * The user has something to mend.
   */
  isFault: boolean
  /**
   * Its index in `entries`. Null under `projectRules`.
   */
  entry?: number | null
  trigger?: Trigger | null
  header?: RuleReading | null
  importedBy?: string | null
  /**
   * The turn of the `whenNeeded` copy that the model has.
   */
  givenInTurn?: number | null
  /**
   * The session's system block has an older text of it.
   */
  isOutdated: boolean
  warnings: string[]
  /**
   * The item of `exclude` that would switch off this file alone. Null where that makes no sense.
   */
  excludeGlob?: string | null
  /**
   * Its switch for this project. Absent outside a project, and for a file that an entry names.
   */
  switch?: FileSwitch | null
}
/**
 * The triggers of an entry or of a rule's header. Any one of them is enough.
 */
export interface Awaited {
  globs: string[]
  /**
   * With no globs, any file below this folder.
   */
  folder?: string | null
  keywords: string[]
  /**
   * Regular expressions on a file's text. With globs, one file must match both.
   */
  contains: string[]
  commands: string[]
  name?: string | null
}
/**
 * How a rule's header was understood.
 */
export interface RuleReading {
  dialect: SetupTool
  activation: RuleActivation
  globs: string[]
  /**
   * What the globs are relative to.
   */
  base: string
  keywords: string[]
  contains: string[]
  commands: string[]
  description?: string | null
  audience: Audience
}
export interface FileSwitch {
  /**
   * For the choice `switch` of `project/choose`.
   */
  id: string
  isOn: boolean
}
/**
 * A file that dsh loads at the session's start.
 */
export interface DshFile {
  path: string
  bytes: number
  /**
   * With the heading that dsh gives it.
   */
  tokens: number
  /**
   * An entry in agents mode names it, so it is among `files` too.
   */
  isListed: boolean
}
/**
 * Estimated tokens of the texts as they are sent, with frames and paths.
 */
export interface InjectCosts {
  /**
   * Once a session.
   */
  system: number
  /**
   * Again in every turn.
   */
  everyRound: number
  /**
   * Once, and again after a change or a compaction.
   */
  whenNeeded: number
  agents: number
  /**
   * Not sent until a trigger fires.
   */
  waiting: number
  reminder: number
  /**
   * All that this step adds because of the settings: everything here but `waiting` and `dshOwn`.
   */
  total: number
  /**
   * The instruction files that dsh would load without us.
   */
  dshOwn: number
}
export interface UnloadedFolder {
  path: string
  /**
   * The entry's path that would load it.
   */
  entry: string
  dialect: SetupTool
}
/**
 * Both are indices in `entries`.
 */
export interface RepeatedEntry {
  entry: number
  earlier: number
}
export interface InjectConversationParams {
  situation: Situation
  view: ModelView
}
/**
 * What the model gets with its next request, before anything is added.
 */
export interface ModelView {
  /**
   * The session's system block.
   */
  block?: string
  /**
   * Ours and dsh's instruction messages, oldest first. Others are passed over.
   */
  messages?: VisibleMessage[]
}
export interface VisibleMessage {
  text: string
  /**
   * As the session log has it.
   */
  source: {
    [k: string]: unknown
  }
}
export interface ConversationReport {
  given: Carried
  next: Carried
  /**
   * The files that the settings lead to and that are in neither.
   */
  others: InjectFile[]
  system?: string | null
  warnings: string[]
  sizeWarning?: string | null
  isBlockOutdated: boolean
}
/**
 * What some messages carry.
 */
export interface Carried {
  files: CarriedFile[]
  /**
   * An estimate for the whole of the messages: every copy, with frames and reminders.
   */
  tokens: number
}
export interface CarriedFile {
  path: string
  mode: InjectMode
  /**
   * Of the newest copy, as it was sent.
   */
  bytes: number
  tokens: number
  /**
   * 0 for a file that the messages only withdraw.
   */
  copies: number
  /**
   * The model is told that the file no longer applies.
   */
  isWithdrawn: boolean
  /**
   * When and why it was sent, and what has changed since.
   */
  notes: string[]
}
export interface InjectDescribeParams {
  situation: Situation
  /**
   * Blank, a rule's name, or a path.
   */
  query?: string
  /**
   * With it, the text says what the model has. Without it, the text is a prediction.
   */
  view?: ModelView | null
}
export interface InjectDescribeResult {
  text: string
}
export interface InjectCompleteParams {
  /**
   * What a relative path starts from.
   */
  cwd?: string | null
  typed: string
}
export interface InjectCompleteResult {
  /**
   * Each replaces all that was typed. A folder ends with `/`. After `file#` they are that file's headings.
   */
  paths: string[]
}
export interface InjectCandidatesParams {
  config: InjectConfig
}
export interface InjectCandidatesResult {
  names: string[]
}
/**
 * Each row that is on, and has something to say about such a call, adds its part.
 */
export interface GateBeforeParams {
  call: HookToolCall
  /**
   * The tool is a shell that stays open between calls.
   */
  isPersistent?: boolean
  /**
   * The program of a `run_code` call makes it, and may catch a refusal.
   */
  isNested?: boolean
  guards?: GuardContext | null
  /**
   * Missing in the first request. In the second, what came of the first answer's `runs`.
   */
  outcomes?: VerifyOutcome[] | null
  /**
   * The injector's state of the session.
   */
  hold?: InjectAdvanceParams | null
  hooks?: GateHooks | null
  reasons?: CallReasons
}
export interface HookToolCall {
  id: string
  name: string
  input: unknown
}
/**
 * The agent that a request is about, and what the last answer gave.
 */
export interface GuardContext {
  config?: InjectConfig
  session?: SessionFacts
  /**
   * The id of the session that the user sees.
   */
  chat?: string
  guards?: string
  state?: string | null
  /**
   * What was stored for the chat. It is read only while there is no state.
   */
  stored?: string
  /**
   * Whether a rule waits for a file to change.
   */
  followsWrites?: boolean
  /**
   * Whether any of dsh's jobs is running for the chat.
   */
  hasJobs?: boolean
  /**
   * The chat's other agents that are still at work.
   */
  workingAgents?: string[]
}
export interface VerifyOutcome {
  rule?: string
  written?: string
  cwd?: string
  exitCode?: number | null
  timedOut?: boolean
  stdout?: string
  stderr?: string
  /**
   * Why it could not be started.
   */
  error?: string | null
  /**
   * Of `error`, for the user.
   */
  translation?: string
}
export interface GateHooks {
  session: HookSession
  /**
   * The id of the hook that has changed the call's arguments.
   */
  rewrittenBy?: string | null
}
/**
 * What is at work in a session. A subagent has none of its chat's skills.
 */
export interface HookSession {
  id: string
  /**
   * Where the session is now.
   */
  cwd: string
  /**
   * Where it started.
   */
  projectDir: string
  /**
   * What the transcripts of this session and its conversation lack. Only the plan reads them.
   */
  logs?: HookLog[]
  isSubagent?: boolean
  isFork?: boolean
  hasFullAccess?: boolean
  /**
   * Of a subagent: the conversation that started it.
   */
  mainId?: string | null
  /**
   * The project whose hooks count, by default that of `projectDir`. A subagent has its conversation's.
   */
  location?: SetupLocation | null
  /**
   * Of a subagent that was started from an agent file: that agent's name.
   */
  agentType?: string | null
  /**
   * The names by which skills have been called in it, as its log has them.
   */
  skills?: string[]
  /**
   * The agents, skills and commands that this plugin has put to work in it, whatever they were called.
   */
  files?: string[]
  /**
   * It is the subagent of a hook of the type `agent`, or works for one.
   */
  isJudge?: boolean
  /**
   * The id of the user's last prompt.
   */
  promptId?: string | null
  model?: string | null
}
/**
 * The next part of a session's log.
 */
export interface HookLog {
  sessionId: string
  cwd?: string
  /**
   * Where in the transcript `events` belong; 0 starts it afresh.
   */
  bytes: number
  events: HookLogEvent[]
  /**
   * The number of the log's first event after `events`.
   */
  nextSeq: number
  /**
   * More events wait than one request may carry.
   */
  hasMore: boolean
}
export interface HookLogEvent {
  type: string
  /**
   * In ISO 8601.
   */
  timestamp: string
  data: unknown
}
export interface SetupLocation {
  /**
   * The folder that the session started in. Without it there is only personal setup.
   */
  cwd?: string | null
  /**
   * The injector's setting of that name.
   */
  allowedRoots?: string[]
}
/**
 * Why the user is to be asked about a call. They add up as the call passes each policy.
 */
export interface CallReasons {
  asks?: CallReason[]
  failedChecks?: FailedCheck[]
  /**
   * The keys of the failed checks that the user has agreed to do without.
   */
  skippedChecks?: string[]
  /**
   * No hook may answer for the user.
   */
  isForUserAlone?: boolean
  /**
   * Added to any question, because dsh shows the user only the arguments that the model wrote.
   */
  rewriteNotice?: CallReason | null
  /**
   * To tell if the user says no.
   */
  ifRejected?: GuardNotice[]
}
export interface CallReason {
  /**
   * For the model too, if the user says no.
   */
  text: string
  /**
   * Of `text`, for the user.
   */
  translation?: string
}
/**
 * A hook or a guard that could have refused a call, and gave no answer. The user is asked whether to do without it.
 */
export interface FailedCheck {
  /**
   * Equal for failures with the same cause.
   */
  key: string
  /**
   * Whole sentences in English, which the model reads if the call is refused.
   */
  cause: string
  /**
   * Of `cause`, for the user.
   */
  translation?: string
}
/**
 * One row of the conversation. The session's log holds it, so it is a stored format.
 */
export interface GuardNotice {
  kind: GuardNoticeKind
  /**
   * All of it, for a front end that shows only text.
   */
  text: string
  title: Wordings
  rules: NoticeRule[]
  detail: Wordings
}
/**
 * A row outlives the request that made it, and is shown in the language that the page has then.
 */
export interface Wordings {
  en: string
  zh: string
}
export interface NoticeRule {
  name: string
  path: string
  sentence: string
  findings: NoticeFinding[]
}
/**
 * What breaks a rule.
 */
export interface NoticeFinding {
  place?: NoticePlace | null
  /**
   * The line, the command, or a check's output.
   */
  code: string
  note: Wordings
}
export interface NoticePlace {
  /**
   * Such as `db/a.sql:2`.
   */
  label: string
  path: string
  line?: number | null
}
/**
 * Without a ruling, it has `runs` or `hooks`.
 */
export interface GateBeforeResult {
  chat?: ChatUpdate | null
  passage: Passage
  /**
   * Run these in dsh's sandbox, and ask again.
   */
  runs?: VerifyRun[] | null
  /**
   * Run these, and ask `gate/decide` with `reasons`.
   */
  hooks?: HookPlanResult | null
  reasons: CallReasons
  ruling?: Ruling | null
}
/**
 * What a request changed in the chat.
 */
export interface ChatUpdate {
  /**
   * Null when they are those of the request.
   */
  guards?: string | null
  state: string
  /**
   * To store, and to send as `stored` when the chat resumes. Empty for nothing.
   */
  stored: string
  isGuarded: boolean
  /**
   * The end of the turn needs no `gate/stop`.
   */
  isSettled: boolean
  /**
   * The paths that are to bring their rules.
   */
  changed: ChangedFiles[]
  report: GuardReport
}
export interface ChangedFiles {
  agent: string
  paths: string[]
  /**
   * They may be background work, or someone else's.
   */
  isUncertain: boolean
}
export interface GuardReport {
  /**
   * For the model.
   */
  message?: string | null
  /**
   * The rules whose text the model is to have.
   */
  rules: string[]
  notices: GuardNotice[]
}
/**
 * What the guards made of a call, and what they need if it runs.
 */
export interface Passage {
  verdict: GuardVerdict
  /**
   * For `gate/start` and `gate/after`. Null when the call needs neither.
   */
  ticket?: string | null
  /**
   * `gate/after` needs the call's result.
   */
  wantsResult: boolean
  /**
   * It is a search, whose result must go through `gate/filter`.
   */
  hidesResults: boolean
  /**
   * It has taken the user's leave for one call. Send `gate/release` if it does not run.
   */
  holdsAllowance: boolean
  /**
   * Where its shell is, if that stays open between calls.
   */
  folder?: string | null
  report: GuardReport
}
export interface VerifyRun {
  rule: string
  /**
   * As the rule has it.
   */
  written: string
  command: string
  cwd: string
  timeoutMs: number
}
export interface HookPlanResult {
  /**
   * These run side by side.
   */
  jobs: HookJob[]
  /**
   * Nothing waits for these. Each gets a verdict of its own.
   */
  background: HookJob[]
  /**
   * By session: how far its transcript is written. While one is behind, `hooks/transcript` must go before the jobs.
   */
  transcripts: {
    [k: string]: HookLogMark
  }
  findings: HookFindings
}
export interface HookJob {
  hook: HookSummary
  process: HookProcess
  /**
   * Set when it must run in dsh's sandbox, as this shell command, and not through `hooks/execute`.
   */
  sandboxCommand?: string | null
  /**
   * With `sandboxCommand`: takes the place of a temporary folder that would be emptied after the command.
   */
  temporaryFolder?: string | null
  /**
   * Set for a hook that is no command. Only the input and the limits of `process` count then.
   */
  request?: HookRequest | null
  activity: HookText
}
/**
 * What is needed to make sense of a hook's output, even if its file has changed since it started.
 */
export interface HookSummary {
  id: string
  event: HookEvent
  command: string
  /**
   * The start of the command.
   */
  label: string
  seconds: number
  /**
   * If it fails, the call asks the user.
   */
  isGuard: boolean
  /**
   * It may answer a permission request with a yes.
   */
  mayApprove: boolean
  wakesModel: boolean
  answerForm?: HookAnswerForm
  /**
   * Of a hook that runs in the sandbox: the version that the user trusts.
   */
  trustDigest?: string | null
}
export interface HookProcess {
  /**
   * The program, then its arguments.
   */
  words: string[]
  cwd: string
  /**
   * Added to the inherited variables.
   */
  env: {
    [k: string]: string
  }
  /**
   * No variable is inherited.
   */
  clearsEnv?: boolean
  stdin: string
  timeoutMs: number
  /**
   * For each of stdout and stderr.
   */
  maxOutputBytes: number
}
/**
 * A message that the shim keeps, and shows later on a page in either language.
 */
export interface HookText {
  en: string
  zh: string
}
/**
 * How far a transcript is written, which is where the next `HookLog` starts.
 */
export interface HookLogMark {
  seq: number
  bytes: number
  isBehind: boolean
}
/**
 * What went wrong, and what else the user is to be told.
 */
export interface HookFindings {
  notices: HookNotice[]
  /**
   * The call may go on only if the user agrees to do without each of these.
   */
  failedChecks: FailedCheck[]
}
/**
 * For the user, never for the model.
 */
export interface HookNotice {
  kind: HookNoticeKind
  text: string
}
export interface LoggedError {
  name: string
  code: string
  reason?: string | null
}
export interface GateStartParams {
  guards: GuardContext
  ticket: string
}
export interface GateAfterResult {
  chat?: ChatUpdate | null
  /**
   * Put it to the user, and send the answer to `gate/answer`.
   */
  question?: ChangeQuestion | null
  hooks?: HookPlanResult | null
}
/**
 * A yes accepts things as they are. Its topic says which, since other agents go on while the user reads.
 */
export interface ChangeQuestion {
  topic: string
  header: string
  text: string
  /**
   * To show as code.
   */
  detail: string
  no: string
  yes: string
}
export interface GateAfterParams {
  guards?: GuardContext | null
  ticket?: string | null
  result?: CallResult
  hooks?: HookRunParams | null
}
/**
 * What a tool gave back.
 */
export interface CallResult {
  value?: {
    [k: string]: unknown
  }
  /**
   * What the model reads.
   */
  text?: string
}
export interface HookRunParams {
  occasion: HookOccasion
  session: HookSession
}
export interface GateAnswerParams {
  guards: GuardContext
  topic: string
  answer: UserAnswer
  /**
   * What the user typed in place of a choice.
   */
  reply?: string | null
}
export interface GateStopParams {
  guards: GuardContext
  /**
   * How often guards and Stop hooks have continued this turn.
   */
  continuations?: number
  /**
   * The user has stopped the turn, so it cannot go on.
   */
  isStopped?: boolean
  /**
   * Missing in the first request of a stop. In the second, what came of the first answer's `runs`.
   */
  outcomes?: VerifyOutcome[] | null
}
/**
 * A message in the chat's report makes the turn go on.
 */
export interface GateStopResult {
  chat?: ChatUpdate | null
  /**
   * Run these in dsh's sandbox, and ask again.
   */
  runs?: VerifyRun[] | null
  /**
   * Send the user's answer to `gate/answer`. Unless that gives a message, ask again.
   */
  question?: ChangeQuestion | null
}
/**
 * No params, or no result.
 */
export interface Empty {}
export interface HelloResult {
  version: string
  pid: number
  /**
   * Something that the user asked for and that this process cannot do.
   */
  warning?: string | null
}
export interface SidecarDescribeParams {
  /**
   * How often the shim has had to start another process.
   */
  restarts: number
}
export interface SidecarDescribeResult {
  text: string
}
/**
 * A commit session, as dsh knows it.
 */
export interface CommitPrepareParams {
  session: string
  /**
   * The folder that the session started in.
   */
  cwd: string
  config?: CommitConfig
  /**
   * The folder of the workspace that the user is in.
   */
  workspace?: string | null
  guidance?: string
  uiLanguage?: string | null
  hostModel?: CommitModel
}
export interface CommitConfig {
  /**
   * Where plans are kept. Default: `$DSH_HOME/commit-agent`.
   */
  dataDir?: string | null
  /**
   * Where the repositories' locks are kept. Default: `locks` in `dataDir`. `null` means no lock.
   */
  lockDir?: string | null
  promptLanguage?: CommitLanguageSetting | null
  agentOptions?: CommitModel | null
  /**
   * Beats `agentOptions`, which beats dsh's default.
   */
  defaultModel?: CommitModel | null
}
export interface CommitModel {
  provider?: string | null
  model?: string | null
  reasoningEffort?: string | null
  maxTokens?: number | null
}
export interface CommitPrepareResult {
  /**
   * Where the session is to start.
   */
  cwd: string
  title: string
  /**
   * Its first message.
   */
  prompt: string
  model: CommitModel
}
/**
 * A commit session, as dsh knows it.
 */
export interface CommitSession {
  session: string
  /**
   * The folder that the session started in.
   */
  cwd: string
  config?: CommitConfig
}
export interface ConfinedSession {
  tools: ToolDeclaration[]
  /**
   * The tools of dsh's that the session keeps.
   */
  keptTools: string[]
  /**
   * For the system prompt.
   */
  instructions: string
  /**
   * The answer to a call of any other tool.
   */
  denial: string
  /**
   * Sections of the system prompt whose names start with one of these are about other tools, and are left out.
   */
  hiddenSections: string[]
  maxTokens?: number | null
}
export interface ToolDeclaration {
  name: string
  description: string
  parameters: {
    [k: string]: unknown
  }
}
/**
 * A commit session, as dsh knows it.
 */
export interface CommitToolParams {
  session: string
  /**
   * The folder that the session started in.
   */
  cwd: string
  config?: CommitConfig
  name: string
  /**
   * As the model sent them.
   */
  arguments: {
    [k: string]: unknown
  }
  /**
   * What the session has chosen. A review names it, and only then do git hooks get it.
   */
  environment?: CommitEnvironment | null
}
/**
 * The session's Python, R and command-line tools.
 */
export interface CommitEnvironment {
  /**
   * What the review calls it.
   */
  label: string
  /**
   * Folders to put before PATH.
   */
  path?: string[]
  /**
   * `null` unsets a variable.
   */
  variables?: {
    [k: string]: string | null
  }
}
export interface CommitToolResult {
  /**
   * For the model.
   */
  text: string
  /**
   * The revision that the call's card shows.
   */
  revision?: number | null
  /**
   * Put this to the user. The tool's result is then that of `commit/answer`, which may be another review.
   */
  review?: CommitReview | null
  /**
   * The answer approved the revision.
   */
  approved?: boolean
}
/**
 * A question for dsh's plan review.
 */
export interface CommitReview {
  revision: number
  /**
   * Send it back with the answer.
   */
  digest: string
  header: string
  question: string
  /**
   * Markdown.
   */
  detail: string
  approve: string
  decline: string
}
/**
 * A commit session, as dsh knows it.
 */
export interface CommitAnswerParams {
  session: string
  /**
   * The folder that the session started in.
   */
  cwd: string
  config?: CommitConfig
  revision: number
  digest: string
  answer: CommitAnswer
}
export interface CommitStatusParams {
  cwd: string
  config?: CommitConfig
}
export interface CommitStatus {
  root: string
  branch?: string | null
  head?: string | null
  blockers: string[]
  notes: string[]
  changes: CommitChange[]
}
export interface CommitChange {
  id: string
  staged: boolean
  /**
   * When over 1, its hunks have the ids `ID.1` and up.
   */
  parts: number
  file: CommitFile
}
/**
 * A file's change, without its content.
 */
export interface CommitFile {
  path: string
  oldPath?: string | null
  kind: CommitFileKind
  /**
   * Such as `100644 -> 100755`.
   */
  modeChange?: string | null
  added: number
  removed: number
  /**
   * Or too large to compare.
   */
  binary: boolean
  secret: boolean
}
export interface CommitPlanParams {
  session: string
  /**
   * Default: the newest.
   */
  revision?: number | null
  config?: CommitConfig
}
export interface CommitPlanResult {
  plan?: CommitPlan | null
}
export interface CommitPlan {
  revision: number
  state: CommitState
  problem?: string | null
  root: string
  branch?: string | null
  commits: CommitEntry[]
  excluded: CommitExclusion[]
  /**
   * Excluded or secret files that a hook staged, and that were taken out again.
   */
  keptOut: string[]
  /**
   * Files in its commits that look like secrets.
   */
  secrets: string[]
  /**
   * What the session's earlier revisions committed.
   */
  earlierCommits: CommitMade[]
  /**
   * The environment that its review named for the git hooks.
   */
  environment?: string | null
  /**
   * Its run stopped because a hook reformatted a commit's own files.
   */
  stoppedByFormatter: boolean
  /**
   * What the user can do with it from its card.
   */
  nextStep?: CommitNextStep | null
}
export interface CommitEntry {
  /**
   * As git has it once the commit is made, and as planned until then.
   */
  message: string
  /**
   * Only if a hook rewrote it.
   */
  plannedMessage?: string | null
  rationale: string
  files: CommitFile[]
  /**
   * Once it is made.
   */
  id?: string | null
  /**
   * It was made, with another tree, parent or branch than planned.
   */
  differs: boolean
  changedByHooks: string[]
}
export interface CommitExclusion {
  paths: string[]
  reason: string
}
export interface CommitMade {
  revision: number
  id: string
  subject: string
}
export interface CommitDiffParams {
  session: string
  /**
   * Default: the newest.
   */
  revision?: number | null
  config?: CommitConfig
  /**
   * Counted from 1.
   */
  commit: number
  /**
   * In place of the planned changes: what hooks changed besides, once the commit is made.
   */
  byHooks?: boolean
}
export interface CommitDiffResult {
  files: CommitPatch[]
}
export interface CommitPatch {
  file: CommitFile
  /**
   * As git prints it. `null` for a secret, and past 16 MiB a commit.
   */
  patch?: string | null
}
/**
 * A commit session, as dsh knows it.
 */
export interface CommitRevisionParams {
  session: string
  /**
   * The folder that the session started in.
   */
  cwd: string
  config?: CommitConfig
  /**
   * It must be the newest, which is the default.
   */
  revision?: number | null
}
export interface CommitRevisionResult {
  /**
   * The newest revision afterwards.
   */
  revision: number
}
/**
 * A commit session, as dsh knows it.
 */
export interface CommitRewordParams {
  session: string
  /**
   * The folder that the session started in.
   */
  cwd: string
  config?: CommitConfig
  revision: number
  /**
   * Counted from 1.
   */
  commit: number
  message: string
}
/**
 * A commit session, as dsh knows it.
 */
export interface CommitResumeParams {
  session: string
  /**
   * The folder that the session started in.
   */
  cwd: string
  config?: CommitConfig
  environment?: CommitEnvironment | null
}
export interface DraftPrepareParams {
  /**
   * The id of the drafting session.
   */
  session: string
  config?: InjectConfig
  chat: SessionFacts
  /**
   * Its prompts and tool calls, oldest first.
   */
  entries?: DraftChatEntry[]
  /**
   * What the user typed after `/rule draft`.
   */
  input?: string
  isInChinese?: boolean
}
/**
 * One tool call, as a session's log has it.
 */
export interface LoggedCall {
  tool: string
  arguments: unknown
  /**
   * That of its result.
   */
  meta?: {
    [k: string]: unknown
  }
  /**
   * Where the session was.
   */
  folder: string
}
export interface DraftPrepareResult {
  /**
   * Where the session is to start.
   */
  cwd: string
  title: string
  /**
   * dsh's preset that has the tools to read and search, and leaves room for our instructions.
   */
  preset: string
  /**
   * Its first message, which the user sees.
   */
  prompt: string
  /**
   * What the model needs beside that. It is no prompt, so that its words fire no rule and no hook.
   */
  material: string
}
export interface DraftDescribeParams {
  /**
   * The id of the drafting session.
   */
  session: string
  config?: InjectConfig
  /**
   * It is a fork of that session which is to be described.
   */
  isFork?: boolean
}
export interface DraftProposeParams {
  /**
   * The id of the drafting session.
   */
  session: string
  config?: InjectConfig
  /**
   * As the model sent them.
   */
  arguments: {
    [k: string]: unknown
  }
}
export interface DraftProposeResult {
  /**
   * For the model.
   */
  text: string
}
export interface DraftSession {
  /**
   * The id of the drafting session.
   */
  session: string
  config?: InjectConfig
}
export interface DraftListResult {
  root: string
  cards: DraftCard[]
}
export interface DraftCard {
  name: string
  /**
   * A decision names the card by this.
   */
  digest: string
  state: DraftState
  sentence: string
  /**
   * Null for the user's words in the chat.
   */
  place?: SentencePlace | null
  /**
   * The file that an approval writes, from the project's root.
   */
  path: string
  /**
   * `added` goes into that file's header. Otherwise it is all of a new file.
   */
  isInHeader: boolean
  added: string
  /**
   * What the user edits.
   */
  text: string
  isEdited: boolean
  evidence: DraftEvidence[]
  /**
   * What an approved guard still needs before it holds.
   */
  obstacle?: string | null
}
export interface SentencePlace {
  /**
   * From the project's root.
   */
  path: string
  line: number
}
/**
 * One thing that the proof has found.
 */
export interface DraftEvidence {
  isWarning: boolean
  text: Wordings
  examples: Wordings[]
}
export interface DraftDecideParams {
  /**
   * The id of the drafting session.
   */
  session: string
  config?: InjectConfig
  digest: string
  decision: DraftDecision
}
export interface EnvListParams {
  session: EnvSession
  config?: EnvsConfig
  /**
   * Ask conda and WSL again.
   */
  refresh?: boolean
}
export interface EnvSession {
  id: string
  /**
   * The sessions that it was delegated or forked from, the nearest first.
   */
  ancestors?: string[]
  /**
   * The folder that it started in.
   */
  workspace?: string | null
  /**
   * The folder that it is in now, if it has moved.
   */
  cwd?: string | null
  /**
   * The folders that its sandbox replaces with empty ones. The workspace stays visible inside them.
   */
  hiddenFolders?: string[]
}
export interface EnvsConfig {
  /**
   * How long an answer of conda or WSL is reused. Files are read afresh each time.
   */
  listTtlMs?: number
  /**
   * The name or path of the conda program.
   */
  condaCommand?: string
  /**
   * More R installations, or folders of them.
   */
  standaloneRRoots?: string[]
  /**
   * On Windows, look inside WSL distributions.
   */
  wslEnabled?: boolean
  /**
   * Offer the model the `session_env` tool.
   */
  registerTool?: boolean
  /**
   * State the selection in the runtime context.
   */
  registerContext?: boolean
  /**
   * The deadline for all of a listing's programs together.
   */
  probeTimeoutMs?: number
  /**
   * Make a bare `python`, `pip` or `Rscript` run the chosen environment.
   */
  prependPath?: boolean
}
export interface EnvListing {
  entries: ListedEnvironment[]
  /**
   * The pinned paths, with those that have vanished.
   */
  pins: string[]
  warnings: string[]
}
/**
 * An entry with what its files say about it now.
 */
export interface ListedEnvironment {
  /**
   * The shortest form that names it alone in this listing.
   */
  address: string
  kind: EnvKind
  name: string
  prefix: string
  python?: string | null
  rscript?: string | null
  distro?: string | null
  pythonCommand?: string | null
  rscriptCommand?: string | null
  /**
   * An address that does not depend on what else is listed.
   */
  id: string
  /**
   * What to call it in this session. Unlike its name, this tells two `.venv` folders apart.
   */
  label: string
  manager: EnvManager
  pythonVersion?: string | null
  rVersion?: string | null
  /**
   * The path in envsel-pinned.json that it comes from.
   */
  pin?: string | null
}
export interface EnvScope {
  session: EnvSession
  config?: EnvsConfig
}
export interface EnvStatus {
  /**
   * By slot: `python`, `r`, `cli`.
   */
  selection: {
    [k: string]: ChosenEnvironment
  }
  source: EnvSource
  /**
   * The labels in the workspace's default, by slot.
   */
  workspaceDefault: {
    [k: string]: string
  }
  /**
   * The folder above the workspace that this default was saved for, if it is not the workspace's own.
   */
  defaultFolder?: string | null
  /**
   * Whether the selection is the same as that default.
   */
  isDefault: boolean
  warnings: string[]
}
/**
 * An entry with what its files say about it now.
 */
export interface ChosenEnvironment {
  kind: EnvKind
  name: string
  prefix: string
  python?: string | null
  rscript?: string | null
  distro?: string | null
  pythonCommand?: string | null
  rscriptCommand?: string | null
  /**
   * An address that does not depend on what else is listed.
   */
  id: string
  /**
   * What to call it in this session. Unlike its name, this tells two `.venv` folders apart.
   */
  label: string
  manager: EnvManager
  pythonVersion?: string | null
  rVersion?: string | null
  missing: boolean
  /**
   * The folder that it is in, if the session's sandbox hides that folder.
   */
  hiddenIn?: string | null
}
export interface EnvSetParams {
  session: EnvSession
  config?: EnvsConfig
  slot: string
  /**
   * An address, a name or a path. Empty text empties the slot.
   */
  address: string
}
export interface EnvHandOnParams {
  session: EnvSession
  config?: EnvsConfig
  to: EnvSession
}
export interface EnvDefaultParams {
  session: EnvSession
  config?: EnvsConfig
  /**
   * False removes the default.
   */
  save: boolean
  /**
   * The other chats that have begun, open or closed. They keep the environments that they have.
   */
  startedSessions?: EnvSession[]
}
export interface EnvDefaultResult {
  /**
   * By slot: `python`, `r`, `cli`.
   */
  selection: {
    [k: string]: ChosenEnvironment
  }
  source: EnvSource
  /**
   * The labels in the workspace's default, by slot.
   */
  workspaceDefault: {
    [k: string]: string
  }
  /**
   * The folder above the workspace that this default was saved for, if it is not the workspace's own.
   */
  defaultFolder?: string | null
  /**
   * Whether the selection is the same as that default.
   */
  isDefault: boolean
  warnings: string[]
  /**
   * How many other chats would have changed, and keep what they had.
   */
  keptSessions: number
}
export interface EnvPinParams {
  session: EnvSession
  config?: EnvsConfig
  path: string
}
export interface EnvCommandParams {
  session: EnvSession
  config?: EnvsConfig
  /**
   * What follows `/env`.
   */
  input: string
  /**
   * The other chats that have begun, open or closed. They keep their environments when the default changes.
   */
  startedSessions?: EnvSession[]
}
export interface EnvCommandResult {
  text: string
}
export interface EnvToolDeclaration {
  name: string
  description: string
  parameters: unknown
}
export interface EnvToolParams {
  session: EnvSession
  config?: EnvsConfig
  arguments: unknown
}
export interface EnvContext {
  /**
   * Empty when nothing is chosen.
   */
  text: string
  /**
   * For the user.
   */
  warnings: string[]
}
export interface EnvShellParams {
  session: EnvSession
  config?: EnvsConfig
  dialect: ShellDialect
  /**
   * The command, when its shell stays open afterwards.
   */
  persistentCommand?: string | null
}
export interface EnvShell {
  /**
   * The `DSH_ENV_*` variables of the filled slots.
   */
  variables: {
    [k: string]: string
  }
  /**
   * For a shell that ends with its command: the text to put before that command.
   */
  prelude?: string | null
  /**
   * For a persistent shell: what to run in the command's place. It leaves the shell as the command alone would.
   */
  command?: string | null
  /**
   * For a program outside the sandbox, so without a conda environment's own scripts and variables.
   * Absent when nothing on this machine is chosen.
   */
  activation?: EnvActivation | null
}
export interface EnvActivation {
  /**
   * Such as `.venv (venv, Python 3.12.1)`.
   */
  label: string
  /**
   * The folders to put before PATH.
   */
  path: string[]
  /**
   * Null takes a variable out.
   */
  variables: {
    [k: string]: string | null
  }
}
export interface CommandListParams {
  place?: CommandPlace
}
/**
 * Where commands are looked for.
 */
export interface CommandPlace {
  /**
   * The folder that the session started in. Without it there is only personal setup.
   */
  cwd?: string | null
  /**
   * The injector's setting of that name.
   */
  allowedRoots?: string[]
  /**
   * The names of dsh's and other plugins' commands.
   */
  taken?: string[]
}
export interface CommandCatalog {
  /**
   * The project's and the personal one first, then other tools' and plugins'.
   */
  folders: CommandFolder[]
  /**
   * What to register with dsh.
   */
  menu: CommandMenuItem[]
  /**
   * A change to one of these can change the menu.
   */
  watch: string[]
}
export interface CommandFolder {
  scope: SetupScope
  path: string
  origin: SetupOrigin
  /**
   * The tab can create, change and delete its files.
   */
  editable: boolean
  commands: CommandEntry[]
  /**
   * Files in its subfolders that become commands once they say `dialect: claude`.
   */
  unread: string[]
  problems: string[]
}
export interface SetupOrigin {
  tool: SetupTool
  scope: SetupScope
  /**
   * The project's folder, the home folder or the plugin's folder (`CLAUDE_PLUGIN_ROOT`) that holds it.
   */
  folder: string
}
export interface CommandEntry {
  name: string
  /**
   * The file's path below its folder.
   */
  file: string
  description: string
  argumentHint: string
  status: CommandStatus
  /**
   * Why it is `invalid`.
   */
  problem?: string | null
  /**
   * Why it has any other status but `active`.
   */
  reason?: string | null
  warnings: string[]
  /**
   * It is read with our syntax, and would do more with Claude's.
   */
  looksLikeClaude: boolean
}
export interface CommandMenuItem {
  name: string
  scope: SetupScope
  /**
   * Absent for our own two folders, which `scope` names.
   */
  folder?: string | null
  description: string
  hint: string
}
export interface CommandReportResult {
  text: string
}
export interface CommandMatchParams {
  place?: CommandPlace
  text: string
}
/**
 * One call of a command or a skill.
 */
export interface CommandExpandParams {
  place?: CommandPlace
  scope: SetupScope
  /**
   * The menu item's, if it has one.
   */
  folder?: string | null
  name: string
  /**
   * All that was typed after the name.
   */
  input?: string
  session?: CommandSession
  outputs?: CommandInsertOutput[]
}
export interface CommandSession {
  id?: string | null
  /**
   * The folder that the session has moved to.
   */
  cwd?: string | null
  /**
   * The model's reasoning effort.
   */
  effort?: string | null
}
export interface CommandInsertOutput {
  /**
   * As it was given to the shim.
   */
  command?: string
  exitCode?: number | null
  timedOut?: boolean
  stdout?: string
  stderr?: string
  truncated?: boolean
  denied?: boolean
}
export interface CommandPrompt {
  /**
   * Empty while there is something to `run`.
   */
  text: string
  /**
   * For the user: what was not applied or not sent.
   */
  note?: string | null
  run?: CommandInsert | null
  /**
   * What holds once the text is sent. Absent while there is something to `run`, and for our own syntax.
   */
  effect?: CommandEffect | null
}
/**
 * A request for the shim's `runInSandbox`.
 */
export interface CommandInsert {
  command: string
  /**
   * The command with its arguments in place of their variables, for guards, permissions and hooks to judge.
   */
  spelled: string
  env: {
    [k: string]: string
  }
  /**
   * Absent for the session's current folder.
   */
  cwd?: string | null
  timeoutMs: number
  maxOutputBytes: number
}
export interface CommandEffect {
  file: string
  limit?: ToolLimit | null
  /**
   * The text is a subagent's task.
   */
  fork?: CommandFork | null
}
export interface ToolLimit {
  /**
   * For the model, as in `The agent "scout"`.
   */
  owner: string
  /**
   * Entries as in a `deny` list.
   */
  deny: string[]
  /**
   * By dsh's name of a tool, the entries that each of its calls must fit.
   */
  only: {
    [k: string]: string[]
  }
}
export interface CommandFork {
  label: string
  /**
   * One that no file defines is an ordinary subagent.
   */
  agent?: string | null
  /**
   * The model gets one of these in place of the text: before the subagent's id, its answer, or why it has none.
   */
  beforeId: string
  beforeAnswer: string
  beforeFailure: string
}
export interface CommandFileParams {
  place?: CommandPlace
  scope: SetupScope
  file: string
}
export interface CommandOpened {
  origin: CommandOrigin
  draft: CommandDraft
  /**
   * What is wrong with the header, when the draft is the whole file.
   */
  problem?: string | null
}
/**
 * The file that an editor has open.
 */
export interface CommandOrigin {
  file: string
  version: string
}
export interface CommandDraft {
  name: string
  description: string
  argumentHint: string
  template: string
  /**
   * Whether the header says `dialect: claude`. A save without it leaves that alone.
   */
  claudeSyntax?: boolean | null
  /**
   * `template` is the whole file, header included, because the header could not be read.
   */
  wholeFile?: boolean | null
}
export interface CommandSaveParams {
  place?: CommandPlace
  scope: SetupScope
  /**
   * Absent for a new command.
   */
  origin?: CommandOrigin | null
  draft: CommandDraft
}
export interface CommandEditResult {}
export interface CommandSwitchParams {
  place?: CommandPlace
  scope: SetupScope
  file: string
  /**
   * Absent leaves a field alone.
   */
  enabled?: boolean | null
  claudeSyntax?: boolean | null
}
export interface GateLimitParams {
  call: HookToolCall
  /**
   * The user has trusted a shell insert, so only denials hold for it.
   */
  isInsert?: boolean
  limits: ToolLimit[]
  location: SetupLocation
}
export interface GateLimitResult {
  /**
   * Absent when the call goes on to the other policies.
   */
  ruling?: Ruling | null
}
export interface GateDecideParams {
  hooks: HookVerdictParams
  reasons: CallReasons
}
export interface HookVerdictParams {
  occasion: HookOccasion
  session: HookSession
  findings?: HookFindings
  finished: HookFinished[]
  /**
   * Set for hooks that ran in the background: how often such hooks have woken the model since the last prompt.
   */
  earlierWakes?: number | null
}
export interface HookFinished {
  hook: HookSummary
  outcome: HookOutcome
  /**
   * Milliseconds since 1970.
   */
  startedAt: number
  durationMs: number
}
/**
 * How a hook's process ended, here or in the sandbox.
 */
export interface HookOutcome {
  ending: HookEnding
  stdout: string
  stderr: string
  /**
   * stdout was over the limit.
   */
  truncated: boolean
  /**
   * It failed in the sandbox, with words that dsh takes for a refusal of the sandbox's.
   */
  denied?: boolean
}
export interface GateDecideResult {
  hooks: HookRunResult
  ruling: Ruling
}
export interface HookRunResult {
  verdict: HookVerdict
  runs: HookRun[]
}
/**
 * What went wrong, and what else the user is to be told.
 */
export interface HookVerdict {
  /**
   * For a tool call or a prompt; null lets it go on to dsh's own checks.
   */
  objection?: HookObjection | null
  /**
   * A message for the model. After Stop and SubagentStop, it makes the turn go on.
   */
  context?: string | null
  /**
   * The turn is to end now, for this reason.
   */
  halt?: string | null
  /**
   * A permission request is granted without asking the user.
   */
  approves: boolean
  /**
   * `context` starts a turn if none is running.
   */
  wakesModel: boolean
  rewrite?: HookRewrite | null
  /**
   * What the model reads in place of the call's result.
   */
  updatedOutput?: string | null
  /**
   * By hook id: bash code to run before each of the agent's shell commands.
   */
  preludes: {
    [k: string]: string
  }
  notices: HookNotice[]
  /**
   * The call may go on only if the user agrees to do without each of these.
   */
  failedChecks: FailedCheck[]
}
/**
 * New arguments for the call, which every guard must check again.
 */
export interface HookRewrite {
  hookId: string
  arguments: unknown
  /**
   * To add to any question about the call, because dsh shows the user only the arguments that the model wrote.
   */
  notice: string
  /**
   * Of `notice`, for the user.
   */
  translation?: string
}
/**
 * One run, as the tab lists it.
 */
export interface HookRun {
  event: HookEvent
  /**
   * What the matcher was compared with, such as the tool; may be empty.
   */
  subject: string
  command: string
  /**
   * Milliseconds since 1970.
   */
  startedAt: number
  durationMs: number
  status: HookRunStatus
  exitCode?: number | null
  stdout: string
  stderr: string
  problems: string[]
  /**
   * `problems` in both languages.
   */
  problemTexts: HookText[]
}
export interface GateReleaseParams {
  guards: GuardContext
  callId: string
}
export interface GateFilterParams {
  guards: GuardContext
  /**
   * What the search tool returned.
   */
  value: {
    [k: string]: unknown
  }
}
export interface GateFilterResult {
  /**
   * Null when nothing had to go.
   */
  value?: {
    [k: string]: unknown
  }
  chat: ChatUpdate
}
export interface GateCommandParams {
  guards: GuardContext
  /**
   * What the user typed after `/rule`.
   */
  input: string
  /**
   * Oldest first.
   */
  rows?: LoggedRow[]
  /**
   * The row whose button was pressed.
   */
  refusalId?: string | null
}
/**
 * A row of the guards, or a message to the model, from the chat's log.
 */
export interface LoggedRow {
  type?: string
  id?: string
  /**
   * Of the notice, or of the message's source.
   */
  kind?: string
  rules?: NoticeRule[]
}
export interface GateCommandResult {
  text: string
  leave?: GuardLeave | null
  chat: ChatUpdate
}
/**
 * The user's answer to refusals that the agent is still stuck at.
 */
export interface GuardLeave {
  /**
   * The ids of their rows.
   */
  refusals: string[]
  names: string[]
  isAlways: boolean
  /**
   * Tells the model to go on.
   */
  prompt: string
}
export interface HookListParams {
  location?: SetupLocation
}
export interface HookListResult {
  path: string
  /**
   * The program that runs the commands.
   */
  shell: string
  allDisabled: boolean
  hooks: Hook[]
  /**
   * Parts of the file that should hold hooks and cannot be read as such.
   */
  problems: string[]
  /**
   * Keys that are kept and not applied.
   */
  warnings: string[]
  otherFiles: HookSource[]
}
export interface Hook {
  /**
   * Made from its content, so an edit of a hook that has changed since finds nothing.
   */
  id: string
  /**
   * As the file spells it.
   */
  eventKey: string
  /**
   * Null when dsh has no such event.
   */
  event?: HookEvent | null
  matcher: string
  /**
   * Its `if`: a permission rule such as `Bash(git *)`, or empty.
   */
  condition: string
  /**
   * What it runs, as one text: its command and arguments, or its type with its prompt, address or tool.
   */
  title: string
  /**
   * Null for a hook of another type.
   */
  command?: string | null
  /**
   * With these, `command` is a program and no shell is used.
   */
  args?: string[] | null
  /**
   * In seconds.
   */
  timeout?: number | null
  enabled: boolean
  /**
   * The session does not wait for it.
   */
  isAsync: boolean
  onFailure: HookOnFailure
  /**
   * Why it does not run.
   */
  problem?: string | null
  warnings: string[]
  keys: HookKeys
}
/**
 * A hook as its file has it, with the keys that the editor does not show.
 */
export interface HookKeys {
  own: {
    [k: string]: unknown
  }
  /**
   * Its group's, without `matcher` and `hooks`.
   */
  group: {
    [k: string]: unknown
  }
}
/**
 * A project's, a plugin's or another tool's file. The tab does not edit it.
 */
export interface HookSource {
  path: string
  origin: SetupOrigin
  isSandboxed: boolean
  /**
   * Why the file, or a part of it, is not used.
   */
  problem?: string | null
  hooks: HookWithStatus[]
}
export interface HookWithStatus {
  hook: Hook
  status: SetupStatus
  reason?: string | null
  /**
   * It is not in the sandbox that the other commands of its file run in.
   */
  hasLeftSandbox: boolean
}
export interface HookReportResult {
  text: string
}
/**
 * What is at work in a session. A subagent has none of its chat's skills.
 */
export interface HookEventsParams {
  location?: SetupLocation
  /**
   * Of a subagent that was started from an agent file: that agent's name.
   */
  agentType?: string | null
  /**
   * The names by which skills have been called in it, as its log has them.
   */
  skills?: string[]
  /**
   * The agents, skills and commands that this plugin has put to work in it, whatever they were called.
   */
  files?: string[]
}
export interface HookEventsResult {
  /**
   * Those that have hooks to run, or something to tell.
   */
  events: HookEvent[]
  /**
   * The answer holds until one of these files is made, changed or deleted.
   */
  files: string[]
}
export interface HookExecuteParams {
  process: HookProcess
  /**
   * The session's, whose `DSH_ENV_*` variables the hook gets.
   */
  environment?: EnvShellParams | null
}
export interface HookConversationParams {
  sessionId: string
}
export interface HookConversationResult {
  text: string
}
export interface HookQuestionParams {
  hook: HookSummary
  outcome: HookOutcome
}
export interface HookQuestionResult {
  question?: HookSandboxQuestion | null
}
/**
 * After a yes, send `project/choose` the choice `leaveSandbox` with `digest`, and plan the event again.
 */
export interface HookSandboxQuestion {
  digest: string
  header: HookText
  text: HookText
  /**
   * To show as code.
   */
  detail: string
  no: HookText
  yes: HookText
}
export interface HookChangesParams {
  event: HookEvent
  files: HookChangedFile[]
}
export interface HookChangedFile {
  path: string
  /**
   * Its text before the hooks ran, when the model has just written it.
   */
  knownText?: string | null
}
export interface HookChangesResult {
  /**
   * For the model.
   */
  context?: string | null
  /**
   * With `context`, the model knows these files as they are now, and may edit them without reading them again.
   */
  knownAgain: string[]
}
export interface HookTestParams {
  hook: HookDraft
  /**
   * An empty temporary folder when absent.
   */
  cwd?: string | null
  /**
   * The JSON for the hook's stdin; a sample when absent.
   */
  input?: string | null
}
export interface HookDraft {
  event: HookEvent
  matcher?: string
  command: string
  /**
   * In seconds.
   */
  timeout?: number | null
  /**
   * Its `if`. Empty removes that; absent leaves it as it is.
   */
  condition?: string | null
  /**
   * Absent leaves it as it is.
   */
  onFailure?: HookOnFailure | null
  /**
   * Of the hook that the draft was opened from. A test, and a hook that is saved as a new one, keep every other key.
   */
  original?: HookKeys | null
}
export interface HookPreviewResult {
  /**
   * Sample input that fits the matcher.
   */
  input: string
  /**
   * Why the hook would not run, and what of it would not be applied.
   */
  warnings: string[]
  defaultTimeout: number
  subject: HookSubject
}
export interface HookTestResult {
  /**
   * What the command read on stdin.
   */
  input: string
  verdict: HookVerdict
  run: HookRun
}
export interface HookSaveParams {
  /**
   * The hook to replace, whose other keys stay; absent for a new one.
   */
  id?: string | null
  hook: HookDraft
}
export interface HookEditResult {}
export interface HookDeleteParams {
  id: string
}
export interface HookSwitchParams {
  /**
   * Absent for all hooks.
   */
  id?: string | null
  enabled: boolean
}
export interface McpPlanParams {
  /**
   * The `serverName` of each server that the profile has switched on.
   */
  profileNamespaces?: string[]
  /**
   * Registered tools that did not come from mcp.json.
   */
  foreignTools?: string[]
  /**
   * Values for the `unsetVariables` of an earlier answer.
   */
  variables?: {
    [k: string]: string
  }
}
export interface McpPlan {
  path: string
  servers: McpServer[]
  /**
   * Holds secret values: for dsh's MCP client alone.
   */
  launches: McpLaunch[]
  unsetVariables: string[]
  warnings: string[]
  schedule: McpSchedule
}
/**
 * Holds no value of `env` or `headers`.
 */
export interface McpServer {
  name: string
  /**
   * Its tools are `mcp__NAMESPACE__TOOL`.
   */
  namespace: string
  /**
   * Hand it back to save.
   */
  version: string
  enabled: boolean
  settings: McpSettings
  /**
   * The command line or URL, without secrets.
   */
  summary: string
  /**
   * The names in `env` or `headers`, whichever its transport uses.
   */
  secretNames: string[]
  /**
   * The names in the other of the two, kept from before a change of transport.
   */
  otherSecretNames: string[]
  unusedKeys: string[]
  /**
   * Why it is not started.
   */
  problem?: string | null
  /**
   * Absent for a server of mcp.json.
   */
  setup?: McpSetup | null
}
/**
 * What the page shows and edits, as it is written: `~` and `${VAR}` are not expanded.
 *
 * The fields of the transport that is not in use hold what a change back would bring into use.
 */
export interface McpSettings {
  transport: McpTransport
  command: string
  args: string[]
  cwd: string
  url: string
  toolCallTimeoutMs?: number | null
  startupWaitMs?: number | null
}
/**
 * A server as an item of the project's setup.
 */
export interface McpSetup {
  id: string
  path: string
  origin: SetupOrigin
  status: SetupStatus
  /**
   * Whether the Project tab's switch for it is on. Absent when that switch would change nothing.
   */
  switch?: boolean | null
}
export interface McpLaunch {
  namespace: string
  endpoint: McpEndpoint
  toolCallTimeoutMs: number
  /**
   * How long after the server's start a new session still waits for its tools.
   */
  startupWaitMs: number
  /**
   * As dsh would register them.
   */
  disabledTools: string[]
  /**
   * The environment variables that were expanded into the endpoint.
   */
  variables: {
    [k: string]: string
  }
  /**
   * For `mcp/redact` and `mcp/explain`.
   */
  secrets?: SecretText[]
  /**
   * The only environment variables that it may inherit. Absent when it inherits all that dsh passes on.
   */
  inherits?: string[] | null
}
/**
 * One spelling of a secret.
 */
export interface SecretText {
  text: string
  /**
   * Shown in its place, in square brackets.
   */
  name: string
}
/**
 * When to reconnect, and when to check on a remote server. The shim can follow it during an outage of the sidecar.
 */
export interface McpSchedule {
  /**
   * The wait after the first failure in a row, after the second, and so on. After the last there is no retry.
   */
  retryDelaysMs: number[]
  /**
   * How long a local server may take to answer. A first `npx -y` downloads it.
   */
  startTimeoutMs: number
  /**
   * A connection that lasts this long resets the count of failures.
   */
  stableAfterMs: number
  /**
   * The least time between two checks.
   */
  probeIntervalMs: number
  probeTimeoutMs: number
  /**
   * What a gateway answers when the server behind it is down.
   */
  goneStatuses: number[]
  /**
   * A workspace's servers are stopped when none of its sessions has run for this long.
   */
  idleAfterMs: number
}
export interface McpPlanWorkspaceParams {
  /**
   * The folder that the sessions started in.
   */
  cwd: string
  /**
   * The injector's setting: where a project's links may lead.
   */
  allowedRoots?: string[]
  /**
   * The `serverName` of each server that the profile has switched on.
   */
  profileNamespaces?: string[]
  /**
   * Registered tools that did not come from mcp.json.
   */
  foreignTools?: string[]
  /**
   * Values for the `unsetVariables` of an earlier answer.
   */
  variables?: {
    [k: string]: string
  }
}
export interface McpSaveParams {
  /**
   * The server as the editor loaded it. Absent for a new one.
   */
  original?: McpOriginal | null
  name: string
  settings: McpSettings
  /**
   * All of `env` or `headers`.
   */
  secrets: McpSecret[]
}
export interface McpOriginal {
  name: string
  version: string
}
export interface McpSecret {
  name: string
  /**
   * Absent keeps the stored value.
   */
  value?: string | null
}
export interface McpPasteParams {
  text: string
  /**
   * For a text that is one server without a name.
   */
  name?: string | null
  /**
   * Replace servers of the same names. What is switched off stays off, and the user's values stay.
   */
  replace?: boolean
  /**
   * With `replace`: a pasted value overwrites the stored one.
   */
  replaceSecrets?: boolean
}
export interface McpPasteResult {
  added: string[]
}
export interface McpRemoveParams {
  name: string
}
export interface McpSwitchParams {
  name: string
  /**
   * Switches these tools, not the server.
   */
  tools?: string[] | null
  enabled: boolean
}
export interface McpSecretsParams {
  endpoint: McpEndpoint
}
export interface McpSecretsResult {
  secrets: SecretText[]
}
/**
 * Every text in `value` is redacted.
 */
export interface McpRedactParams {
  value: unknown
  secrets: SecretText[]
  /**
   * An error or a log line also loses its terminal codes, and whatever else looks like a secret.
   */
  isDiagnostic?: boolean
}
export interface McpRedactResult {
  value: unknown
}
export interface McpExplainParams {
  stage: McpStage
  /**
   * What dsh's client threw, with its causes.
   */
  error?: string
  /**
   * When a remote server answered with an error status.
   */
  response?: McpResponse | null
  /**
   * When a local server's process has ended.
   */
  ending?: McpEnding | null
  secrets?: SecretText[]
  /**
   * The names of dsh's environment variables that this server did not inherit.
   */
  withheld?: string[]
}
export interface McpResponse {
  status: number
  body?: string
}
export interface McpExplainResult {
  /**
   * It holds no secrets.
   */
  text: string
  /**
   * What a local server printed last. `text` ends with it.
   */
  output: string
}
export interface McpReportParams {
  /**
   * Why mcp.json could not be applied.
   */
  fileProblem?: string | null
  warnings?: string[]
  /**
   * Why the servers of the session's workspace could not be looked up.
   */
  workspaceProblem?: string | null
  servers: McpServerState[]
  /**
   * The servers that dsh starts itself, from its profile.
   */
  profileServers?: McpServerState[]
}
export interface McpServerState {
  name: string
  /**
   * The file that it comes from, unless that is mcp.json.
   */
  path?: string | null
  enabled: boolean
  /**
   * Why it is not started.
   */
  problem?: string | null
  status?: McpStatus | null
  /**
   * The tools that the model is offered.
   */
  toolCount: number
}
export interface McpStatus {
  state: McpState
  error?: string | null
  /**
   * Of a server that is connected again: how it was last lost.
   */
  lastError?: string | null
  /**
   * What a local server printed last. Either error ends with it.
   */
  output?: string | null
  /**
   * Another attempt will follow by itself.
   */
  retrying?: boolean | null
}
export interface McpReportResult {
  text: string
  notices: string[]
}
export interface SkillsListParams {
  roots: SkillRoot[]
  /**
   * What the file providers accepted, shadowed ones included.
   */
  files: SkillFound[]
  /**
   * What other providers offer.
   */
  provided: SkillFound[]
  /**
   * The skill in force for each name, in each scope.
   */
  winners: SkillFound[]
  /**
   * What the file providers logged.
   */
  warnings: string[]
  /**
   * With it, other tools' and plugins' skills are listed too.
   */
  location?: SetupLocation | null
}
/**
 * A folder that one of dsh's providers reads.
 */
export interface SkillRoot {
  path: string
  /**
   * `project-dsh`, `project-agents`, `custom`, `user-dsh`, `user-agents` or `bundled`.
   */
  source: string
  projectRoot?: string | null
}
export interface SkillFound {
  name: string
  description: string
  invocation: SkillInvocation
  source: string
  provider: string
  /**
   * With links followed.
   */
  path?: string | null
  /**
   * As it was found in its root.
   */
  foundAt?: string | null
}
export interface SkillInvocation {
  modelInvocable: boolean
  userInvocable: boolean
}
export interface SkillsList {
  groups: SkillGroup[]
  /**
   * Where a new skill can go.
   */
  destinations: SkillDestination[]
  /**
   * An estimate for the names and descriptions that the model is offered.
   */
  catalogTokens: number
}
export interface SkillGroup {
  id: string
  /**
   * A root's source, `plugin` for one of dsh's plugins, or `other` for a folder with an `origin`.
   */
  source: string
  origin?: SetupOrigin | null
  path?: string | null
  /**
   * Where a project's root really is, when that is outside the project. Nothing is added or deleted there.
   */
  outside?: string | null
  skills: Skill[]
}
export interface Skill {
  name: string
  description: string
  /**
   * Absent for a read-only skill.
   */
  address?: SkillAddress | null
  path?: string | null
  /**
   * What deleting removes.
   */
  kind?: SkillKind | null
  /**
   * The real file, when a link leads to it.
   */
  target?: string | null
  /**
   * Absent when dsh refuses the file.
   */
  invocation?: SkillInvocation | null
  /**
   * The source of the skill that is used in its place.
   */
  shadowedBy?: string | null
  /**
   * Why dsh refuses the file.
   */
  problem?: string | null
  /**
   * Why another tool's skill is not in use, though nothing is wrong with it.
   */
  reason?: string | null
  /**
   * What it asks for and does not get.
   */
  note?: string | null
}
/**
 * How the browser names a skill.
 */
export interface SkillAddress {
  /**
   * A group's `id`.
   */
  root: string
  /**
   * The name of a folder or Markdown file directly in that root.
   */
  entry: string
}
export interface SkillDestination {
  place: SetupScope
  path: string
}
export interface SkillParams {
  roots: SkillRoot[]
  address: SkillAddress
}
export interface SkillFile {
  text: string
  /**
   * Of the file on disk that the text is, or is to replace.
   */
  version: string
}
export interface SkillSwitchParams {
  roots: SkillRoot[]
  address: SkillAddress
  /**
   * Absent leaves the field alone.
   */
  modelInvocable?: boolean | null
  userInvocable?: boolean | null
  /**
   * Replaces both invocation switches: off for both, or back to what the skill was before it was switched off.
   */
  enabled?: boolean | null
}
export interface SkillSaveParams {
  roots: SkillRoot[]
  address: SkillAddress
  text: string
  /**
   * Of the file that the text replaces. Absent writes a file that was deleted again.
   */
  version?: string | null
}
export interface SkillSaved {
  version: string
}
export interface SkillDeleteResult {}
export interface SkillNewParams {
  name: string
  description: string
  instructions: string
}
export interface SkillDraft {
  text: string
}
export interface SkillImportParams {
  /**
   * A folder with a SKILL.md, or one Markdown file.
   */
  from: string
}
export interface SkillImportResult {
  /**
   * The skill's main file.
   */
  text: string
  /**
   * Absent when `from` is a file.
   */
  folder?: SkillFolderPreview | null
}
export interface SkillFolderPreview {
  /**
   * Besides the main file.
   */
  files: SkillCopiedFile[]
  skipped: string[]
  /**
   * Of the list of files. Give it to `skills/add`, which then copies nothing that was not shown.
   */
  listing: string
}
export interface SkillCopiedFile {
  path: string
  bytes: number
  looksSecret: boolean
}
export interface SkillRefusalParams {
  /**
   * What dsh's provider logged about a text that was about to be saved.
   */
  warnings: string[]
}
export interface SkillRefusalResult {
  message: string
}
export interface SkillOfferParams {
  location: SetupLocation
  /**
   * The last answer's `touched`, and the files that the model has read or edited since.
   */
  touched?: string[]
}
export interface SkillOfferResult {
  skills: SkillOffered[]
  /**
   * The files that have brought a skill into the offer.
   */
  touched: string[]
  /**
   * A change to one of these can change the offer.
   */
  watch: string[]
  /**
   * What dsh's tool `skill` lacks: the JSON schema of `args`. Absent where we have no skill.
   */
  parameter?: {
    [k: string]: unknown
  }
}
export interface SkillOffered {
  path: string
  name: string
  description: string
  invocation: SkillInvocation
}
export interface SkillLoadParams {
  location: SetupLocation
  path: string
}
export interface SkillLoadResult {
  /**
   * The instructions, with only `${CLAUDE_SKILL_DIR}` and the like filled in.
   */
  text: string
}
/**
 * One call of a command or a skill.
 */
export interface SkillRunParams {
  location: SetupLocation
  /**
   * As for `skills/offer`.
   */
  touched?: string[]
  /**
   * In dsh's spelling or in Claude Code's.
   */
  name: string
  /**
   * The file that dsh's list has under that name, if any. No other skill is run in its place.
   */
  listed?: string | null
  caller: SkillCaller
  /**
   * All that was typed after the name.
   */
  input?: string
  session?: CommandSession
  outputs?: CommandInsertOutput[]
}
export interface SkillRunResult {
  /**
   * Absent when it is none of ours, or not for this caller. dsh then answers the call.
   */
  name?: string | null
  /**
   * Empty while there is something to `run`.
   */
  text: string
  /**
   * For the user: what was not applied or not sent.
   */
  note?: string | null
  run?: CommandInsert | null
  /**
   * What holds once the text is sent. Absent while there is something to `run`, and for our own syntax.
   */
  effect?: CommandEffect | null
}
export interface SkillAddParams {
  roots: SkillRoot[]
  place: SetupScope
  /**
   * The name that dsh read in `text`.
   */
  name: string
  text: string
  /**
   * When this is a folder, its other files are copied too.
   */
  from?: string | null
  /**
   * From the folder's preview. The import is refused if the folder now holds other files.
   */
  listing?: string | null
}
export interface SkillAdded {
  path: string
  /**
   * What was not copied: links that lead out of the folder or to a folder, and special files.
   */
  skipped: string[]
}
export interface AgentListParams {
  location: SetupLocation
}
export interface AgentListResult {
  /**
   * The tool that starts them. Absent when there is no agent, so that the request stays as it is.
   */
  tool?: AgentStartTool | null
  /**
   * The agents with their descriptions. They come as a message, because a change to a tool costs the prompt cache.
   */
  list: string
  /**
   * A change to one of these can change the list.
   */
  watch: string[]
}
export interface AgentStartTool {
  name: string
  description: string
  /**
   * A JSON schema.
   */
  parameters: {
    [k: string]: unknown
  }
  /**
   * The call's result is this text and the new subagent's id.
   */
  beforeId: string
  /**
   * The error for a call whose `prompt` is missing or blank.
   */
  withoutPrompt: string
}
export interface AgentDescribeParams {
  location: SetupLocation
  name: string
  /**
   * The chat's model, then its provider's others.
   */
  models?: string[]
}
export interface AgentDescribeResult {
  /**
   * As the subagent's id will spell it. Absent when there is no such agent; the rest then allows nothing.
   */
  name?: string | null
  /**
   * For the start of its system prompt.
   */
  prompt: string
  /**
   * Absent when it may use every tool.
   */
  tools?: AgentTools | null
  /**
   * What the model is told when it calls another tool.
   */
  denial: string
  file?: string | null
  /**
   * For the gate.
   */
  limit?: ToolLimit | null
  skills: string[]
  /**
   * Absent for the chat's.
   */
  model?: string | null
  /**
   * For the user, when the file's model is not to be had.
   */
  notice?: string | null
  maxTurns?: AgentTurns | null
}
/**
 * Tool names. One that ends in `*` stands for all that start with the rest.
 */
export interface AgentTools {
  allow: string[]
  /**
   * Wins over `allow`.
   */
  deny: string[]
}
export interface AgentTurns {
  /**
   * The most requests to the model in one turn.
   */
  count: number
  /**
   * What the parent is told when the subagent is stopped for that.
   */
  report: string
}
/**
 * What dsh reports for one scope.
 */
export interface InstructionFacts {
  /**
   * The workspace's folder. Absent in the global scope.
   */
  cwd?: string | null
  /**
   * One for each distinct configuration of dsh's loader in the scope; the default preset's comes first.
   */
  loaders: InstructionLoader[]
  /**
   * The injector's setting of that name.
   */
  allowedRoots?: string[]
}
export interface InstructionLoader {
  /**
   * For all files together.
   */
  maxBytes: number
  /**
   * For one file.
   */
  maxSourceBytes: number
  /**
   * The file names that it looks for in a project.
   */
  candidates: string[]
  discovered: InstructionDiscovered[]
  /**
   * What a new session is sent.
   */
  rendered: string
  omitted: InstructionDiscovered[]
  truncated: InstructionCut[]
}
export interface InstructionDiscovered {
  absolutePath: string
  displayPath: string
}
export interface InstructionCut {
  displayPath: string
  includedBytes: number
}
export interface InstructionsList {
  /**
   * The files in dsh's order, followed by the files that can be created.
   */
  files: InstructionFile[]
  /**
   * Absent when dsh loads no instruction files in this scope.
   */
  limits?: InstructionLimits | null
}
export interface InstructionFile {
  id: string
  name: string
  path: string
  personal: boolean
  status: InstructionStatus
  bytes?: number | null
  /**
   * An estimate.
   */
  tokens?: number | null
  /**
   * Of a truncated file.
   */
  includedBytes?: number | null
  /**
   * Where a link leads.
   */
  target?: string | null
  /**
   * A project's link that leads out of the project, into `.git` or to a file that looks like a secret.
   */
  outside: boolean
}
export interface InstructionLimits {
  /**
   * The default preset's, for all files together.
   */
  budgetBytes: number
  /**
   * With dsh's frame.
   */
  usedBytes: number
  usedTokens: number
  /**
   * dsh passes over a larger file.
   */
  sourceBytes: number
  editBytes: number
  /**
   * An open conversation's preset has other limits.
   */
  differ: boolean
}
export interface InstructionParams {
  facts: InstructionFacts
  id: string
  /**
   * For a link that leads outside the project: the target that the user agreed to.
   */
  acceptedTarget?: string | null
}
export interface InstructionText {
  text: string
  version: string
}
export interface InstructionSaveParams {
  facts: InstructionFacts
  id: string
  /**
   * For a link that leads outside the project: the target that the user agreed to.
   */
  acceptedTarget?: string | null
  text: string
  /**
   * Absent creates the file.
   */
  version?: string | null
}
export interface InstructionSaved {
  version: string
}
export interface InstructionDeleteResult {}
export interface ProjectListParams {
  /**
   * Without it there is only personal setup.
   */
  cwd?: string | null
  config?: InjectConfig
  /**
   * The ids of the profile's rows that are switched off. What they would load is listed as excluded.
   */
  rowsOff?: string[]
}
export interface ProjectListResult {
  /**
   * Null in the home folder and above it.
   */
  root?: string | null
  used: boolean
  /**
   * The user has trusted the project, and nothing that it runs has changed since.
   */
  trusted: boolean
  /**
   * The user's own folders of other tools are in use.
   */
  personal: boolean
  plugins: string[]
  items: SetupItem[]
  /**
   * What `use` would load, until the user has said yes or no: "23 rules, 2 servers; about 4,000 tokens".
   */
  offer?: string | null
  /**
   * Why the stored choices could not be read.
   */
  problem?: string | null
}
export interface SetupItem {
  id: string
  path: string
  /**
   * From the project's root, or from `~`.
   */
  shortPath: string
  line?: number | null
  kind: SetupKind
  name?: string | null
  origin: SetupOrigin
  status: SetupStatus
  /**
   * Empty for an active item about which there is nothing to say.
   */
  reason: string
  /**
   * Where its switch stands. Null for an item that has none.
   */
  switchedOn?: boolean | null
  /**
   * Estimated: what it adds to every request once it loads.
   */
  tokens: number
  /**
   * Estimated: what it adds each time that it is called or triggered.
   */
  tokensOnDemand: number
  programs: ReviewedProgram[]
}
export interface ReviewedProgram {
  id: string
  definition: string
  /**
   * The files that it executes. A change to one of them takes the trust away.
   */
  scripts: string[]
  secrets: string[]
  outsideSandbox: boolean
  address?: string | null
  digest: string
  trust: SetupTrust
  /**
   * A unified diff from the version that was trusted.
   */
  difference?: string | null
  /**
   * Each of `scripts` with its text.
   */
  scriptTexts?: SetupScript[]
  /**
   * The project has gained it since the user last chose.
   */
  isNew?: boolean
}
export interface SetupScript {
  /**
   * Below the project's or the plugin's folder.
   */
  name: string
  content: string
}
export interface ProjectOfferResult {
  line?: string | null
}
export interface ProjectChooseParams {
  /**
   * Without it there is only personal setup.
   */
  cwd?: string | null
  config?: InjectConfig
  /**
   * The ids of the profile's rows that are switched off. What they would load is listed as excluded.
   */
  rowsOff?: string[]
  choice: SetupChoice
}
export interface ProjectCommandParams {
  /**
   * Without it there is only personal setup.
   */
  cwd?: string | null
  config?: InjectConfig
  /**
   * The ids of the profile's rows that are switched off. What they would load is listed as excluded.
   */
  rowsOff?: string[]
  /**
   * All that was typed after the command's name.
   */
  input?: string
}
export interface ProjectCommandResult {
  text: string
  /**
   * A choice was made, so the features must look at their files again.
   */
  chose: boolean
}
export interface ChatSettingsParams {
  location?: SetupLocation
  /**
   * As for `project/list`.
   */
  rowsOff?: string[]
  /**
   * The tools that the chats have.
   */
  tools?: string[]
}
export interface ChatSettings {
  /**
   * For the system prompt.
   */
  prompt: string
  subagentPrompt: string
  prelude: ShellPreludes
  /**
   * Of `tools`, those that the model is not shown. The gate refuses a call of one.
   */
  deniedTools: string[]
  /**
   * Present when a new chat starts in plan mode: what to tell the user of a chat that has no such mode.
   */
  withoutPlanMode?: string | null
  /**
   * The agent that a chat runs as.
   */
  agent?: string | null
  /**
   * dsh's messages with instruction files must pass `settings/exclude`.
   */
  hasExcludes: boolean
  /**
   * To tell once in each chat.
   */
  notice?: string | null
  /**
   * The answer holds until one of these is made, changed or deleted.
   */
  files: string[]
}
export interface ShellPreludes {
  bash: string
  pwsh: string
}
export interface InstructionsExcludeParams {
  location: SetupLocation
  /**
   * The folder that the session is in.
   */
  folder: string
  text: string
  source: unknown
}
export interface InstructionsExcludeResult {
  text: string
}
export interface PlanningJudgeParams {
  location: SetupLocation
  /**
   * The folder that the session is in.
   */
  folder?: string | null
  tool: string
  input: unknown
}
export interface PlanningJudgeResult {
  /**
   * For the model. Null if the call may run.
   */
  refusal?: string | null
}
export interface StatsReadParams {
  cwd: string
  config?: InjectConfig
}
/**
 * Tokens are estimates, except the provider's.
 */
export interface StatsReadResult {
  root: string
  sessions: number
  /**
   * Model requests, apart from the requests for titles and summaries.
   */
  requests: number
  /**
   * All that the injector added, summed over every request that held it.
   */
  carriedTokens: number
  /**
   * The part of `carried_tokens` that is no file's: the wording around files, reminders and the index of rules.
   */
  framingTokens: number
  /**
   * The costliest first.
   */
  rules: RuleStats[]
  /**
   * The files that dsh sends itself, such as `AGENTS.md`. They are no part of `carried_tokens`.
   */
  instructions?: RuleStats[]
  /**
   * Rules that load today, and that no log shows.
   */
  neverFired: IdleRule[]
  /**
   * Null when no log has the provider's counts.
   */
  provider?: ProviderUsage | null
  warnings: string[]
}
export interface RuleStats {
  /**
   * From the project's root, so that all worktrees count as one.
   */
  path: string
  sessions: number
  deliveries: number
  /**
   * Its tokens, summed over every request that held a copy.
   */
  carriedTokens: number
  writesHeld: number
  callsRefused: number
  /**
   * How often it sent back an agent that wanted to finish.
   */
  continuations: number
  /**
   * How often it asked, and the user did not agree.
   */
  rejections: number
  /**
   * How often the user let something pass that breaks it.
   */
  waivers: number
  /**
   * Milliseconds since 1970.
   */
  lastUsed: number
  remedy?: string | null
}
export interface IdleRule {
  path: string
  /**
   * What it waits for.
   */
  reason: string
  remedy?: string | null
}
export interface ProviderUsage {
  /**
   * Without the cache hits.
   */
  inputTokens?: number
  cacheReadTokens?: number
  outputTokens?: number
}
export interface RuleListParams {
  place: RulePlace
  /**
   * Also read the project's session logs, of which there may be thousands.
   */
  readsLogs?: boolean
}
/**
 * The new chat for which the rules are shown.
 */
export interface RulePlace {
  config?: InjectConfig
  session?: SessionFacts
}
/**
 * Tokens are estimates.
 */
export interface RuleListResult {
  /**
   * Null outside a project.
   */
  root?: string | null
  rules: ListedRule[]
  totals: RuleTotals
  /**
   * Null unless the logs were read.
   */
  usage?: LoggedUsage | null
  /**
   * The project's rule folders, such as `.cursor/rules`, that nothing loads.
   */
  unloadedFolders: string[]
  /**
   * Those that the user has loaded without the rest of the project's setup.
   */
  loadedFolders: string[]
  warnings: string[]
}
export interface ListedRule {
  /**
   * A switch leaves it as it is.
   */
  id: string
  name: string
  kind: RuleKind
  status: RuleStatus
  reason?: string | null
  /**
   * When its text is sent. Null where it has none.
   */
  sent?: string | null
  /**
   * What it adds to a new chat's first request.
   */
  tokens: number
  /**
   * What it adds once its trigger fires.
   */
  tokensOnDemand: number
  switch?: RuleSwitch | null
  /**
   * Several for a rule that is kept for several tools.
   */
  files: ListedRuleFile[]
  /**
   * Null unless the logs were read.
   */
  usage?: RuleStats | null
}
export interface RuleSwitch {
  /**
   * For the choice `switchAll` of `project/choose`.
   */
  ids: string[]
  isOn: boolean
}
export interface ListedRuleFile {
  /**
   * From the project's root, or from `~`.
   */
  path: string
  tool?: SetupTool | null
  /**
   * It lies outside the project.
   */
  isPersonal: boolean
  status: RuleStatus
  /**
   * Why its text is not sent.
   */
  reason?: string | null
  isEditable: boolean
  guards: ListedGuard[]
  warnings: string[]
}
/**
 * One rule's guard, or one list of a settings file.
 */
export interface ListedGuard {
  action: GuardAction
  /**
   * A new chat has it.
   */
  holds: boolean
  /**
   * Empty for all files. Null for a guard that is not about files.
   */
  files?: string[] | null
  keys: ListedGuardKey[]
  /**
   * `verify` is not run until the user trusts it.
   */
  needsTrust: boolean
  /**
   * What cannot be evaluated.
   */
  problems: string[]
}
export interface ListedGuardKey {
  /**
   * `permissions` for a list of a settings file.
   */
  key: string
  values: string[]
}
export interface RuleTotals {
  /**
   * The rows whose text can be sent or whose guard holds.
   */
  inForce: number
  guards: number
  /**
   * Of a new chat's first request: the rows' `tokens`, and `framingTokens`.
   */
  tokens: number
  /**
   * What is no file's: the wording around the files, the reminder and the index of rules.
   */
  framingTokens: number
}
export interface LoggedUsage {
  sessions: number
  requests: number
  total: RuleStats
  former: RuleStats
  formerPaths: string[]
  framingTokens: number
  provider?: ProviderUsage | null
  warnings: string[]
}
export interface RuleOpenParams {
  place: RulePlace
  /**
   * Absent for a new rule in `.dsh/rules`.
   */
  path?: string | null
}
export interface RuleOpened {
  /**
   * Null for a new rule.
   */
  version?: string | null
  preview: RulePreview
}
/**
 * What a text says.
 */
export interface RulePreview {
  text: string
  /**
   * Null for a header that can only be edited as text.
   */
  form?: RuleForm | null
  sent?: string | null
  /**
   * What keeps the text from being sent, or the guard from being evaluated.
   */
  errors: string[]
  warnings: string[]
}
export interface RuleForm {
  /**
   * Those that the rule's dialect has, set or not.
   */
  fields: RuleField[]
  body: string
}
export interface RuleField {
  /**
   * As the header spells it.
   */
  key: string
  /**
   * The same in every dialect: `files` for the key of the globs, and `activation` for one such as `trigger`.
   */
  role: string
  syntax: RuleFieldSyntax
  choices: string[]
  /**
   * A list has one item on each line.
   */
  value: string
}
export interface EditedRuleParams {
  place: RulePlace
  draft: EditedRule
  /**
   * For a save: that of the file which was opened. Without one the file must not exist.
   */
  version?: string | null
}
export interface EditedRule {
  /**
   * As the list has it. The file need not exist.
   */
  path: string
  /**
   * The whole file, as it was opened or typed.
   */
  text: string
  /**
   * What was typed into the fields of the form of `text`, by their keys.
   */
  fields?: {
    [k: string]: string
  }
  body?: string | null
}
export interface RuleEditResult {}
export interface RuleDeleteParams {
  place: RulePlace
  paths: string[]
}
export interface RecipeListResult {
  recipes: ListedRecipe[]
}
export interface ListedRecipe {
  name: string
  summary: string
  isAdded: boolean
  /**
   * Why it does not fit the project.
   */
  misfit?: string | null
}
export interface RecipeAddParams {
  place: RulePlace
  name: string
}
export interface RuleTryParams {
  place: RulePlace
  call: TriedCall
  /**
   * Tried in the place of its file.
   */
  draft?: EditedRule | null
}
export interface RuleTryResult {
  trial: CallTrial
  /**
   * Otherwise the project was tried as if it were.
   */
  isInUse: boolean
}
export interface CallTrial {
  verdict: TrialVerdict
  /**
   * The names of the rules that it breaks.
   */
  rules: string[]
  /**
   * The refusal as the agent would read it, the question, or the warning.
   */
  reason?: string | null
  isGuarded: boolean
  /**
   * The files whose guards cannot be evaluated in full, whether or not that matters for this call.
   */
  brokenGuards: string[]
}
export interface RuleBacktestParams {
  place: RulePlace
  /**
   * As the list has them. Without any, and without a draft, every rule with a guard, whether it is on or not.
   */
  paths?: string[]
  draft?: EditedRule | null
  commits: number
}
export interface RuleBacktestResult {
  backtest: Backtest
  /**
   * The oldest first.
   */
  chart: CommitSpan[]
}
export interface Backtest {
  root: string
  /**
   * The clone lacks the older commits.
   */
  isShallow: boolean
  rules: BacktestRecord[]
  warnings: string[]
}
export interface BacktestRecord {
  name: string
  /**
   * From the project's root.
   */
  path: string
  action: GuardAction
  tree: TreeMatches
  commits: BacktestRefusals
  sessions: BacktestRefusals
}
export interface TreeMatches {
  matches: number
  files: number
  examples: BacktestExample[]
}
export interface BacktestExample {
  /**
   * The commit with its subject, or the session.
   */
  at?: string | null
  text: string
}
/**
 * Of commits, or of tool calls.
 */
export interface BacktestRefusals {
  checked: number
  refused: number
  examples: BacktestExample[]
}
/**
 * One commit, or in a long history several that follow each other.
 */
export interface CommitSpan {
  commits: number
  /**
   * By any of the rules.
   */
  refused: number
  /**
   * Of the newest, in milliseconds since 1970.
   */
  time: number
  /**
   * The id and the subject of a refused one.
   */
  example?: string | null
}
/**
 * A request that could not be carried out. Programs read `code`; people read `message`.
 */
export interface Failure {
  code: ErrorCode
  message: string
}
