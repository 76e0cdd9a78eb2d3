// Runs each fixture through the real Claude Code and through dsh. tests/claude/index.js describes the fixtures.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { PINNED_AGENTS } from '../../scripts/setup/agents.mjs'
import { FIXTURES, expectedOnDsh } from '../claude/index.js'
import { observeClaude } from '../claude/support/claude.js'
import { observeDsh, startFixtureHost } from '../claude/support/dsh.js'

let host
/** Each fixture, with the facts of the sides that ran. */
const outcomes = FIXTURES.map((fixture) => ({ fixture }))

for (const outcome of outcomes) {
  const { fixture } = outcome
  test(`claude: ${fixture.name}`, async () => {
    outcome.claude = await observeClaude(fixture)
    assert.deepEqual(outcome.claude, fixture.expect)
  })
  test(`dsh: ${fixture.name}`, { todo: fixture.pending }, async () => {
    host ??= await startFixtureHost()
    // A run that throws counts as one that differs.
    outcome.dsh = {}
    outcome.dsh = await observeDsh(host, fixture)
    assert.deepEqual(outcome.dsh, expectedOnDsh(fixture))
  })
}

function report() {
  const compared = outcomes.filter(({ claude, dsh }) => claude && dsh)
  if (compared.length === 0) return
  const differing = compared.filter(({ claude, dsh }) => !isDeepStrictEqual(claude, dsh))
  const isDeliberate = ({ fixture, dsh }) => fixture.differs && isDeepStrictEqual(dsh, expectedOnDsh(fixture))
  const [deliberate, others] = [differing.filter(isDeliberate), differing.filter((outcome) => !isDeliberate(outcome))]
  const agreeing = compared.length - differing.length
  console.log(
    `dsh and Claude Code ${PINNED_AGENTS.claude.version} agree on ${agreeing} of ${compared.length} fixtures.`,
  )
  console.log(`Different on purpose: ${deliberate.length}`)
  for (const { fixture } of deliberate) console.log(`- ${fixture.name}. ${fixture.differs.reason}`)
  console.log(`Different otherwise: ${others.length}`)
  for (const { fixture } of others) console.log(`- ${fixture.name}`)
}

after(async () => {
  report()
  await host?.stop()
})
