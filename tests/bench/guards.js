// What guards add to a tool call, through the shim's own code and the sidecar.
import assert from 'node:assert/strict'
import { execFile, execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import { FILES, bash } from '../support/guards.js'
import { writeFiles } from '../support/home.js'
import { startHooksHost } from '../support/hooks.js'
import { toolCalls } from '../support/index.js'
import { importShim } from '../support/outside-dsh.js'
import { withSidecar } from '../support/sidecar.js'
import { race, row } from './measure.js'

const { Chat } = await importShim('gate/chat.js')
const PARALLEL_CHATS = 16
const HOOK = `import json, re, sys
call = json.load(sys.stdin)["tool_input"]
patterns = [re.compile(pattern) for pattern in json.load(open("patterns.json"))]
lines = call["content"].splitlines()
sys.exit(2 if any(pattern.search(line) for pattern in patterns for line in lines) else 0)
`

function run(cwd, program, args, input) {
  const running = promisify(execFile)(program, args, { cwd })
  running.child.stdin.on('error', () => {}).end(input)
  return running
}

function chatIn(cwd, sidecar, id = cwd) {
  const agent = { id, session: { header: { cwd } } }
  const events = []
  const tracker = { facts: () => ({ id, cwd }), push: (event) => events.push(event) }
  const sessions = { config: () => ({ projectRules: true }), of: () => tracker }
  const notices = { tellClient() {}, fail: (_agent, _consequence, error) => assert.fail(error) }
  const chat = new Chat({ get() {} }, { sessions, sidecar, notices }, agent)
  const judge = (name, input) => chat.send(agent, 'gate/before', { call: { id: 'call', name, input } })
  /** `work` stands for what the command does. */
  async function shell(command, work) {
    const { ticket } = (await judge('bash', { command })).passage
    if (ticket) await chat.send(agent, 'gate/start', { ticket })
    work?.()
    if (ticket) await chat.send(agent, 'gate/after', { ticket })
  }
  return { events, judge, shell }
}

const rulesFor = (patterns) =>
  Object.fromEntries(
    patterns.map((pattern, index) => [
      `.claude/rules/${index}.md`,
      `---\npaths: ["src/**/*.py"]\nforbid: ['${pattern}']\n---\nDo not call it.\n`,
    ]),
  )
const CONTENT = Array.from({ length: 100 }, (_, at) => `value_${at} = compute(value_${at - 1}, "text")\n`).join('')
const write = (added) => ({ file_path: 'src/a.py', content: CONTENT + added })

/** Gives a job that judges a harmless write. */
async function writer(sidecar, cwd, patterns, forbidden) {
  writeFiles(cwd, { ...rulesFor(patterns), 'src/a.py': CONTENT })
  const { judge } = chatIn(cwd, sidecar)
  const ruling = async (added) => (await judge('write', write(added))).ruling.kind
  assert.equal(await ruling(forbidden), 'refuse')
  return async () => assert.equal(await ruling('fine()'), 'go')
}

async function guardCall(sidecar, cwd) {
  const patterns = Array.from({ length: 200 }, (_, index) => String.raw`(?i)\bforbidden_${index}\s*\(`)
  writeFiles(cwd, { 'hook.py': HOOK, 'patterns.json': JSON.stringify(patterns) })
  const hook = (added) => run(cwd, 'python3', ['hook.py'], JSON.stringify({ tool_input: write(added) }))
  await assert.rejects(hook('forbidden_199()'), { code: 2 })
  const ours = await writer(sidecar, cwd, patterns, 'forbidden_199()')
  const times = await race([ours, () => hook('fine()')], { rounds: 100 })
  return row('guardCall', 'a write of 100 lines against 200 guards, against a Python hook', ...times, 0.02)
}

async function guardsGrowth(sidecar, folder) {
  const writers = []
  for (const length of [1000, 100]) {
    const patterns = Array.from({ length }, (_, index) => String.raw`(?i)\bbad${index}\s+\w+\b`)
    writers.push(await writer(sidecar, path.join(folder, `${length}`), patterns, 'BAD99 thing'))
  }
  return row('guardsGrowth', 'a write against 1,000 guards, against 100', ...(await race(writers, { rounds: 100 })), 10)
}

async function shellCalls(sidecar, cwd, size, suffix) {
  const name = (index) => `src/${Math.floor(index / 1000)}/${Math.floor(index / 20) % 50}/file_${index}.py`
  const files = Array.from({ length: size }, (_, index) => [name(index), `value = ${index}\n`])
  writeFiles(cwd, { ...Object.fromEntries(files), '.claude/rules/a.md': '---\nforbid: eval\n---\nNo eval.\n' })
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args], {
      cwd,
    })
  git('init', '-q')
  git('add', '-A')
  git('commit', '-qm', 'Start')

  const { events, shell } = chatIn(cwd, sidecar)
  let edits = 0
  const edit = (index) => () => fs.writeFileSync(path.join(cwd, name(index)), `${++edits}\n`)
  const make = async () => {
    await shell('make', edit(7))
    assert.deepEqual(events.pop().paths, [path.join(cwd, name(7))])
  }
  // Until git has written its index again, it reads every file that is as new as the index.
  const status = () => run(cwd, 'git', ['status', '--porcelain'])
  const look = () => shell('ls src; grep -rn value src/0 | head; git diff')
  const [writing, reading, baseline] = await race([make, look, status], { rounds: 30, warmUp: 30 })

  const chats = Array.from({ length: PARALLEL_CHATS }, (_, index) => chatIn(cwd, sidecar, `chat ${index}`))
  await Promise.all(chats.map((chat, index) => chat.shell('make', edit(index))))
  for (const [index, chat] of chats.entries()) {
    const seen = chat.events.flatMap((event) => event.paths ?? [])
    assert.ok(seen.includes(path.join(cwd, name(index))), `chat ${index} of ${PARALLEL_CHATS} has lost its scan`)
  }

  const among = `${size.toLocaleString('en')} guarded files, against git status`
  return [
    row(`changedFiles${suffix}`, `a shell call that changes one of ${among}`, writing, baseline, 1),
    ...(suffix ? [row('readOnlyCall', `a shell call that only reads among ${among}`, reading, baseline, 0.1)] : []),
  ]
}

async function callRequests(binary) {
  const host = await startHooksHost({ env: { DSH_SIDECAR: binary } })
  try {
    host.setHooks({ PreToolUse: 'true', PostToolUse: 'true' })
    const session = await host.session({ files: FILES })
    host.choose(session.cwd, 'use')
    await host.run(
      async (ctx, shim, { state }) => {
        const sidecar = (await import(shim)).useSidecar(ctx)
        const call = sidecar.call.bind(sidecar)
        state.methods = []
        sidecar.call = (method, ...rest) => (state.methods.push(method), call(method, ...rest))
      },
      path.join(host.home.dshHome, 'profiles/web/node_modules/dsh-prompt-file-injector/shim/sidecar/index.js'),
    )
    const requests = async (calls) => {
      await session.send('go', [toolCalls(...Array.from({ length: calls }, () => bash('python3 -c pass'))), 'Done.'])
      return host.run((_, __, { state }) => state.methods.splice(0).length)
    }
    // Watchers list commands and skills again after a start, in whichever turn is running, so the fewest count.
    const fewest = async (calls) => Math.min(await requests(calls), await requests(calls), await requests(calls))
    await requests(1)
    const more = (await fewest(2)) - (await fewest(1))
    return row('callRequests', 'requests for a guarded shell call with a hook before and after', more, 1, 8, '')
  } finally {
    await host.stop()
  }
}

export default (binary) =>
  withSidecar(binary, async (sidecar, folder) => {
    return [
      await callRequests(binary),
      await guardCall(sidecar, path.join(folder, 'call')),
      await guardsGrowth(sidecar, folder),
      ...(await shellCalls(sidecar, path.join(folder, 'small'), 10_000, '')),
      ...(await shellCalls(sidecar, path.join(folder, 'large'), 100_000, 'Large')),
    ]
  })
