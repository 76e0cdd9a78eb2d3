import '../../host.js'

declare module '../../host.js' {
  interface Events {
    'agent-preset/selected'(sessionId: string, presetId: string): void
    'agent/status'(event: { agent: Agent; status: Agent['status'] }): void
    /** In any scope. */
    'commands/change'(): void
  }

  interface Session {
    /** The settings of the last request to the model. */
    requestHeader(): { config: { provider?: string; model?: string; reasoningEffort?: string } } | undefined
  }

  interface Commands {
    list(scope: object | undefined): readonly Omit<Command, 'handler'>[]
  }
}
