import type { InjectConfig } from '../../schemas/protocol'

export const ROW_ID = 'prompt-file-injector'
// dsh refuses a write past these; checking first lets the page say so beside the field.
export const MAX_ENTRIES = 1000
export const MAX_CAP_BYTES = 4 * 1024 ** 2
/** A folder that is absolute or starts with `~`. */
export const ROOTED = /^\s*["'“‘]?\s*($|~|[/\\]|[A-Za-z]:)/

/** As dsh gives it: with every default filled in. */
export type Config = Required<InjectConfig>
export type Settings = Omit<Config, 'entries'>
export type Entry = Config['entries'][number]
export type Mode = NonNullable<Entry['mode']>
export type Conditions = NonNullable<Entry['when']>

export const MODES: readonly Mode[] = ['system', 'everyRound', 'whenNeeded', 'agents']

/** An entry with an identity that stays the same while rows are added, moved and deleted. It is never stored. */
export interface Row {
  id: number
  entry: Entry
}

const ENTRY_DEFAULTS: Record<string, unknown> = { enabled: true, audience: 'all', imports: false }

function isEmpty(value: unknown): boolean {
  return (
    value === undefined || value === null || value === '' || (typeof value === 'object' && !Object.keys(value).length)
  )
}

function without<T extends object>(fields: T, drop: (value: unknown, key: string) => boolean): T {
  const kept = Object.entries(fields).filter(([key, value]) => !drop(value, key))
  return Object.fromEntries(kept) as T
}

/** The entry without empty and default values, so that the stored YAML stays as short as a person would write it. */
export function tidy(entry: Entry): Entry {
  const when = without(entry.when ?? {}, isEmpty)
  return without({ ...entry, when }, (value, key) => isEmpty(value) || value === ENTRY_DEFAULTS[key])
}

/** Equality of JSON values, whatever the order of their keys. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false
  const fields = Object.entries(a)
  return fields.length === Object.keys(b).length && fields.every(([key, value]) => isSame(value, Reflect.get(b, key)))
}

/** dsh keeps one list of AGENTS names for all sessions, so that mode can have no scope or condition. */
export function withMode(entry: Entry, mode: Mode): Entry {
  return mode === 'agents' ? { ...entry, mode, workspaceId: undefined } : { ...entry, mode }
}

export function scopeOf(entry: Entry): string | undefined {
  return entry.mode === 'agents' ? undefined : (entry.workspaceId ?? undefined)
}

/** For each row that repeats an earlier one wherever both apply, the number of that earlier row. */
export function findDuplicates(rows: Row[]): Map<number, number> {
  const duplicates = new Map<number, number>()
  const seen = new Map<string, { number: number; scope: string | undefined }[]>()
  rows.forEach(({ id, entry }, index) => {
    if (!entry.path || entry.enabled === false) return
    const path = entry.path.trim().replace(/^\.\/|\/$/g, '')
    const key = JSON.stringify([path, entry.mode, entry.mode === 'agents' || [entry.audience, entry.when]])
    const scope = scopeOf(entry)
    const earlier = seen.get(key) ?? []
    const twin = earlier.find((other) => !other.scope || !scope || other.scope === scope)
    if (twin) duplicates.set(id, twin.number)
    earlier.push({ number: index + 1, scope })
    seen.set(key, earlier)
  })
  return duplicates
}
