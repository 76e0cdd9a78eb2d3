import fs from 'node:fs'
import path from 'node:path'
import { Home } from './home.js'
import { ScriptedModel } from './model.js'
import { DshProcess, assertActivated } from './process.js'
import { Session } from './session.js'
import { waitFor, withDeadline } from './wait.js'

export const ROUTE = '/api/prompt-file-injector/call'

/**
 * Boots a real `dsh web` on a scratch home, with this checkout's package and a scripted model.
 *
 * - `config`: `{ rowId: config }` at boot; still writable through settings
 * - `plugins`: paths or URLs of single-file test plugins; a row's id is its file's name
 * - `patch`: more rows for the profile's cordis.patch.yml
 * - `homeFiles`: files under the home folder, such as `{ '.dsh/AGENTS.md': '…' }`
 * - `parent`: where to make the home, in place of the temporary folder, which dsh's sandbox hides
 * - `env`: more variables; `undefined` takes one out
 * - `installed: false`: a dsh without our package
 * - `browser: true`: a host that a browser can open
 * - `keepRows`: dsh rows from unused-rows.js that this test needs after all
 * - `allowInactive: true`: do not fail when a row does not activate
 * - `home`: a `Home` made earlier, which then brings all of the above but the last
 */
export async function startHost(options = {}) {
  const host = new Host(options.home ?? new Home(options), await ScriptedModel.start(), options)
  await host.start()
  return host
}

class Host {
  #dsh
  #allowInactive
  #pending = new Map()
  #nextId = 0
  #cookie

  constructor(home, model, { allowInactive }) {
    this.home = home
    this.model = model
    this.#allowInactive = allowInactive
  }

  /** What the current (or last) process has printed. */
  get stderr() {
    return this.#dsh.stderr
  }

  get pid() {
    return this.#dsh.child.pid
  }

  /** The text of the profile's cordis.patch.yml, where settings are stored. */
  get storedSettings() {
    return fs.readFileSync(path.join(this.home.profile('web'), 'cordis.patch.yml'), 'utf8')
  }

  /** Boots after `stop()`. `installed` adds or removes our package first; `env` applies to this boot. */
  async start({ installed, env } = {}) {
    if (installed !== undefined) this.home.setInstalled('web', installed)
    const args = ['web', '--patch', this.#driverPatch(), '--no-open', '--host', '127.0.0.1', '--port', '0']
    const dsh = new DshProcess(args, {
      cwd: this.home.root,
      env: this.home.environment(this.model.url, env),
      ipc: true,
    })
    this.#dsh = dsh
    this.#cookie = undefined
    this.#pending = new Map()
    dsh.child.on('message', ({ id = 'ready', ...answer }) => this.#pending.get(id)?.(answer))
    try {
      await this.#answerTo('ready', 'dsh to boot')
      /** The address to open, with its token. */
      this.url = await waitFor(() => /^dsh web: (http\S+)/m.exec(dsh.stdout)?.[1])
      if (!this.#allowInactive) assertActivated(dsh.stderr)
    } catch (error) {
      dsh.killGroup()
      throw error
    }
  }

  async stop(signal) {
    await this.#dsh.stop(signal)
  }

  /** Boots again on the same home. A `Session` from before resumes at its next use. */
  async restart(options) {
    await this.stop()
    await this.start(options)
  }

  /**
   * Runs `fn(ctx, args, { agent, state, load })` inside dsh (see plugins/driver.js). `fn` travels as source text, so it
   * sees none of the test's variables; `args` and the result travel as JSON. Reach services with `ctx.get(name)`.
   */
  run(fn, args) {
    const id = this.#nextId++
    const answer = this.#answerTo(id, String(fn))
    this.#dsh.child.send({ id, source: String(fn), args }, () => {})
    return answer
  }

  project(files, options) {
    return this.home.project(files, options)
  }

  /** Registers a folder as a workspace. Gives `{ id, path }`. */
  workspace(folder, title = path.basename(folder)) {
    return this.run(
      async (ctx, args) => {
        const workspace = await ctx.get('workspaceRegistry').create(args.folder, args.title)
        return { id: workspace.id, path: workspace.path }
      },
      { folder, title },
    )
  }

  /** A blank session in `workspace`, in `cwd`, or in a new project made of `files`. */
  async session({ workspace, files, cwd = workspace?.path ?? this.project(files), preset, model, permission } = {}) {
    const request = { ...(workspace ? { workspaceId: workspace.id } : { cwd }), agentPreset: preset }
    const { sessionId } = await this.run((ctx, args) => ctx.get('sessionController').create(args), request)
    const session = new Session(this, sessionId, cwd)
    if (model) await session.selectModel(model)
    if (permission) await session.command(`/permission ${permission}`)
    return session
  }

  /** A session that exists already, live or on disk. */
  async resume(sessionId) {
    const cwd = await this.run(async (_, id, { agent }) => (await agent(id)).session.header.cwd, sessionId)
    return new Session(this, sessionId, cwd)
  }

  /** Changes some fields of a row's config as the settings page does. Rejects when dsh refuses the value. */
  updateSettings(rowId, fields) {
    return this.run((ctx, args) => ctx.get('settings').update(args.rowId, args.fields), { rowId, fields })
  }

  /** Flips a row's switch as the Plugins page does. */
  setRowEnabled(rowId, enabled) {
    return this.run(
      async (ctx, args) => {
        const manager = ctx.get('pluginManager')
        const row = (await manager.listPlugins()).find((plugin) => plugin.patchId === args.rowId)
        const outcome = await manager.setPluginEnabled(row.entryId, args.enabled)
        if (outcome.error) throw new Error(JSON.stringify(outcome.error))
      },
      { rowId, enabled },
    )
  }

  /** Posts to our browser route and gives the `Response`. */
  async post(body, { cookie = true, headers } = {}) {
    const url = new URL(ROUTE, this.url)
    const login = cookie ? { cookie: await this.#login() } : {}
    return fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', origin: url.origin, ...login, ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    })
  }

  /** Calls a method as the browser does. Gives its result, or rejects with the route's `message`, `code` and `data`. */
  async call(method, params = {}) {
    const response = await this.post({ method, params })
    const isJson = response.headers.get('content-type')?.includes('json')
    const { result, error } = isJson ? await response.json() : { error: { message: `HTTP ${response.status}` } }
    if (error) throw Object.assign(new Error(error.message), error, { status: response.status })
    return result
  }

  async #login() {
    this.#cookie ??= (await fetch(this.url, { redirect: 'manual' })).headers.getSetCookie()[0].split(';')[0]
    return this.#cookie
  }

  #driverPatch() {
    const profile = this.home.profile('web')
    const driver = path.join(profile, 'test-driver.mjs')
    fs.copyFileSync(new URL('plugins/driver.js', import.meta.url), driver)
    const patch = path.join(profile, 'test-driver.yml')
    fs.writeFileSync(patch, JSON.stringify([{ insert: [{ id: 'test-driver', name: driver }] }]))
    return patch
  }

  async #answerTo(id, what) {
    const dsh = this.#dsh
    const answered = new Promise((resolve) => this.#pending.set(id, resolve))
    const died = dsh.exited.then(() => ({ error: { message: `dsh has exited. Its stderr:\n${dsh.stderr}` } }))
    const explain = () => `Timed out waiting for ${what}\ndsh's stderr:\n${dsh.stderr}`
    const { result, error } = await withDeadline(Promise.race([answered, died]), explain)
    this.#pending.delete(id)
    if (error) throw Object.assign(new Error(error.message), error)
    return result
  }
}
