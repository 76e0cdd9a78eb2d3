// `npm start` shows the plugin at work in a real dsh; `npm start -- web` opens that dsh's web app.
// Everything stays inside the checkout.
import path from 'node:path'
import { CHECKOUT, EXE, ensureNodeModules, run } from './setup/index.mjs'
import { showTurns } from './start/turns.mjs'
import { serveWeb } from './start/web.mjs'

const [mode, ...dshArguments] = process.argv.slice(2)
if (mode !== undefined && mode !== 'web') {
  console.error('Usage: npm start, or npm start -- web [options of dsh web]')
  process.exit(2)
}

function buildSidecar() {
  if (process.env.DSH_SIDECAR) return path.resolve(process.env.DSH_SIDECAR)
  console.log('Building the sidecar; the first build takes a few minutes.')
  const target = path.join(CHECKOUT, 'target')
  run('cargo', ['build', '--release', '--locked', '--target-dir', target])
  return path.join(target, 'release', `dsh-sidecar${EXE}`)
}

try {
  ensureNodeModules()
  const sidecar = buildSidecar()
  const { buildClient } = await import('./build-client.mjs')
  await buildClient()
  if (mode === 'web') process.exitCode = await serveWeb(sidecar, dshArguments)
  else await showTurns(sidecar)
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
}
