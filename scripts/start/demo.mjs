import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { CHECKOUT, ensureDsh, findOnPath, pathWithPnpm, run, scratchEnvironment } from '../setup/index.mjs'

const EXAMPLES = path.join(CHECKOUT, 'examples')

/** A scratch home with one dsh profile, and a copy of the example project. */
export class Demo {
  /**
   * @param {string} root
   * @param {'headless' | 'web'} profileName
   * @param {string} sidecar
   * @param {string} modelUrl
   */
  constructor(root, profileName, sidecar, modelUrl) {
    this.home = path.join(root, 'home')
    this.project = path.join(root, 'example-shop')
    this.profileName = profileName
    this.profile = path.join(this.home, '.dsh', 'profiles', profileName)
    /** @type {Record<string, string | undefined>} */
    this.env = { ...scratchEnvironment(this.home, modelUrl), PATH: pathWithPnpm(), DSH_SIDECAR: sidecar }
  }

  /**
   * Installs the plugin as a user would, and gives it the examples' settings.
   * @param {() => object[]} [moreRows] for the profile's patch; called once the profile exists
   */
  install(moreRows = () => []) {
    fs.mkdirSync(this.home, { recursive: true })
    fs.cpSync(path.join(EXAMPLES, 'project'), this.project, { recursive: true })
    // Without a repository of its own, the copy would count as part of this checkout.
    if (findOnPath('git')) run('git', ['init', '--quiet'], { cwd: this.project, env: this.env })
    else fs.mkdirSync(path.join(this.project, '.git'), { recursive: true })

    const add = ['plugin', '--profile', this.profileName, 'add', CHECKOUT]
    const dsh = ensureDsh()
    console.log(`$ dsh ${add.join(' ')}`)
    run(dsh, add, { cwd: this.project, env: this.env, stdio: 'pipe' })

    const settings = fs.readFileSync(path.join(EXAMPLES, 'cordis.patch.yml'), 'utf8')
    const rows = moreRows().map((row) => `- ${JSON.stringify(row)}\n`)
    fs.writeFileSync(path.join(this.profile, 'cordis.patch.yml'), settings + rows.join(''))
  }

  /**
   * Runs dsh in the project until it exits. A signal that ends this script ends dsh first.
   * @param {string[]} args
   * @param {(text: string) => void} [onOutput]
   * @returns {Promise<number>} the exit code
   */
  async dsh(args, onOutput = () => {}) {
    const child = spawn(ensureDsh(), args, { cwd: this.project, env: this.env, stdio: ['ignore', 'pipe', 'inherit'] })
    child.stdout.setEncoding('utf8').on('data', onOutput)
    const signals = ['SIGINT', 'SIGTERM', 'SIGHUP']
    const stop = () => child.kill()
    for (const signal of signals) process.on(signal, stop)
    const [code] = await once(child, 'close')
    for (const signal of signals) process.off(signal, stop)
    if (child.killed) process.exit(130)
    return code ?? 1
  }
}
