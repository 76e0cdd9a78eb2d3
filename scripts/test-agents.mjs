// `npm run test:agents [-- FILE… --test-name-pattern=PATTERN]` runs the real Claude Code, Codex, Gemini CLI and
// Copilot CLI against a scripted model, without a network.
import fs from 'node:fs'
import path from 'node:path'
import { ensureAgents } from './setup/agents.mjs'
import { ensureHookManagers } from './setup/commit-hooks.mjs'
import { CHECKOUT, ensureBubblewrap, ensureDsh, ensureNodeModules, ensureSidecar } from './setup/index.mjs'
import { offlinePrefix, runOffline } from './setup/offline.mjs'

const FOLDER = 'tests/agents'

const words = process.argv.slice(2)
const flags = words.filter((word) => word.startsWith('-'))
const named = words.filter((word) => !word.startsWith('-'))
const all = fs
  .readdirSync(path.join(CHECKOUT, FOLDER))
  .filter((name) => name.endsWith('.test.js'))
  .map((name) => `${FOLDER}/${name}`)

try {
  const prefix = offlinePrefix()
  ensureNodeModules()
  ensureDsh()
  ensureBubblewrap()
  ensureAgents()
  ensureHookManagers()
  process.env.DSH_SIDECAR = ensureSidecar('dev')
  const test = [process.execPath, '--test', '--test-reporter=spec', '--test-concurrency=1']
  process.exitCode = runOffline(prefix, [...test, ...flags, ...(named.length ? named : all)])
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
}
