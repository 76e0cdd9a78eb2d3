// `npm run dist` writes the tarball for this platform, with the sidecar inside. `DSH_SIDECAR` packs that binary instead.
import { execSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { CHECKOUT, EXE, ensureNodeModules, ensureReleaseSidecar } from './setup/index.mjs'

const PLATFORM = `${process.platform}-${process.arch}`
const destination = path.resolve(process.argv[2] ?? path.join(CHECKOUT, 'dist'))

ensureNodeModules()
const sidecar = ensureReleaseSidecar()
const { buildClient } = await import('./build-client.mjs')
await buildClient()

// Staged elsewhere: a `bin` folder in the checkout would win over every later `cargo build`.
const stage = fs.mkdtempSync(path.join(os.tmpdir(), 'dsh-dist-'))
try {
  const manifest = JSON.parse(fs.readFileSync(path.join(CHECKOUT, 'package.json'), 'utf8'))
  const { devDependencies: _tools, scripts: _scripts, ...shipped } = manifest
  const files = [...manifest.files.filter((/** @type {string} */ name) => name !== 'bin'), 'README.md', 'LICENSE']
  for (const name of files) fs.cpSync(path.join(CHECKOUT, name), path.join(stage, name), { recursive: true })
  fs.cpSync(sidecar, path.join(stage, 'bin', PLATFORM, `dsh-sidecar${EXE}`))
  const forThisPlatform = { ...shipped, os: [process.platform], cpu: [process.arch] }
  fs.writeFileSync(path.join(stage, 'package.json'), JSON.stringify(forThisPlatform, null, 2))

  const packed = execSync('npm pack --silent', { cwd: stage, encoding: 'utf8' }).trim()
  const tarball = path.join(destination, packed.replace(/\.tgz$/, `-${PLATFORM}.tgz`))
  fs.cpSync(path.join(stage, packed), tarball)
  console.log(tarball)
} finally {
  fs.rmSync(stage, { recursive: true, force: true })
}
