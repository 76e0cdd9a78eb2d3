// A cold listing against `conda env list --json`, and the cost of a step's look-up as the state file grows.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { writeFiles } from '../support/home.js'
import { withSidecar } from '../support/sidecar.js'
import { race, row } from './measure.js'

const ROUNDS = 7
const PACKAGES = 200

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
const run = (program, args, env) => JSON.parse(execFileSync(program, args, { env, maxBuffer: Infinity }))
const call = (binary, method, params, env) => run(binary, ['call', method, JSON.stringify(params)], env)

async function listing(key, binary, conda, scratch, count) {
  const folder = path.join(scratch, `envs-${count}`)
  layOut(folder, count)
  // As root, conda reads the real home's list of environments whatever HOME says.
  const env = { ...process.env, HOME: os.userInfo().homedir, CONDA_ENVS_PATH: folder }
  const params = { session: { id: 'bench', workspace: scratch }, config: { condaCommand: conda } }
  const jobs = [() => call(binary, 'envs/list', params, env), () => run(conda, ['env', 'list', '--json'], env)]
  const real = (prefixes) => new Set(prefixes.map((prefix) => fs.realpathSync(prefix)))
  const wanted = real(jobs[1]().envs)
  const found = real(
    jobs[0]().entries
      .filter((entry) => entry.kind === 'conda')
      .map((entry) => entry.prefix),
  )
  assert.deepEqual(found, wanted, 'both find the same environments')
  const description = `a cold listing of ${wanted.size} conda environments, against conda env list --json`
  return row(key, description, ...(await race(jobs, { rounds: ROUNDS })), 0.05)
}

async function lookUp(binary, scratch) {
  const python = '/srv/conda/envs/analysis/bin/python'
  const entry = { kind: 'conda', name: 'analysis', prefix: '/srv/conda/envs/analysis', python, rscript: null }
  const jobs = [10_000, 1000].map((count) => {
    const selections = Object.fromEntries(Array.from({ length: count }, (_, id) => [`s${id}`, { python: entry }]))
    const home = path.join(scratch, `home-${count}`)
    writeFiles(home, { 'envsel-state.json': JSON.stringify({ version: 1, selections }, null, 2) })
    return () =>
      assert.match(call(binary, 'envs/context', { session: { id: 's999' } }, { DSH_HOME: home }).text, /analysis/)
  })
  const description = 'a cold look-up among 10,000 stored selections, against 1,000'
  return row('envsGrowth', description, ...(await race(jobs, { rounds: ROUNDS })), 10)
}

export default (binary) =>
  withSidecar(binary, async (_, scratch) => {
    const conda = findConda()
    const listings = conda
      ? [
          await listing('envsList', binary, conda, scratch, 10),
          await listing('envsListMany', binary, conda, scratch, 100),
        ]
      : [row('envsList', 'not measured: there is no conda on PATH or in CONDA_EXE')]
    return [...listings, await lookUp(binary, scratch)]
  })
