// A cold listing against `conda env list --json`, and the cost of a step's look-up as the state file grows.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { writeFiles } from '../support/home.js'

const ROUNDS = 7
const PACKAGES = 200

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Runs the jobs in turn, round after round. Gives each one's median time and last answer. */
function race(...jobs) {
  const results = jobs.map(() => ({ times: [] }))
  for (let round = 0; round < ROUNDS; round++) {
    jobs.forEach((job, index) => {
      const start = performance.now()
      const output = job()
      results[index].times.push(performance.now() - start)
      results[index].answer = JSON.parse(output)
    })
  }
  return results.map(({ times, answer }) => ({ ms: median(times), answer }))
}

function findConda() {
  const onPath = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'conda'))
  return [process.env.CONDA_EXE, ...onPath].find((file) => file && fs.existsSync(file))
}

/** What conda and the sidecar read of an environment. The interpreter's record is one among many. */
function layOut(folder, count) {
  const records = Array.from({ length: PACKAGES }, (_, index) => [`conda-meta/package${index}-1.0-0.json`, '{}'])
  const files = { ...Object.fromEntries(records), 'conda-meta/history': '', 'conda-meta/python-3.12.4-0.json': '{}' }
  for (let index = 0; index < count; index++) {
    const prefix = path.join(folder, `env${index}`)
    writeFiles(prefix, { ...files, 'bin/python': '' })
    fs.chmodSync(path.join(prefix, 'bin/python'), 0o755)
  }
}

/** A new process for each call, so nothing is cached. */
const call = (binary, method, params, env) =>
  execFileSync(binary, ['call', method, JSON.stringify(params)], { env, maxBuffer: Infinity })

function listing(binary, conda, scratch, count) {
  const folder = path.join(scratch, `envs-${count}`)
  layOut(folder, count)
  const env = { ...process.env, DSH_HOME: scratch, CONDA_ENVS_PATH: folder }
  const params = { session: { id: 'bench', workspace: scratch }, config: { condaCommand: conda } }
  const [ours, theirs] = race(
    () => call(binary, 'envs/list', params, env),
    () => execFileSync(conda, ['env', 'list', '--json'], { env, maxBuffer: Infinity }),
  )
  const prefixes = (keep) => new Set(ours.answer.entries.filter(keep).map((entry) => fs.realpathSync(entry.prefix)))
  const [all, condas] = [prefixes(() => true), prefixes((entry) => entry.kind === 'conda')]
  const wanted = theirs.answer.envs.map((prefix) => fs.realpathSync(prefix))
  const missed = wanted.filter((prefix) => !all.has(prefix)).length
  const extra = [...condas].filter((prefix) => !wanted.includes(prefix)).length
  const agreement = missed || extra ? `${missed} missed, ${extra} more of mamba's` : 'the same found'
  const ratio = theirs.ms / ours.ms
  return {
    key: `envs-list-${count}`,
    case: `Cold listing of ${wanted.length} conda environments against conda env list --json (${agreement})`,
    ours: ours.ms,
    baseline: theirs.ms,
    unit: 'ms',
    ratio,
    target: 'at least 20 × faster, and none missed',
    met: ratio >= 20 && !missed,
  }
}

function lookUp(binary, scratch) {
  const python = '/srv/conda/envs/analysis/bin/python'
  const entry = { kind: 'conda', name: 'analysis', prefix: '/srv/conda/envs/analysis', python, rscript: null }
  const [small, large] = race(
    ...[1000, 10_000].map((count) => {
      const selections = Object.fromEntries(Array.from({ length: count }, (_, id) => [`s${id}`, { python: entry }]))
      const home = path.join(scratch, `home-${count}`)
      writeFiles(home, { 'envsel-state.json': JSON.stringify({ version: 1, selections }, null, 2) })
      return () => call(binary, 'envs/context', { session: { id: 's999' } }, { DSH_HOME: home })
    }),
  )
  const ratio = large.ms / small.ms
  return {
    key: 'envs-state-growth',
    case: "A step's look-up among 10,000 stored sessions against 1,000, process start included",
    ours: large.ms,
    baseline: small.ms,
    unit: 'ms',
    ratio,
    target: 'at most 10 × the time',
    met: ratio <= 10 && large.answer.text.includes('analysis'),
  }
}

const NOT_MEASURED = {
  key: 'envs-list-10',
  case: 'Cold listing: not measured, because there is no conda on PATH or in CONDA_EXE',
  ours: null,
  baseline: null,
  unit: 'ms',
  ratio: null,
  target: 'at least 20 × faster, and none missed',
  met: null,
}

export default async function bench(binary) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'dsh-bench-envs-'))
  try {
    const conda = findConda()
    const listings = conda ? [10, 100].map((count) => listing(binary, conda, scratch, count)) : [NOT_MEASURED]
    return [...listings, lookUp(binary, scratch)]
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}
