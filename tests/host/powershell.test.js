// dsh's shell on Windows is PowerShell. Elsewhere the same rows run if `pwsh` is on PATH.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { findOnPath } from '../../scripts/setup/index.mjs'
import { makeVenv } from '../support/envs.js'
import { Home, toolCall } from '../support/index.js'

const AS_ON_WINDOWS = [
  { id: 'bash-sandbox', disabled: true },
  { id: 'tool-bash', disabled: true },
  { id: 'pwsh-sandbox', disabled: false },
  { id: 'tool-pwsh', disabled: false },
]
const RULE = String.raw`---
paths: ["db/**"]
forbid: ['(?i)drop table']
forbidCommands: ['^git push']
---
Never drop a table.
`
const skip = process.platform !== 'win32' && !findOnPath('pwsh') && 'PowerShell is not on PATH'
const pwsh = (command) => toolCall('pwsh', { command, description: 'Run it' })

test("guards, scans and the session's Python work in dsh's PowerShell tool", { skip }, async () => {
  const config = { 'prompt-file-injector': { projectRules: true } }
  const home = new Home({ patch: AS_ON_WINDOWS, config, env: { DSH_PERMISSION_MODE: 'danger-full-access' } })
  const cwd = home.project({ '.claude/rules/sql.md': RULE, 'db/a.sql': '', '.gitignore': '.venv' })
  const venv = makeVenv(path.join(cwd, '.venv'))
  const replies = [
    pwsh('if ($true) { & git push }'),
    pwsh(`echo 'DROP TABLE t;' > ${path.join('db', 'b.sql')}`),
    toolCall('session_env', { action: 'set', slot: 'python', name: venv }),
    pwsh('python -c "import sys; print(sys.prefix)"'),
    pwsh("[IO.File]::WriteAllText(\"$PWD/db/c.sql\", 'DROP ' + 'TABLE t;')"),
    pwsh('[IO.File]::Delete("$PWD/db/c.sql")'),
    'Mended.',
  ]
  const { code, stderr, requests } = await home.headless('go', { cwd, replies })
  assert.deepEqual([code, requests.length], [0, replies.length], stderr)
  const [push, write, , python] = requests.at(-1).toolResults.map(({ text }) => text)
  assert.match(push, /Refused by the user's rules.*git push/s)
  assert.match(write, /Refused by the user's rules.*DROP TABLE t;/s)
  assert.equal(python.trim(), venv)
  assert.match(requests[5].newTexts.join('\n'), /db.c\.sql:1/)
  assert.deepEqual(fs.readdirSync(path.join(cwd, 'db')), ['a.sql'])
})
