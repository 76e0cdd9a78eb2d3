// The hook managers that tests/agents/commit-hooks.test.js runs.
import fs from 'node:fs'
import path from 'node:path'
import { SCRATCH, npmCommand, run } from './checkout.mjs'
import { ensurePythonPackages } from './python.mjs'

const FROM_NPM = ['husky@9.1.7', 'lefthook@2.3.3', 'yaml@2.9.1']
const FROM_PYPI = { 'pre-commit': '4.7.0' }

const NPM_PREFIX = path.join(SCRATCH, 'commit-hooks', FROM_NPM.join('-'))
const VENV = path.join(SCRATCH, 'commit-hooks', 'venv')

export const HOOK_MODULES = path.join(NPM_PREFIX, 'node_modules')
export const HOOK_PROGRAM_FOLDERS = [path.join(HOOK_MODULES, '.bin'), path.join(VENV, 'bin')]

/** Install scripts are skipped: lefthook's would install its hooks into this checkout. */
export function ensureHookManagers() {
  ensurePythonPackages(VENV, FROM_PYPI)
  if (fs.existsSync(path.join(HOOK_MODULES, '.bin', 'lefthook'))) return
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock']
  run(...npmCommand('npm', ['install', '--prefix', NPM_PREFIX, ...flags, ...FROM_NPM]))
}
