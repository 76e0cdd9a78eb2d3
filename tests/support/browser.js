import fs from 'node:fs'
import path from 'node:path'
import { chromium } from 'playwright-core'
import { buildClient } from '../../scripts/build-client.mjs'
import { CHECKOUT, SCRATCH, ensureChromium } from '../../scripts/setup/index.mjs'
import { audit } from './audit.js'
import { startHost } from './host.js'
import { PATIENCE_MS, waitFor } from './wait.js'

const QUIET_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]
const SCREENSHOTS = path.join(SCRATCH, 'screenshots')

/** The labels of dsh's own controls. */
const LABELS = {
  en: { plugins: 'Plugins', back: 'Back to plugins', send: 'Send message' },
  zh: { plugins: '插件', back: '返回插件', send: '发送消息' },
}

/** Builds the client, then boots a host that a browser can open. Takes the options of `startHost`. */
export async function startBrowserHost(options) {
  await buildClient()
  return startHost({ ...options, browser: true })
}

/** Opens dsh's web app in Chromium. Create workspaces first: without one, dsh makes its own. */
export async function openApp(host, { locale = 'en', theme = 'light', viewport = { width: 1280, height: 900 } } = {}) {
  const browser = await chromium.launch({ executablePath: ensureChromium(), args: QUIET_FLAGS, timeout: PATIENCE_MS })
  try {
    const browserLocale = locale === 'zh' ? 'zh-CN' : 'en-US'
    const page = await browser.newPage({ locale: browserLocale, colorScheme: theme, viewport, reducedMotion: 'reduce' })
    page.setDefaultTimeout(Number(process.env.DSH_TEST_TIMEOUT_MS ?? PATIENCE_MS))
    const app = new App(host, browser, page, locale)
    await page.goto(host.url)
    await app.ready()
    // The app opens a chat by itself, which must not race with a test's first click.
    await waitFor(() => app.openSessionId(), { what: 'the app to open a chat' })
    return app
  } catch (error) {
    await browser.close()
    throw error
  }
}

class App {
  /** Uncaught errors in the page, and what our client has logged as an error. */
  errors = []
  #browser

  constructor(host, browser, page, locale) {
    this.host = host
    /** Playwright's page */
    this.page = page
    this.locale = locale
    this.#browser = browser
    page.on('pageerror', (error) => this.errors.push(error.stack))
    page.on('console', (message) => {
      if (message.type() === 'error' && message.text().includes('prompt-file-injector:'))
        this.errors.push(message.text())
    })
  }

  get #pluginsButton() {
    return this.page.getByRole('button', { name: LABELS[this.locale].plugins, exact: true }).first()
  }

  async #openPlugins() {
    await this.#pluginsButton.click()
    const back = this.page.getByRole('button', { name: LABELS[this.locale].back })
    await back
      .or(this.page.getByRole('tab'))
      .or(this.page.getByRole('button', { name: /^(View|查看) / }))
      .first()
      .waitFor()
    if (await back.count()) await back.click()
  }

  async ready() {
    const failure = this.page.getByText(/Failed to load plugins|插件加载失败/)
    await this.#pluginsButton.or(failure).waitFor()
    if (await failure.count()) throw new Error(`The app did not load: ${await this.page.locator('body').innerText()}`)
  }

  async reload() {
    await this.page.reload()
    await this.ready()
  }

  /** `light` or `dark`, without a reload. */
  async setTheme(theme) {
    await this.page.emulateMedia({ colorScheme: theme })
    await this.page.locator(theme === 'dark' ? 'body[data-ds-dark-theme]' : 'body:not([data-ds-dark-theme])').waitFor()
  }

  /** `en` or `zh`, without a reload. */
  async setLocale(locale) {
    await this.host.updateSettings('locale', { preference: locale })
    this.locale = locale
    await this.ready()
  }

  /** Goes to one of the tabs at the top of Plugins, by its label. */
  async openPluginsTab(label) {
    await this.#openPlugins()
    await this.page.getByRole('tab', { name: label }).click()
  }

  /** Goes to our package's page under Plugins. */
  async openPluginPage() {
    const { title } = JSON.parse(fs.readFileSync(path.join(CHECKOUT, 'locale', `${this.locale}.json`), 'utf8')).meta
    await this.#openPlugins()
    const tabs = this.page.getByRole('tab')
    if (await tabs.count()) await tabs.first().click()
    await this.page.getByRole('button', { name: new RegExp(`^(View|查看) ?${title}`) }).click()
  }

  /** Opens a blank chat in a workspace, by its title. */
  async newSession(workspaceTitle) {
    // If the open chat is blank too, it looks like the new one.
    const before = await this.openSessionId()
    const [oldComposer] = await this.composer.elementHandles()
    await this.page.getByRole('treeitem', { name: workspaceTitle }).first().hover()
    await this.page.getByRole('button', { name: new RegExp(`(New session in |在).?${workspaceTitle}`) }).click()
    await waitFor(async () => (await this.openSessionId()) !== before, { what: 'the new chat to open' })
    await oldComposer?.waitForElementState('hidden')
    await this.page.locator('[class*="_heroOptions"]').waitFor({ state: 'attached' })
    await this.composer.waitFor()
  }

  openSessionId() {
    return this.page.evaluate(() => JSON.parse(localStorage.getItem('dsh.sessions.current'))?.sessionId)
  }

  get composer() {
    return this.page.locator('[data-composer-input][contenteditable=true]')
  }

  /** Types and sends a prompt in the open chat, and gives its `Session` as soon as the model has the first request. */
  async submit(prompt, replies = []) {
    const { model } = this.host
    const before = model.steps().length
    model.script((request) => request.sessionId === model.steps()[before]?.sessionId, replies)
    await this.composer.fill(prompt)
    await this.page.getByRole('button', { name: LABELS[this.locale].send }).click()
    const first = await waitFor(() => model.steps()[before], { what: `the model to be sent "${prompt}"` })
    return this.host.resume(first.sessionId)
  }

  /** `submit`, then waits for the turn to end and gives its requests. */
  async send(prompt, replies) {
    const before = this.host.model.steps().length
    await (await this.submit(prompt, replies)).idle()
    this.host.model.rethrow()
    return this.host.model.steps().slice(before)
  }

  /** Saves .scratch/screenshots/NAME.png, of the page or of one locator, and gives the path. */
  async screenshot(name, target = this.page) {
    const file = path.join(SCREENSHOTS, `${name}.png`)
    await target.screenshot({ path: file, animations: 'disabled' })
    return file
  }

  /**
   * Fails unless `locator`'s element passes axe-core and fits the window, in both themes at 390 and 1280 px, and Tab
   * reaches all its controls. With DSH_TEST_SCREENSHOTS=1 it does so in both languages, and saves the pictures as
   * .scratch/screenshots/NAME-en.png and NAME-zh.png. It leaves the light theme on, and moves the focus.
   */
  audit(name, locator) {
    return audit(this, name, locator)
  }

  /** Waits until an element has stopped moving, as after a resize. */
  settle(handle) {
    return handle.evaluate(async (element) => {
      const place = () => JSON.stringify(element.getBoundingClientRect())
      for (let stillFrames = 0; stillFrames < 3;) {
        const before = place()
        await new Promise(requestAnimationFrame)
        stillFrames = place() === before ? stillFrames + 1 : 0
      }
    })
  }

  /** Types a slash command in the open chat and runs it. */
  async command(line) {
    // The space closes the menu of commands, where Enter would pick an item.
    await this.composer.fill(line.includes(' ') ? line : `${line} `)
    await this.page.getByRole('button', { name: LABELS[this.locale].send }).click()
  }

  /** What is shown above the composer. */
  get dock() {
    return this.page.locator('.pfi-dock:not(:empty)')
  }

  /** Whether the browser would ask before a reload. */
  warnsOnLeaving() {
    return this.page.evaluate(() => !window.dispatchEvent(new Event('beforeunload', { cancelable: true })))
  }

  close() {
    return this.#browser.close()
  }
}
