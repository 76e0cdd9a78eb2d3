import { Store, asError, type ClientContext, type Dispose } from '../core'
import type { ConfigSnapshot, Observable, SettingsOperation } from '../core/dsh'
import { ROW_ID, isSame, tidy, type Config, type Entry, type Row, type Settings } from './config'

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
  refusal?: { message: string; isConflict: boolean }
}

export function configOf({ rows, settings }: Draft): Config {
  return { ...settings, entries: rows.map((row) => row.entry) }
}

/**
 * The page shows a draft, which an edit changes at once. A write takes seconds, so one is in flight at a time and
 * the next carries all that has changed meanwhile. dsh's value replaces the draft only when nothing is unsaved.
 */
export class ConfigEditor {
  readonly state = new Store<EditorState>({ status: 'loading', writable: false, saving: false })
  #ctx: ClientContext
  #form: Observable<ConfigSnapshot<Config>>
  /** What dsh held at `#revision`. */
  #saved: Config | undefined
  #revision: number | undefined
  /** dsh's snapshot lags behind our own write; until it has this revision, it is old. */
  #awaitedRevision = 0
  #nextRowId = 0

  constructor(ctx: ClientContext) {
    this.#ctx = ctx
    this.#form = ctx.configForms.get<Config>(ROW_ID)
  }

  start(): Dispose {
    const warnIfUnsaved = (event: Event) => {
      if (this.#current.saving || this.#current.refusal) event.preventDefault()
    }
    window.addEventListener('beforeunload', warnIfUnsaved)
    const unsubscribe = this.#form.subscribe(() => this.#followHost())
    this.#followHost()
    return () => {
      unsubscribe()
      window.removeEventListener('beforeunload', warnIfUnsaved)
    }
  }

  set(change: Partial<Settings>): void {
    this.#edit((draft) => ({ ...draft, settings: { ...draft.settings, ...change } }))
  }

  /** Gives the new row's id. */
  addRow(entry: Entry, index = Infinity): number {
    const id = this.#nextRowId++
    this.#editRows((rows) => rows.toSpliced(index, 0, { id, entry: tidy(entry) }))
    return id
  }

  changeRow(id: number, change: (entry: Entry) => Entry): void {
    this.#editRows((rows) => rows.map((row) => (row.id === id ? { id, entry: tidy(change(row.entry)) } : row)))
  }

  /** Gives what `addRow` needs to put it back. */
  removeRow(id: number): { entry: Entry; index: number } | undefined {
    const before = this.#current.draft?.rows ?? []
    const index = before.findIndex((row) => row.id === id)
    this.#editRows((rows) => rows.filter((row) => row.id !== id))
    return before[index] && { entry: before[index].entry, index }
  }

  moveRow(id: number, by: number): void {
    this.#editRows((rows) => {
      const from = rows.findIndex((row) => row.id === id)
      return rows[from + by] ? rows.toSpliced(from, 1).toSpliced(from + by, 0, rows[from]) : rows
    })
  }

  /** Sends the refused changes again; after a conflict, over what has been saved elsewhere. */
  retry(): void {
    if (this.#current.refusal?.isConflict) this.#revision = undefined
    void this.#save()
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
    if (!value || saving || refusal || revision < this.#awaitedRevision) return this.#update({ status, writable })
    const { entries, ...settings } = value
    const draft = { settings, rows: this.#rowsFor(entries.map(tidy)) }
    this.#saved = configOf(draft)
    this.#revision = revision
    this.#awaitedRevision = 0
    this.#update({ status, writable, draft: isSame(draft, this.#current.draft) ? this.#current.draft : draft })
  }

  /** An entry that is still there keeps its row, and with it the focus and whatever is being typed. */
  #rowsFor(entries: Entry[]): Row[] {
    const unclaimed = [...(this.#current.draft?.rows ?? [])]
    return entries.map((entry) => {
      const index = unclaimed.findIndex((row) => row.entry.path === entry.path)
      const [row] = index < 0 ? [] : unclaimed.splice(index, 1)
      return row && isSame(row.entry, entry) ? row : { id: row?.id ?? this.#nextRowId++, entry }
    })
  }

  #unsaved(): SettingsOperation[] {
    const { draft } = this.#current
    return Object.entries(draft ? configOf(draft) : {})
      .filter(([field, value]) => !isSame(value, this.#saved?.[field as keyof Config]))
      .map(([field, value]) => ({ op: 'set', path: [field], value }))
  }

  async #save(): Promise<void> {
    if (this.#current.saving) return
    let refusal: EditorState['refusal']
    while (this.#unsaved().length) {
      const { draft } = this.#current
      this.#update({ saving: true })
      refusal = await this.#write()
      // An edit made in the meantime may have mended what was refused.
      if (refusal && draft === this.#current.draft) break
      refusal = undefined
    }
    this.#update({ saving: false, refusal })
    this.#followHost()
  }

  /** The form's own `set` would hide the reason for a refusal. */
  async #write(): Promise<EditorState['refusal']> {
    const sent = this.#current.draft
    try {
      const answer = await this.#ctx.remote.settings.mutate(ROW_ID, this.#unsaved(), this.#revision)
      if (!answer.ok) return { message: answer.error.message, isConflict: answer.error.code === 'settings/conflict' }
      this.#saved = sent && configOf(sent)
      this.#awaitedRevision = answer.value.revision
      this.#revision = answer.value.revision
      return undefined
    } catch (error) {
      return { message: asError(error).message, isConflict: false }
    }
  }
}
