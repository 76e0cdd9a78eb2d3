// The parts of dsh's API that only this row uses.
import type { Disposer, ToolExecution, ToolResult } from '../host.js'

export interface ShellRequest {
  command: string
  dshEnv?: Record<string, string>
}

declare module '../host.js' {
  interface Services {
    shell: { resolve(request: ShellRequest): unknown }
    shellEnv: {
      list(): { contributor: string; key: string }[]
      register(contributor: {
        name: string
        variables: Record<string, { description: string }>
        resolve(execution: ToolExecution): Record<string, string>
      }): Disposer
    }
  }

  interface Events {
    'tools/execute'(execution: ToolExecution, next: () => Promise<ToolResult>): Promise<ToolResult>
  }
}
