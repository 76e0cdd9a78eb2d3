import type { Message } from '../../host.js'

declare module '../../host.js' {
  interface Agent {
    inbox: { nextTurn: readonly Message[]; nextStep: readonly Message[]; remove(messageId: string): boolean }
    cancel(cause: { kind: 'hook'; reason: string }, options: { keepInbox: boolean }): void
  }

  interface PostToolDecision {
    kind: 'accept' | 'block'
    content?: ContentBlock[]
    additionalContexts?: Message[]
  }

  interface FileTarget {
    targetKey: unknown
  }

  interface Session {
    /** The log from that event on. */
    snapshotEvents(fromSeq: number): (SessionEvent & { time: number })[]
  }

  /** The service `fs`. */
  interface FileSystem {
    stat(target: FileTarget): Promise<{ version: unknown } | undefined>
    processPath(target: FileTarget): string
  }

  interface Events {
    /** Not awaited, and not delivered when dsh shuts down. */
    'agent/disposed'(event: { agent: Agent }): void
    'approval/request'(request: ApprovalRequest, next: () => Promise<ApprovalOutcome>): Promise<ApprovalOutcome>
    /** The agent has read or written a file. dsh lets it edit the file while that has this version. */
    'fs/observed'(target: FileTarget, state: { kind: string; version?: unknown }, actor?: { agent?: Agent }): void
    'user-questions/request'(
      request: { agent?: Agent; questions: Question[] },
      next: () => Promise<unknown>,
    ): Promise<unknown>
    /** Also for calls that were denied. */
    'tools/post-execute'(
      execution: ToolExecution,
      result: ToolResult,
      next: () => Promise<PostToolDecision>,
    ): Promise<PostToolDecision>
  }

  interface Context {
    root: Context
    emit(name: 'fs/observed', ...args: Parameters<Events['fs/observed']>): void
    waterfall(
      target: object,
      name: 'tools/pre-execute',
      ...args: Parameters<Events['tools/pre-execute']>
    ): Promise<ToolDecision>
    waterfall(target: object, name: 'tools/execute', ...args: Parameters<Events['tools/execute']>): Promise<ToolResult>
  }
}
