// Runs a fixture on either side, and reduces the run to the fixture's facts.
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import { spell } from '../../support/steps.js'

/** dsh's sandbox replaces /tmp. A home in there would be missing, where a user's is read-only. */
export const HOMES = '/var/tmp'

function layOut(folder, files = {}, values) {
  for (const [name, content] of Object.entries(files)) {
    const template = typeof content === 'string' ? content : JSON.stringify(content)
    const text = template.replace(/\{\{(PROJECT|HOME|URL)\}\}/g, (_, key) => values[key])
    const file = path.join(folder, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
  }
}

async function startServer(answer, posted) {
  const server = http.createServer(async (request, response) => {
    const event = await json(request)
    posted.push(event)
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer(event)))
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return server
}

/** @returns {{ name?: string, prompt: string, steps: object }[]} */
function turnsOf(chat = {}) {
  const turns = Object.values(chat)[0]?.kind === 'say' ? [] : [{ prompt: 'go', steps: {} }]
  for (const [name, step] of Object.entries(chat)) {
    if (step.kind === 'say') turns.push({ name, prompt: step.prompt, steps: {} })
    else turns.at(-1).steps[name] = step
  }
  return turns
}

/** What `observe` gets. */
class Run {
  /** By step: whether the prompt was sent, the write or edit is on disk, or another call came back without an error. */
  ran = {}
  /** By step: the text that the model received next. */
  got = {}
  /** The `ModelRequest`s of the main chat. */
  requests = []
  subagentRequests = []
  /** The events that were posted to {{URL}}. */
  posted = []

  constructor(root) {
    this.root = root
  }

  /** The text of a file of the project, if it exists. */
  file(name) {
    const file = path.resolve(this.root, name)
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined
  }

  /** The inputs of the hooks whose command is `LOG`. */
  get events() {
    return (this.file('events.log') ?? '').split('\n').filter(Boolean).map(JSON.parse)
  }

  /** The first request's text, with its tools' descriptions. */
  get opening() {
    const [first] = this.requests
    return first ? `${first.text}\n${JSON.stringify(first.body.tools)}` : ''
  }
}

/** Gives the replies for named steps, and `record(requests)` to note in `run` what became of each. */
function script(run, steps, calls, cwd) {
  const { replies, ends } = spell(Object.values(steps), calls, cwd)
  function record(requests) {
    Object.entries(steps).forEach(([name, step], index) => {
      const request = requests[ends[index]]
      run.got[name] = request?.newTexts.join('\n')
      const written = step.content ?? step.to
      run.ran[name] = written
        ? (run.file(path.resolve(cwd, step.file))?.includes(written) ?? false)
        : request?.toolResults.at(-1)?.isError === false
    })
  }
  return { replies, record }
}

/**
 * `side` has the scratch `home`, the `calls` that spell steps, and `open(cwd, fixture)`. That gives the chat's
 * `isSubagent(request)`, and `turn(prompt, prepare)`, which calls `prepare(model)` and resolves to all its requests.
 */
export async function observe(side, fixture) {
  const run = new Run(side.home.project())
  const cwd = path.join(run.root, fixture.cwd ?? '')
  const server = fixture.server && (await startServer(fixture.server, run.posted))
  const values = { PROJECT: run.root, HOME: side.home.path, URL: `http://127.0.0.1:${server?.address().port}` }
  layOut(run.root, fixture.files, values)
  layOut(side.home.path, fixture.homeFiles, values)

  const chat = await side.open(cwd, fixture)
  const isJudge = (request) => Boolean(fixture.judge) && request.toolNames.length === 0
  const isSubagent = (request) => !isJudge(request) && (fixture.isSubagent ?? chat.isSubagent)(request)
  const isMain = (request) => !isJudge(request) && !isSubagent(request)
  const judge = (request) => JSON.stringify(fixture.judge(request.newTexts.join('\n')))
  const subagent = script(run, fixture.subagent ?? {}, side.calls, cwd)
  const drops = []
  try {
    for (const { name, prompt, steps } of turnsOf(fixture.chat)) {
      const main = script(run, steps, side.calls, cwd)
      const all = await chat.turn(prompt, (model) => {
        drops.push(
          model.script(isJudge, Array(main.replies.length).fill(judge)),
          model.script(isSubagent, [...subagent.replies, 'SUBAGENT-RESULT']),
          model.script(isMain, main.replies),
        )
      })
      drops.splice(0).forEach((drop) => drop())
      const requests = all.filter(isMain)
      run.requests.push(...requests)
      run.subagentRequests.push(...all.filter(isSubagent))
      if (name) [run.ran[name], run.got[name]] = [requests.length > 0, requests[0]?.newTexts.join('\n')]
      main.record(requests)
    }
  } finally {
    drops.forEach((drop) => drop())
    server?.close()
  }
  subagent.record(run.subagentRequests)
  if (process.env.DSH_TEST_VERBOSE) console.error(fixture.name, run.got, run.events)
  return fixture.observe ? fixture.observe(run) : run.ran
}
