// What the user feels: a whole turn in a real dsh with every row on, against the same turn without the plugin.
import assert from 'node:assert/strict'
import { framedFiles, startHost } from '../support/index.js'
import { median, row } from './measure.js'

/** Two processes of the same dsh can differ by several percent for as long as they live, so one pair decides nothing. */
const BOOTS = Number(process.env.BENCH_BOOTS ?? 12)
const SESSIONS = Number(process.env.BENCH_SESSIONS ?? 3)
const WARM_UP_SESSIONS = 2
const TURNS_PER_SESSION = 10
const RULES = 60
const ALWAYS_ON = 5

function projectFiles() {
  const rule = (number) => {
    const header = number < ALWAYS_ON ? '' : `---\npaths: "src/part${number}/**/*.ts"\n---\n`
    return [`.claude/rules/r${number}.md`, header + `Rule ${number}: keep functions short.\n`.repeat(30)]
  }
  return Object.fromEntries(Array.from({ length: RULES }, (_, number) => rule(number)))
}

/** Timed inside dsh, from the prompt to the idle agent. */
const timeTurn = (session) =>
  session.run(async (_, agent) => {
    const start = performance.now()
    const content = [{ type: 'text', text: 'Please go on with the work.' }]
    agent.followup({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'user' } })
    await agent.whenIdle()
    return performance.now() - start
  })

/** Boots one dsh for each side, and gives each one's times. */
async function timeOneBoot(sides) {
  const hosts = []
  try {
    for (const options of sides) hosts.push(await startHost(options))
    const folders = hosts.map((host) => host.project(projectFiles()))
    const times = hosts.map(() => [])
    for (let round = -WARM_UP_SESSIONS; round < SESSIONS; round++) {
      const sessions = await Promise.all(hosts.map((host, side) => host.session({ cwd: folders[side] })))
      for (let turn = 0; turn < TURNS_PER_SESSION; turn++) {
        for (const offset of hosts.keys()) {
          const side = (turn + offset) % hosts.length
          const time = await timeTurn(sessions[side])
          if (round >= 0) times[side].push(time)
        }
      }
      for (const [side, session] of sessions.entries()) {
        assert.equal(framedFiles(session.requests.at(-1).texts).length, sides[side].installed ? ALWAYS_ON : 0)
        hosts[side].model.requests.length = 0
      }
    }
    return times
  } finally {
    await Promise.all(hosts.map((host) => host.stop()))
  }
}

export default async function bench(binary) {
  const config = { 'prompt-file-injector': { projectRules: true } }
  const sides = [{ installed: true, config, env: { DSH_SIDECAR: binary } }, { installed: false }, { installed: false }]
  const times = new Map(sides.map((side) => [side, []]))
  for (let boot = 0; boot < BOOTS; boot++) {
    // Each side takes each place in the order of booting and of turns equally often.
    const order = boot % 2 ? sides.toReversed() : [...sides]
    order.push(...order.splice(0, boot % sides.length))
    for (const [place, measured] of (await timeOneBoot(order)).entries()) times.get(order[place]).push(...measured)
  }
  const [ours, plain, secondPlain] = times.values()
  const description = `a whole turn with every row on and ${RULES} rules, against no plugin`
  return [
    row('turnOverhead', description, median(ours), median([...plain, ...secondPlain]), 1.03),
    row('turnNoise', 'one dsh without the plugin, against another', median(secondPlain), median(plain)),
  ]
}
