export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Times the jobs in turn, with another one first in each round. Gives each one's median in ms. */
export async function race(jobs, { rounds, warmUp = Math.ceil(rounds / 5), before }) {
  const times = jobs.map(() => [])
  for (let round = 0; round < warmUp + rounds; round++) {
    await before?.(round)
    for (const offset of jobs.keys()) {
      const index = (round + offset) % jobs.length
      times[index].push(await timed(jobs[index]))
    }
  }
  return times.map((all) => median(all.slice(warmUp)))
}

/** A row of the table. It is met when `ours` is at most `target` times `baseline`. */
export function row(key, description, ours, baseline, target, unit = 'ms') {
  const ratio = ours / baseline
  return { key, case: description, ours, baseline, unit, ratio, target, met: target ? ratio <= target : null }
}
