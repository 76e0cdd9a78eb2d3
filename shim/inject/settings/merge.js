// A three-way merge of the settings: what the user changed since `base`, applied to what the file holds now.
// It is here and not in the sidecar, because the settings must stay editable while the sidecar is down.
import { isDeepStrictEqual as isEqual } from 'node:util'

/** @import { Clash, SaveRequest } from './api.js' */

/** @typedef {Record<string, any>} Fields */
/** @typedef {{ entry: Fields, source?: number }} MergedEntry `source` is its index in the file, unless it is new */

/**
 * @param {unknown} value
 * @returns {value is Fields}
 */
export const isFields = (value) => value instanceof Object && !Array.isArray(value)

/**
 * Entries have no ids, so each of `base` is looked for in `theirs` by its content, then by its path, and at last as
 * an entry whose path alone was changed.
 * @param {Fields[]} base
 * @param {Fields[]} theirs
 * @param {(index: number) => boolean} isChangedByMe
 * @returns {(number | undefined)[]} for each of `base`, its index in `theirs`
 */
function align(base, theirs, isChangedByMe) {
  /** @type {(number | undefined)[]} */
  const found = base.map(() => undefined)
  const unclaimed = new Set(theirs.keys())
  /** @type {((from: number, to: number) => boolean)[]} */
  const likenesses = [
    (from, to) => from === to && isEqual(base[from], theirs[to]),
    (from, to) => base[from].path === theirs[to].path && isEqual(base[from], theirs[to]),
    (from, to) => base[from].path === theirs[to].path,
    (from, to) =>
      to === (from ? (found[from - 1] ?? NaN) + 1 : 0) &&
      isEqual({ ...base[from], path: '' }, { ...theirs[to], path: '' }),
  ]
  for (const isLike of likenesses) {
    for (const from of base.keys()) {
      if (found[from] !== undefined) continue
      found[from] = [...unclaimed].find((to) => isLike(from, to))
      unclaimed.delete(found[from] ?? -1)
    }
  }
  // When it is unclear which of two entries with one path is gone, it is the one that I changed. My change is then
  // asked about, and does not overwrite the entry that stayed.
  for (const [from, to] of found.entries()) {
    if (to === undefined || !isChangedByMe(from)) continue
    const couldBeIt = (/** @type {Fields} */ other) =>
      other.path === theirs[to].path && (isEqual(other, theirs[to]) || !isEqual(base[from], theirs[to]))
    const twin = base.findIndex((other, at) => found[at] === undefined && !isChangedByMe(at) && couldBeIt(other))
    if (twin < 0) continue
    found[twin] = to
    found[from] = undefined
  }
  return found
}

/** @param {number[]} numbers */
const sorted = (numbers) => numbers.toSorted((a, b) => a - b)

export class Merge {
  /** @type {Clash[]} */
  clashes = []
  #prefer

  /** @param {SaveRequest['prefer']} prefer */
  constructor(prefer) {
    this.#prefer = prefer
  }

  /**
   * @param {Clash} clash
   * @returns {boolean} whether my side wins it
   */
  #settle(clash) {
    if (!this.#prefer) this.clashes.push(clash)
    return this.#prefer === 'mine'
  }

  /**
   * @param {Fields} base
   * @param {Fields} mine
   * @param {Fields} theirs
   * @param {string} [path] of the entry that these are fields of
   * @returns {Fields}
   */
  fields(base, mine, theirs, path) {
    const merged = { ...theirs }
    for (const key of new Set([...Object.keys(mine), ...Object.keys(base)])) {
      const [was, my, their] = [base[key], mine[key], theirs[key]]
      if (isEqual(was, my) || isEqual(my, their)) continue
      if (isEqual(was, their)) {
        merged[key] = my
      } else if ([was, my, their].every(isFields)) {
        merged[key] = this.fields(was, my, their, path)
      } else if ([was, my, their].every(Array.isArray)) {
        const isKept = (/** @type {unknown} */ item) =>
          !was.includes(item) || (my.includes(item) && their.includes(item))
        merged[key] = [...new Set([...their, ...my])].filter(isKept)
      } else if (this.#settle({ kind: 'value', path, key, mine: my, theirs: their })) {
        merged[key] = my
      }
    }
    return merged
  }

  /**
   * @param {Fields[]} base
   * @param {Fields[]} mine
   * @param {Fields[]} theirs
   * @param {SaveRequest['origins']} origins
   * @returns {MergedEntry[]}
   */
  entries(base, mine, theirs, origins) {
    const inTheirs = align(base, theirs, (origin) => !isEqual(base[origin], mine[origins.indexOf(origin)]))
    /** By their index in the file. @type {Map<number, MergedEntry>} */
    const kept = new Map(theirs.map((entry, source) => [source, { entry, source }]))
    for (const [origin, source] of inTheirs.entries()) {
      if (source === undefined) continue
      const entry = this.#entry(base[origin], mine[origins.indexOf(origin)], theirs[source])
      if (entry) kept.set(source, { entry, source })
      else kept.delete(source)
    }

    const sourceOf = origins.map((origin) => (origin === null ? undefined : inTheirs[origin]))
    const merged = this.#order(kept, origins, inTheirs)
    const addedThere = theirs.filter((_, source) => !inTheirs.includes(source))
    /** @type {MergedEntry | undefined} */
    let previous
    for (const [index, entry] of mine.entries()) {
      const [origin, source] = [origins[index], sourceOf[index]]
      if (source !== undefined) {
        previous = kept.get(source) ?? previous
      } else if (this.#isToAdd(entry, origin === null ? undefined : base[origin], addedThere)) {
        const isAppended = sourceOf.slice(index).every((later) => later === undefined)
        const position = previous ? merged.indexOf(previous) + 1 : 0
        previous = { entry }
        merged.splice(isAppended ? merged.length : position, 0, previous)
      }
    }
    return merged
  }

  /**
   * An entry that the file still has.
   * @param {Fields} base
   * @param {Fields | undefined} mine undefined when I removed it
   * @param {Fields} theirs
   * @returns {Fields | undefined}
   */
  #entry(base, mine, theirs) {
    const path = base.path ?? ''
    if (isEqual(base, theirs) || isEqual(mine, theirs)) return mine
    if (isEqual(base, mine)) return theirs
    // A renamed entry may as well be another one in the place of a removed one, so my change is not applied unasked.
    const isRenamed = theirs.path !== base.path
    if (isRenamed && !this.#settle({ kind: 'renamed', path, theirs: theirs.path ?? '' })) return theirs
    if (!mine) return this.#settle({ kind: 'changedThere', path }) ? undefined : theirs
    return this.fields(base, mine, theirs, path)
  }

  /**
   * An entry of mine that the file does not have.
   * @param {Fields} mine
   * @param {Fields | undefined} base undefined when I added it
   * @param {Fields[]} addedThere
   */
  #isToAdd(mine, base, addedThere) {
    if (mine.path && addedThere.some((theirs) => isEqual(mine, theirs))) return false
    if (!base) return true
    return !isEqual(base, mine) && this.#settle({ kind: 'removedThere', path: base.path ?? '' })
  }

  /**
   * The entries that both sides have take my order if I moved any; those that only the file has stay where they are.
   * @param {Map<number, MergedEntry>} kept
   * @param {SaveRequest['origins']} origins
   * @param {(number | undefined)[]} inTheirs
   * @returns {MergedEntry[]}
   */
  #order(kept, origins, inTheirs) {
    const shared = origins.filter((origin) => origin !== null).filter((origin) => kept.has(inTheirs[origin] ?? -1))
    const toSources = (/** @type {number[]} */ list) => list.map((origin) => /** @type {number} */ (inTheirs[origin]))
    const [baseOrder, myOrder] = [toSources(sorted(shared)), toSources(shared)]
    const theirOrder = sorted(myOrder)
    const isMineNew = !isEqual(myOrder, baseOrder) && !isEqual(myOrder, theirOrder)
    const usesMine = isMineNew && (isEqual(theirOrder, baseOrder) || this.#settle({ kind: 'order' }))
    if (!usesMine) return [...kept.values()]
    return [...kept].map(([source, own]) => kept.get(myOrder[theirOrder.indexOf(source)]) ?? own)
  }
}
