import type { Agent, ContentBlock, Message } from '../../host.js'

declare module '../../host.js' {
  interface Tools {
    /** Those that the agent can see. */
    schemas(agent: Agent): { name: string }[]
  }

  interface Agent {
    cancel(cause: { kind: 'parent' }): void
  }

  interface Services {
    llm: {
      listModels(provider: string): Promise<{ id: string }[]>
      stream(
        request: Agent['options'] & { system: string; messages: Message[]; signal: AbortSignal },
      ): AsyncIterable<unknown>
    }
    subagents: {
      resolveMaxDepth(): number | undefined
      startActivation(start: {
        provider: 'spawn'
        childId: string
        label: string
        delivery: 'parent' | 'caller'
        signal: AbortSignal
        request: { parent: Agent; prompt: ContentBlock[]; maxDepth?: number; agentOptions?: { model: string } }
      }): Promise<{
        childId: string
        result: Promise<{ output: ContentBlock[]; stopReason: string; diagnostic?: string }>
        dispose(): Promise<void>
      }>
    }
  }
}
