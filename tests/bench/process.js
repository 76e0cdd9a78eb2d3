// What it costs to have a sidecar at all.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { Child } from '../../shim/sidecar/child.js'
import { residentMiB, withSidecar } from '../support/sidecar.js'
import { race, row } from './measure.js'

export default (binary) =>
  withSidecar(binary, async (sidecar) => {
    // The shim's child never keeps Node alive by itself.
    const alive = setInterval(() => {}, 1000)
    const started = []
    const start = () => {
      started.push(new Child(binary))
      return started.at(-1).request('sidecar/hello', {}).answer
    }
    const stop = () => Promise.all(started.splice(0).map((child) => child.stop()))
    const emptyNode = () => once(spawn(process.execPath, ['-e', '']), 'exit')
    const [ours, node] = await race([start, emptyNode], { rounds: 50, before: stop })
    await stop()
    clearInterval(alive)
    const idle = residentMiB((await sidecar.health()).pid)
    return [
      row('idleMiB', 'resident memory after the first answer, against 10 MiB', idle, 10, 1, 'MiB'),
      row('startMs', 'from spawn to the first answer, against an empty Node start', ours, node, 0.25),
    ]
  })
