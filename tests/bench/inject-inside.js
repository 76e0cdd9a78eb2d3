// Runs inside dsh. It calls the row's own listeners as the agent loop does, without the loop's other work.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { race } from './measure.js'

const ROUNDS = 1000
let turn = 1000

/** One function for each event, which runs all of the row's listeners for it in dsh's order. */
function ourListeners(ctx) {
  const own = (event) =>
    ctx.events._hooks[event]
      .filter((hook) => hook.ctx.fiber.name === 'prompt-file-injector')
      .map((hook) => hook.callback)
  const chained = (event) =>
    own(event).reduce(
      (outer, inner) =>
        (...args) =>
          outer(...args.slice(0, -1), () => inner(...args)),
    )
  const together = (event) => {
    const listeners = own(event)
    return (...args) => listeners.forEach((listener) => listener(...args))
  }
  return [
    chained('system-prompt/assemble'),
    chained('agent/pre-step'),
    together('session/event'),
    together('tools/result'),
  ]
}

function stepper(ctx, agent) {
  assert.ok(agent.session.deriveMessages().length >= 1000)
  const [assemble, preStep, onEvent, onResult] = ourListeners(ctx)
  const { signal } = new AbortController()
  const assembly = { sections: [], variables: { model: 'deepseek-flash' } }
  const prompt = {
    role: 'user',
    content: [{ type: 'text', text: 'Please go on with the work.' }],
    source: { kind: 'user' },
  }
  const read = { name: 'read', arguments: { file_path: 'src/main.ts' }, agent }
  return async (step) => {
    const messages = step === 1 ? [prompt] : []
    if (step === 1) turn++
    else onResult(read, { isError: false })
    await assemble(assembly, { agent, signal }, async () => assembly)
    const decision = await preStep({ agent, messages, turn, step, signal }, async () => ({ kind: 'enter', messages }))
    onEvent(agent.session, { type: 'step/start' })
    return decision.messages
  }
}

/** An empty call on the connection that the rows use. */
async function pinger(ctx) {
  const shim = path.join(process.env.DSH_HOME, 'profiles/web/node_modules/dsh-prompt-file-injector/shim')
  const sidecar = (await import(path.join(shim, 'sidecar/index.js'))).useSidecar(ctx)
  assert.equal((await sidecar.health()).restarts, 0)
  return () => sidecar.call('sidecar/ping', {})
}

/** The same message with no sidecar: stat, read, escape and join. */
function inProcess(cwd, paths) {
  const parts = [
    "<pfi-turn>\nThe user's instructions, from files as they are now. Follow them, unless the user directly asks otherwise.\n",
  ]
  for (const typed of paths) {
    const file = path.resolve(cwd, typed)
    if (fs.statSync(file).size > 65_536) continue
    const text = fs.readFileSync(file, 'utf8').replace(/<(\s*\/?\s*pfi-)/gi, '&lt;$1')
    parts.push(`<pfi-file path="${file}">\n`, text, '</pfi-file>\n')
  }
  return [...parts, '</pfi-turn>'].join('')
}

/** V8 may put off joining a string until it is read, so both sides pay for that here. */
function flat(text) {
  assert.ok(text.charCodeAt(text.length >> 1))
  return text
}

export async function turns(ctx, agent, { paths, changes }) {
  const { cwd } = agent.session.header
  const step = stepper(ctx, agent)
  let ours, theirs
  const before = (round) => {
    assert.ok(ours === theirs, 'both sides give the same text')
    if (!changes) return
    const file = path.join(cwd, paths[0])
    fs.writeFileSync(file, String(round).padStart(8) + fs.readFileSync(file, 'utf8').slice(8))
  }
  const jobs = [
    async () => (ours = flat((await step(1))[0].content[0].text)),
    () => (theirs = flat(inProcess(cwd, paths))),
  ]
  return race(jobs, { rounds: ROUNDS, before })
}

export async function floor(ctx, agent, { paths }) {
  return race([await pinger(ctx), () => flat(inProcess(agent.session.header.cwd, paths))], { rounds: ROUNDS })
}

export async function steps(ctx, agent) {
  const step = stepper(ctx, agent)
  const ping = await pinger(ctx)
  await step(1)
  const jobs = [async () => assert.deepEqual(await step(2), []), ping]
  return race(jobs, { rounds: ROUNDS })
}
