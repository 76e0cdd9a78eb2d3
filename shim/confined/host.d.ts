// The parts of dsh's API by which a session is started and confined.
import type { CommitModel } from '../../schemas/protocol.js'
import type { Agent, Disposer } from '../host.js'

declare module '../host.js' {
  interface Agent {
    cancel(cause: { kind: 'disposed' }): void
  }

  interface Tools {
    restrict(filter: { allow?: string[]; deny?: string[] }): Disposer
    guard(check: (execution: ToolExecution) => string | undefined): Disposer
    presentAs(mode: 'native'): Disposer
  }

  interface Events {
    'agent/request'(step: { agent: Agent }, next: () => Promise<object>): Promise<object>
  }

  interface Services {
    sessionTitle: { rename(session: Session, title: string): unknown }
  }

  interface AgentPresets {
    list(): Promise<{ id: string; broken?: unknown }[]>
  }

  interface AgentRegistry {
    create(options: { sessionId: string; meta: { cwd: string }; agentOptions?: CommitModel }): Promise<{ agent: Agent }>
  }

  interface SessionController {
    create(request: {
      sessionId: string
      workspaceId?: string
      cwd?: string
      agentPreset?: string
    }): Promise<{ sessionId: string }>
    agents: { selectForNextRequest(agent: Agent, selection: CommitModel): void }
  }
}
