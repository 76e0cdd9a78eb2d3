import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { answerQuestions, news } from '../support/guards.js'
import { SIDECAR, startHost, waitFor } from '../support/index.js'
import { day } from '../support/shop-day.js'
import { shop } from '../support/shop.js'

let host
before(async () => {
  host = await startHost()
})
after(() => host?.stop())

/** What the model's next request shows of a step: `ran`, `failed`, or how a guard stepped in. */
function outcomeOf(step, request, wasAsked) {
  const { isError, text } = request.toolResults.at(-1)
  if (typeof step === 'string') return 'continued'
  if (wasAsked) return 'asked'
  if (isError) return 'refused'
  if (news(request).includes('<pfi-guard>')) return 'told'
  return /\[exit code: [1-9]/.test(text) ? 'failed' : 'ran'
}

/** Works the day, and fails with each step that went otherwise than it should. Gives the mistakes that were caught. */
async function work(project, { withMistakes }) {
  const session = await host.session({ cwd: project.root, permission: 'danger-full-access' })
  await answerQuestions(session, 0)
  const [caught, surprises, background] = [[], [], []]
  const newQuestions = () => session.run((_, agent) => agent.asked.splice(0))

  const expand = (step) => {
    if (!step.rule) return [{ step }]
    const { steps, mend } = step
    const planted = steps.map((one, index) => ({ step: one, mistake: index === steps.length - 1 ? step : undefined }))
    return withMistakes ? [...planted, ...mend.map((one) => ({ step: one }))] : []
  }
  const judge = async ({ step, mistake }, request) => {
    const added = await newQuestions()
    const [outcome, heard] = [outcomeOf(step, request, added.length > 0), news(request)]
    const expected = mistake?.how ?? (step.fails ? 'failed' : 'ran')
    const isForItsReason = mistake ? heard.includes(`/${mistake.rule}`) : (step.fails?.test(heard) ?? true)
    if (outcome !== expected || !isForItsReason) surprises.push(`${outcome}: ${JSON.stringify(step)}`, ...added, heard)
    else if (mistake) caught.push(mistake)
  }

  for (const [prompt, steps] of Object.entries(day(project))) {
    const turn = [...steps.flat().flatMap(expand), { step: 'Done.' }]
    const replies = turn.map((entry, index) => async (request) => {
      if (index > 0) await judge(turn[index - 1], request)
      if (typeof entry.step === 'function') entry.step = entry.step()
      entry.step.before?.()
      background.push(entry.step.meanwhile?.())
      return entry.step
    })
    const requests = await session.send(prompt, replies)
    await Promise.all(background)
    const added = await newQuestions()
    surprises.push(...added, ...requests.slice(turn.length).map((request) => `continued: ${prompt}\n${news(request)}`))
  }
  assert.ok(surprises.length === 0, surprises.join('\n'))
  return caught
}

/** The day's work is committed, and `check` agrees that it breaks no rule. */
function assertWellDone({ git, run }) {
  assert.equal(git('status', '--short'), '')
  assert.match(git('show', 'HEAD:generated/tables.js'), /"orders","users","coupons"/)
  assert.match(git('show', 'HEAD:pnpm-lock.yaml'), /slug@file:vendor\/slug/)
  assert.match(git('show', 'HEAD:src/sums.js'), /console\.log\("the total.*\{\n +products.*In cents/s)
  assert.match(git('show', 'origin/hotfix:src/cart.js'), /LIMIT = 100/)
  assert.match(run(`'${SIDECAR}' check --since main || true`), /^Passed: 0 errors/m)
}

test('a correct day under guards of every kind has no refusal, no question and no continued turn', async () => {
  const project = shop(host.home)
  await work(project, { withMistakes: false })
  assertWellDone(project)
})

test('the same day with planted mistakes catches each, and nothing else', async () => {
  const project = shop(host.home)
  assert.equal((await work(project, { withMistakes: true })).length, 21)
  assertWellDone(project)

  // dsh writes its log a little later, and the last mistake is that of the rule changelog.
  const rules = await waitFor(() => {
    const { rules: all } = JSON.parse(project.run(`'${SIDECAR}' stats --json`))
    return all.some((rule) => rule.path.endsWith('changelog.md') && rule.continuations > 0) && all
  })
  const total = (key) => rules.reduce((sum, rule) => sum + rule[key], 0)
  assert.deepEqual(['callsRefused', 'continuations', 'rejections', 'writesHeld'].map(total), [16, 2, 2, 0])
})
