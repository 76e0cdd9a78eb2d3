// The types of sandbox.js, and the parts of dsh's API that it uses.
import type { Agent } from './host.js'

export interface SandboxRequest {
  /** Shell text. Pass outside data in `env` or `stdin`, so that it cannot become syntax. */
  command: string
  /** The session's current folder by default. */
  cwd?: string
  stdin?: string
  /** Added to the environment. dsh removes inherited variables that look like secrets, but keeps these. */
  env?: Record<string, string>
  /** dsh lowers it to its own maximum, 10 minutes by default. */
  timeoutMs: number
  /** How much of the end of stdout is kept. By default 64,000 bytes, which is also the limit for stderr. */
  maxOutputBytes?: number
  /** An existing folder, to take the place of a temporary folder that would be emptied after the command. */
  temporaryFolder?: string
  /** Ends the command and its children. */
  signal?: AbortSignal
}

export interface SandboxResult {
  /** Null when a signal ended the command. */
  exitCode: number | null
  timedOut: boolean
  stdout: string
  stderr: string
  /** The start of stdout was dropped. */
  truncated: boolean
  /** The command failed, and its stderr shows that the sandbox refused it something. */
  denied: boolean
}

export interface ShellRequest extends Partial<Pick<SandboxRequest, 'stdin' | 'env' | 'timeoutMs' | 'signal'>> {
  command: string
  workdir?: string
  stdoutMaxBytes?: number
  dshEnv?: Record<string, string>
  sandboxPolicy?: SandboxPolicy
}

export interface SandboxPolicy {
  mode: 'read-only' | 'workspace-write' | 'danger-full-access'
}

interface ShellOutcome {
  exitCode: number | null
  timedOut: boolean
  stdout: { text: string; truncated: boolean }
  stderr: { text: string; truncated: boolean }
  sandbox?: { denied: boolean }
}

declare module './host.js' {
  interface Services {
    /** Puts the sandbox's launcher before a program and its arguments. Not for full access, which it makes read-only. */
    sandbox: { confine(argv: string[], policy: SandboxPolicy): Promise<{ argv: string[] }> }
    sandboxPolicy: { resolve(request: { session: Session }): SandboxPolicy }
    shell: {
      /** Undefined when this profile's shell has no sandbox. */
      sandboxMode?: SandboxPolicy['mode']
      resolve(request: ShellRequest): unknown
      execute(resolved: unknown): Promise<{ result(): Promise<ShellOutcome> }>
    }
    shellEnv: {
      collect(execution: { agent: Agent }): Record<string, string>
      list(): { contributor: string; key: string }[]
      register(contributor: {
        name: string
        variables: Record<string, { description: string }>
        resolve(execution: ToolExecution): Record<string, string>
      }): Disposer
    }
  }
}
