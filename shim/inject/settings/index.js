// Saves the settings page's edits, and tells the user when dsh has refused an edit made by hand.
import fs from 'node:fs'
import path from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { loadProfileDirectory, readProfilePatches, reconcileProfilePatches } from '@deepseek-ai/dsh-app-boot'
import { withFileLock, writeFileAtomic } from '@deepseek-ai/dsh-atomic-write'
import { WordedError, messageOf, withCause } from '../../errors.js'
import { inLanguage } from '../../language.js'
import { printOnce } from '../../notices.js'
import { expose } from '../../route.js'
import { currentSettings } from '../../settings.js'
import { LOST } from '../../wording.js'
import { Config } from '../config.js'
import { Merge } from './merge.js'
import { PatchFile, UnusableFile } from './patch-file.js'

/** @import { Context, Disposer, LoaderEntry, Services } from '../../host.js' */
/** @import { Notices } from '../../notices.js' */
/** @import { FileProblem, SaveRequest, SaveResult } from './api.js' */
/** @import { Fields } from './merge.js' */

/** Another dsh process holds the lock while it reloads its profile. */
const LOCK_WAIT_MS = 15_000
const WATCH_INTERVAL_MS = 1000

/**
 * Throws at a value that dsh would refuse.
 * @param {unknown} config
 * @returns {Fields}
 */
const withDefaults = (config) => JSON.parse(JSON.stringify(currentSettings(Config(structuredClone(config)))))

class SettingsFile {
  #ctx
  #profile
  #revision = 0

  /**
   * @param {Context} ctx the row's own
   * @param {Services['profileContext']} profile
   */
  constructor(ctx, profile) {
    this.#ctx = ctx
    this.#profile = profile
    ctx.on('settings/document-updated', (rowId, revision) => {
      if (rowId === this.#row.id) this.#revision = revision
    })
  }

  get #row() {
    return /** @type {LoaderEntry} */ (this.#ctx.fiber.entry).options
  }

  #read() {
    const { patchPath } = this.#profile
    const file = new PatchFile(patchPath, fs.existsSync(patchPath) ? fs.readFileSync(patchPath, 'utf8') : '', this.#row)
    const runScripts = (/** @type {unknown} */ raw) =>
      this.#ctx.waterfall(this.#ctx.fiber, 'internal/config', raw, () => raw)
    return { file, config: file.config((raw) => withDefaults(runScripts(raw))) }
  }

  /** @returns {FileProblem | undefined} why dsh refuses the file as it is now */
  problem() {
    try {
      this.#read()
      return undefined
    } catch (error) {
      if (error instanceof UnusableFile) return error.problem
      throw error
    }
  }

  /**
   * Takes the same two locks as dsh's own writer.
   * @param {SaveRequest} request
   * @returns {Promise<SaveResult>}
   */
  async save(request) {
    const lockFile = path.join(this.#profile.dir, 'package.json')
    const saveLocked = () => withFileLock(lockFile, () => this.#save(request), { waitMs: LOCK_WAIT_MS })
    try {
      return await (this.#ctx.get('hmr')?.runExclusive(saveLocked) ?? saveLocked())
    } catch (error) {
      if (error instanceof UnusableFile) return { problem: error.problem }
      throw error
    }
  }

  /**
   * @param {SaveRequest} request
   * @returns {Promise<SaveResult>}
   */
  async #save({ base, mine, origins, prefer }) {
    const { file, config } = this.#read()
    this.#checkNotOverridden()
    const { entries: baseEntries, ...baseSettings } = withDefaults(base)
    const { entries: myEntries, ...mySettings } = withDefaults(mine)
    const { entries: theirEntries, ...theirSettings } = config
    const merge = new Merge(prefer)
    const settings = merge.fields(baseSettings, mySettings, theirSettings)
    const entries = merge.entries(baseEntries, myEntries, theirEntries, origins)
    if (merge.clashes.length) return { clashes: merge.clashes }

    // Two valid lists can add up to one that is too long.
    withDefaults({ ...settings, entries: entries.map(({ entry }) => entry) })
    const [entryDefaults] = withDefaults({ entries: [{}] }).entries
    await this.#write(file.edit(config, { settings, entries }, entryDefaults))
    await reconcileProfilePatches(this.#ctx.root, readProfilePatches('dsh', this.#profile), 'dsh', [this.#row.id])
    // dsh announces the new revision in a microtask.
    await setImmediate()
    return { revision: this.#revision }
  }

  /** The home folder's patch file and `--patch` come after the profile's, and would replace what we write. */
  #checkNotOverridden() {
    const { dir, installAnchor, patchPath } = this.#profile
    const marker = { id: this.#row.id, config: { isMarker: true } }
    const loaded = { ...loadProfileDirectory('dsh', dir, installAnchor), patches: [marker] }
    const last = readProfilePatches('dsh', this.#profile, loaded).findLast((row) => row.id === marker.id && row.config)
    if (!last?.config?.isMarker) throw new UnusableFile({ kind: 'overridden', file: patchPath })
  }

  /**
   * Keeps a link and the file's permissions.
   * @param {string} text
   */
  #write(text) {
    const { patchPath } = this.#profile
    if (!fs.existsSync(patchPath)) return writeFileAtomic(patchPath, text, { mode: 0o600 })
    return writeFileAtomic(fs.realpathSync(patchPath), text, { mode: fs.statSync(patchPath).mode & 0o777 })
  }
}

/**
 * dsh keeps the previous settings without a word. Say so on stderr at once, and in each chat at its next turn.
 * @param {Context} ctx
 * @param {SettingsFile} settings
 * @param {Notices} notices
 */
function reportRefusedEdits(ctx, settings, notices) {
  /** @type {Disposer | undefined} */
  let stopTelling
  function check() {
    void stopTelling?.()
    const problem = settings.problem()
    if (!problem) return
    const text = withCause(LOST.settingsEdit(problem.file, problem.line), problem.detail)
    printOnce(inLanguage(text), text.en)
    stopTelling = ctx.on('session/event', (session, { type }) => {
      const agent = type === 'turn/start' && !session.header.origin && ctx.get('agents')?.get(session.id)
      if (agent) notices.fail(agent, '', new WordedError(text))
    })
  }
  function checkQuietly() {
    try {
      check()
    } catch (error) {
      printOnce(`The settings file could not be checked: ${messageOf(error)}`)
    }
  }
  ctx.effect(() => {
    const { patchPath } = ctx.profileContext
    fs.watchFile(patchPath, { interval: WATCH_INTERVAL_MS, persistent: false }, checkQuietly)
    return () => fs.unwatchFile(patchPath, checkQuietly)
  })
}

/**
 * @param {Context} ctx
 * @param {Notices} notices
 */
export function exposeSettings(ctx, notices) {
  ctx.inject(['profileContext'], (scoped) => {
    const settings = new SettingsFile(ctx, scoped.profileContext)
    expose(scoped, {
      /** @param {SaveRequest} request */
      'inject/saveSettings': (request) => settings.save(request),
      'inject/checkSettings': () => ({ problem: settings.problem() }),
    })
    reportRefusedEdits(scoped, settings, notices)
  })
}
