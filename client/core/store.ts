import { useSyncExternalStore } from 'react'
import type { Dispose, Observable } from './dsh'

/** A value that outlives components: dsh unmounts a tab or page as soon as the user leaves it. */
export class Store<T> implements Observable<T> {
  #value: T
  #listeners = new Set<() => void>()

  constructor(initial: T) {
    this.#value = initial
  }

  getSnapshot = (): T => this.#value

  subscribe = (listener: () => void): Dispose => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  set(value: T): void {
    this.#value = value
    for (const listener of this.#listeners) listener()
  }

  /** Holds `read()`, now and after every change of `source`. */
  follow(source: Observable<unknown>, read: () => T): Dispose {
    this.set(read())
    return source.subscribe(() => this.set(read()))
  }
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.getSnapshot)
}
