import type { Clash, FileProblem, SaveRequest, SaveResult } from '../../shim/inject/settings/api'
import { Store, asError, call, warnBeforeLeaving, type ClientContext, type Dispose } from '../core'
import type { ConfigSnapshot, Observable } from '../core/dsh'
import { ROW_ID, isSame, tidy, type Config, type Entry, type Row, type Settings } from './config'

declare module '../core/route' {
  interface ShimMethods {
    'inject/saveSettings': { params: SaveRequest; result: SaveResult }
    'inject/checkSettings': { params: object; result: { problem?: FileProblem } }
  }
}

export type Refusal = { clashes: Clash[] } | { problem: FileProblem } | { message: string }

/** A row that was taken out, and what `restoreRow` needs to put it back. */
export interface RemovedRow {
  row: Row
  index: number
}

export interface Draft {
  rows: Row[]
  settings: Settings
}

export interface EditorState {
  status: ConfigSnapshot<Config>['status']
  writable: boolean
  draft?: Draft
  saving: boolean
  /** The last write failed, and the draft still holds it. */
  refusal?: Refusal
}

export function configOf({ rows, settings }: Draft): Config {
  return { ...settings, entries: rows.map((row) => row.entry) }
}

/**
 * The page shows a draft, which an edit changes at once. A write takes seconds, so one is in flight at a time and
 * the next carries all that has changed meanwhile. The host merges each into the file, so changes made elsewhere stay.
 * dsh's value replaces the draft only when nothing is unsaved and nothing is being typed.
 */
export class ConfigEditor {
  readonly state = new Store<EditorState>({ status: 'loading', writable: false, saving: false })
  #form: Observable<ConfigSnapshot<Config>>
  /** The draft as it was last loaded or saved. The user's unsaved changes are the difference. */
  #base: Draft | undefined
  /** dsh's snapshot lags behind our own write; until it has this revision, it is old. */
  #awaitedRevision = 0
  #nextRowId = 0
  #holds = 0

  constructor(ctx: ClientContext) {
    this.#form = ctx.configForms.get<Config>(ROW_ID)
  }

  start(): Dispose {
    const stopWarning = warnBeforeLeaving(() => this.#current.saving || Boolean(this.#current.refusal))
    const unsubscribe = this.#form.subscribe(() => this.#followHost())
    this.#followHost()
    return () => {
      unsubscribe()
      stopWarning()
    }
  }

  /**
   * Keeps the rows as they are while a field holds typed text. That text is then merged as a change of the row that the
   * user saw, so a row that was renamed or removed elsewhere is asked about.
   */
  readonly hold = (): Dispose => {
    this.#holds++
    return () => {
      this.#holds--
      this.#followHost()
    }
  }

  set(change: Partial<Settings>): void {
    this.#edit((draft) => ({ ...draft, settings: { ...draft.settings, ...change } }))
  }

  /** Gives the new row's id. */
  addRow(entry: Entry): number {
    const id = this.#nextRowId++
    this.#editRows((rows) => [...rows, { id, entry: tidy(entry) }])
    return id
  }

  changeRow(id: number, change: (entry: Entry) => Entry): void {
    this.#editRows((rows) => rows.map((row) => (row.id === id ? { id, entry: tidy(change(row.entry)) } : row)))
  }

  removeRow(id: number): RemovedRow | undefined {
    const before = this.#current.draft?.rows ?? []
    const index = before.findIndex((row) => row.id === id)
    this.#editRows((rows) => rows.filter((row) => row.id !== id))
    return before[index] && { row: before[index], index }
  }

  restoreRow({ row, index }: RemovedRow): void {
    this.#editRows((rows) => rows.toSpliced(index, 0, row))
  }

  moveRow(id: number, by: number): void {
    this.#editRows((rows) => {
      const from = rows.findIndex((row) => row.id === id)
      return rows[from + by] ? rows.toSpliced(from, 1).toSpliced(from + by, 0, rows[from]) : rows
    })
  }

  /** Sends the refused changes again. `prefer` settles only what clashes; the other changes of both sides stay. */
  retry(prefer?: SaveRequest['prefer']): void {
    void this.#save(prefer)
  }

  discard(): void {
    this.#awaitedRevision = 0
    this.#update({ refusal: undefined })
    this.#followHost()
  }

  get #current(): EditorState {
    return this.state.getSnapshot()
  }

  #update(change: Partial<EditorState>): void {
    this.state.set({ ...this.#current, ...change })
  }

  #editRows(change: (rows: Row[]) => Row[]): void {
    this.#edit((draft) => ({ ...draft, rows: change(draft.rows) }))
  }

  #edit(change: (draft: Draft) => Draft): void {
    const { draft } = this.#current
    if (!draft) return
    this.#update({ draft: change(draft) })
    void this.#save()
  }

  #followHost(): void {
    const { status, writable, value, revision = 0 } = this.#form.getSnapshot()
    const { saving, refusal } = this.#current
    const isBusy = saving || refusal || this.#holds > 0
    if (!value || isBusy || revision < this.#awaitedRevision) return this.#update({ status, writable })
    const { entries, ...settings } = value
    const draft = { settings, rows: this.#rowsFor(entries.map(tidy)) }
    this.#base = draft
    this.#awaitedRevision = 0
    this.#update({ status, writable, draft: isSame(draft, this.#current.draft) ? this.#current.draft : draft })
  }

  /** An entry that is still there keeps its row, and with it the focus. Of rows with one path, an unchanged one is first. */
  #rowsFor(entries: Entry[]): Row[] {
    const unclaimed = [...(this.#current.draft?.rows ?? [])]
    const claim = (fits: (other: Entry) => boolean): Row | undefined => {
      const index = unclaimed.findIndex((row) => fits(row.entry))
      return index < 0 ? undefined : unclaimed.splice(index, 1)[0]
    }
    const unchanged = entries.map((entry) => claim((other) => isSame(other, entry)))
    return entries.map(
      (entry, index) =>
        unchanged[index] ?? { id: claim((other) => other.path === entry.path)?.id ?? this.#nextRowId++, entry },
    )
  }

  async #save(prefer?: SaveRequest['prefer']): Promise<void> {
    if (this.#current.saving) return
    let refusal: Refusal | undefined
    while (this.#base && this.#current.draft && !isSame(this.#base, this.#current.draft)) {
      const { draft } = this.#current
      this.#update({ saving: true })
      refusal = await this.#write(this.#base, draft, prefer)
      prefer = undefined
      // An edit made in the meantime may have mended what was refused.
      if (refusal && draft === this.#current.draft) break
      refusal = undefined
    }
    this.#update({ saving: false, refusal })
    this.#followHost()
  }

  async #write(base: Draft, mine: Draft, prefer: SaveRequest['prefer']): Promise<Refusal | undefined> {
    const indexInBase = new Map(base.rows.map((row, index) => [row.id, index]))
    const origins = mine.rows.map((row) => indexInBase.get(row.id) ?? null)
    try {
      const result = await call('inject/saveSettings', { base: configOf(base), mine: configOf(mine), origins, prefer })
      if (!('revision' in result)) return result
      this.#base = mine
      this.#awaitedRevision = result.revision
      return undefined
    } catch (error) {
      return { message: asError(error).message }
    }
  }
}
