// In dsh's PyPI build the workspace controller cannot import one of its dependencies, and without the controller the
// web app does not load. Both packages are inside the executable, so a copy laid out properly mends a scratch profile.
import fs from 'node:fs'
import path from 'node:path'
import { SCRATCH, run } from './checkout.mjs'
import { DSH_VERSION, ensureDsh, scratchEnvironment } from './dsh.mjs'

const UNPACKED = path.join(SCRATCH, `web-repair-${DSH_VERSION}`)
const NO_MODEL = 'http://127.0.0.1:1'

function ensureUnpacked() {
  if (fs.existsSync(UNPACKED)) return
  fs.mkdirSync(SCRATCH, { recursive: true })
  const home = fs.mkdtempSync(path.join(SCRATCH, 'unpack-'))
  try {
    const plugin = path.join(home, '.dsh', 'profiles', 'headless', 'unpack.mjs')
    fs.mkdirSync(path.dirname(plugin), { recursive: true })
    fs.copyFileSync(new URL('unpack-plugin.mjs', import.meta.url), plugin)
    const config = { to: path.join(home, 'unpacked') }
    const patch = path.join(home, 'patch.yml')
    fs.writeFileSync(patch, JSON.stringify([{ insert: [{ id: 'unpack', name: plugin, config }] }]))
    const env = scratchEnvironment(home, NO_MODEL)
    run(ensureDsh(), ['--profile', 'headless', '--patch', patch, 'unpack'], { cwd: home, env })
    // Another test file may have got there first.
    if (!fs.existsSync(UNPACKED)) fs.renameSync(config.to, UNPACKED)
  } finally {
    fs.rmSync(home, { recursive: true, force: true })
  }
}

/**
 * @param {string} profile the folder of a scratch web profile
 * @param {string} documents where dsh may create its default workspace
 * @returns {object[]} the rows that the profile's patch needs
 */
export function repairWebProfile(profile, documents) {
  ensureUnpacked()
  fs.cpSync(UNPACKED, path.join(profile, 'repair'), { recursive: true })
  const name = './repair/dsh-api-workspace-controller/lib/index.js'
  return [
    { id: 'workspace-controller', disabled: true },
    { id: 'office-to-pdf', disabled: true },
    { insert: [{ id: 'repaired-workspace-controller', name, config: { documentsDirectory: documents } }] },
  ]
}
