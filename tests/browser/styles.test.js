import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { CHECKOUT } from '../../scripts/setup/index.mjs'

test('no two style sheets define the same class, since the bundle gives them one namespace', () => {
  const client = path.join(CHECKOUT, 'client')
  const sheets = fs.readdirSync(client, { recursive: true }).filter((name) => name.endsWith('.css'))
  const defined = sheets.flatMap((name) => [
    ...new Set(fs.readFileSync(path.join(client, name), 'utf8').match(/^\.[\w-]+(?=,| \{)/gm)),
  ])
  const repeated = defined.filter((name, index) => defined.indexOf(name) !== index)
  assert.deepEqual(repeated, [])
})
