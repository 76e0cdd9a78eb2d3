import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { Connection } from '../../shim/sidecar/connection.js'

/** Runs `work(connection, folder)` with the shim's own connection to `binary`, whose home is that scratch folder. */
export async function withSidecar(binary, work) {
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'dsh-sidecar-')))
  const home = path.join(folder, 'home')
  fs.mkdirSync(path.join(home, '.dsh'), { recursive: true })
  const environment = process.env
  process.env = {
    ...environment,
    HOME: home,
    USERPROFILE: home,
    DSH_HOME: path.join(home, '.dsh'),
    DSH_AGENTS_HOME: '',
    DSH_SIDECAR: binary,
  }
  const connection = new Connection()
  const release = connection.hold()
  try {
    return await work(connection, folder)
  } finally {
    await release()
    process.env = environment
    fs.rmSync(folder, { recursive: true, maxRetries: 3 })
  }
}

export const residentMiB = (pid) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024
