// dsh's side of the comparison with Claude Code. tests/claude/index.js describes the fixtures.
import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { FIXTURES, expectedOnDsh } from '../claude/index.js'
import { observeDsh, startFixtureHost } from '../claude/support/dsh.js'

let host
before(async () => (host = await startFixtureHost()))
after(() => host?.stop())

for (const fixture of FIXTURES) {
  test(fixture.name, { todo: fixture.pending }, async () => {
    assert.deepEqual(await observeDsh(host, fixture), expectedOnDsh(fixture))
  })
}
