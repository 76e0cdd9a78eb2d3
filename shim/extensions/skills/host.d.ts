import type { Located, Summary } from '@deepseek-ai/dsh-skill-filesystem'

export interface Lookup {
  cwd?: string
  scope?: object
}

interface Provider {
  name: string
  list(lookup: Lookup): Promise<(Summary & Located)[]>
  get(candidate: Summary & Located, lookup: Lookup): Promise<Summary & { content: string }>
}

declare module '../../host.js' {
  interface Events {
    'skills/change'(): void
  }

  interface Services {
    /** Only handed on to dsh's own functions. */
    fs: unknown
    skills: {
      snapshot(lookup: Lookup): Promise<{ skills: Summary[]; complete: boolean }>
      get(name: string, lookup: Lookup): Promise<(Summary & { content: string }) | undefined>
      registerProvider(create: (control: { invalidate(): void }) => Provider): Disposer
    }
  }
}
