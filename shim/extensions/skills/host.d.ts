import type { Summary } from '@deepseek-ai/dsh-skill-filesystem'

interface Lookup {
  cwd?: string
  scope?: object
}

declare module '../../host.js' {
  interface Services {
    /** Only handed on to dsh's own functions. */
    fs: unknown
    skills: {
      snapshot(lookup: Lookup): Promise<{ skills: Summary[]; complete: boolean }>
      get(name: string, lookup: Lookup): Promise<{ content: string } | undefined>
      registerProvider(create: (control: { invalidate(): void }) => { name: string; list(): Promise<[]> }): Disposer
    }
  }
}
