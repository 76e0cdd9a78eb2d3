// The injector's steps, timed inside a real dsh on a session of 1,000 messages.
import { setTimeout as sleep } from 'node:timers/promises'
import { startHost } from '../support/index.js'
import { row } from './measure.js'

const INSIDE = new URL('inject-inside.js', import.meta.url).href
/** The sidecar reads a file again while it is so new that a second change could leave its times as they are. */
const SETTLE_MS = 100

const prose = (bytes, seed) =>
  `Line ${seed}: keep <b>functions</b> short & name things well.\n`.repeat(bytes).slice(0, bytes - 1) + '\n'
const numbered = (count, file) => Object.fromEntries(Array.from({ length: count }, (_, index) => file(index)))

export default async function bench(binary) {
  const host = await startHost({ env: { DSH_SIDECAR: binary } })
  try {
    const session = await host.session()
    await session.run(async (_, agent) => {
      for (let turn = 0; turn < 500; turn++) {
        const content = [{ type: 'text', text: `Turn ${turn}` }]
        agent.followup({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'user' } })
        await agent.whenIdle()
      }
    })
    host.model.requests.length = 0
    const inside = async (job, entries, args) => {
      await host.updateSettings('prompt-file-injector', { entries, reminder: 'off' })
      await sleep(SETTLE_MS)
      return session.run(async (ctx, agent, it) => (await import(it.url))[it.job](ctx, agent, it.args), {
        url: INSIDE,
        job,
        args,
      })
    }
    const turn = async (key, description, kibibytes, target, changes) => {
      const files = numbered(10, (index) => [`docs/${key}-${index}.md`, prose(kibibytes << 10, index)])
      session.write(files)
      const paths = Object.keys(files)
      const entries = paths.map((path) => ({ path, mode: 'everyRound' }))
      const measured = row(key, description, ...(await inside('turns', entries, { paths, changes })), target)
      if (changes) return [measured]
      const floor = await inside('floor', entries, { paths })
      return [measured, row(`${key}Floor`, 'an empty round trip, against the same baseline', ...floor)]
    }
    const rules = (count) => {
      const rule = (index) => [
        `.claude/rules/${count}/r${index}.md`,
        `---\npaths: "src/part${index}/**/*.ts"\n---\n${prose(1024, index)}`,
      ]
      session.write(numbered(count, rule))
      return inside('steps', [{ path: `.claude/rules/${count}`, mode: 'whenNeeded' }])
    }
    const turns = [
      await turn('unchangedLarge', 'a turn with 10 × 64 KiB, unchanged', 64, 0.25),
      await turn('unchangedSmall', 'a turn with 10 × 4 KiB, unchanged', 4, 1.5),
      await turn('oneChanged', 'a turn with 10 × 64 KiB, one file changed', 64, 1.25, true),
    ]
    const [[few, ping], [many]] = [await rules(100), await rules(1000)]
    return [
      ...turns.flat(),
      row('rulesGrowth', 'a step with 1,000 waiting rules, against 100', many, few, 10),
      row('rulesRoundTrips', 'a step with 100 waiting rules, against an empty round trip', few, ping, 10),
    ]
  } finally {
    await host.stop()
  }
}
