// The parts of dsh's browser API that we use; dsh publishes no types for them. A feature that needs another service
// adds it to `ClientContext` with `declare module '../core/dsh'`.
import type { ComponentType } from 'react'

export type Dispose = () => void

export interface Observable<T> {
  getSnapshot(): T
  subscribe(listener: () => void): Dispose
}

export interface Workspace {
  workspaceId: string
  path: string
  title: string
  sessionIds: string[]
}

export interface SlotOptions {
  name: string
  /** In a list slot. */
  id?: string
  order?: number
  label?: () => string
  /** In a keyed slot. */
  key?: string
}

export interface ConfigSnapshot<Config> {
  status: 'loading' | 'ready' | 'unavailable'
  value: Config | undefined
  revision: number | undefined
  writable: boolean
}

export type SettingsOperation = { op: 'set'; path: string[]; value: unknown } | { op: 'unset'; path: string[] }

export type RemoteAnswer<T> = { ok: true; value: T } | { ok: false; error: { code: string; message: string } }

export interface ClientContext {
  effect(start: () => Dispose): Dispose
  /** Runs `start` while all the services exist. */
  inject(services: readonly string[], start: (ctx: ClientContext) => void): unknown
  on(
    event: 'command/executed',
    listener: (sessionId: string, name: string, result: { kind: string; text?: string }) => unknown,
  ): Dispose
  get(service: 'conversation'):
    | {
        /** Starts the upload of each file that is no image. */
        createDrafts(sessionId: string, files: File[]): { id: string }[]
        releaseDraftAttachments(drafts: { id: string }[]): void
      }
    | undefined
  get(
    service: 'uiWorkspace',
  ): { selection?: Observable<{ sessionId?: string; subagentAddress?: { parentSessionId: string } }> } | undefined
  slots: {
    inject(slot: string, register: () => Dispose): Dispose
    register<Props>(options: SlotOptions, component: ComponentType<Props>): Dispose
  }
  locale: Observable<unknown> & { resolveText(texts: Record<string, string>): string }
  workspaces: { list: Observable<{ items: Workspace[] }> }
  configForms: {
    get<Config>(rowId: string): Observable<ConfigSnapshot<Config>>
    /** Keeps `register`'s work in place while one of the rows runs. A row needs a volatile field to be seen. */
    whileServed(rowIds: string[], register: () => Dispose): Dispose
  }
  remote: {
    settings: {
      mutate(
        rowId: string,
        operations: SettingsOperation[],
        revision: number | undefined,
      ): Promise<RemoteAnswer<{ revision: number }>>
    }
  }
}
