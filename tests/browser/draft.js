// `/rule draft`, from a correction to a refusal. It is no test file, so that it needs no dsh of its own.
import assert from 'node:assert/strict'
import { bash, contentOf, exists, write } from '../support/guards.js'
import { toolCall, toolCalls } from '../support/index.js'
import { repository } from '../support/repository.js'

const CORRECTION = 'No console.log in <b>our</b> code, please.'
const RULE = '.dsh/rules/no-console.md'
const GIT_RULE = '.claude/rules/git.md'

const isDraftSession = ({ sessionId }) => sessionId.startsWith('session-rule-draft-')

const noConsole = (more) =>
  toolCall('propose_rule', {
    name: 'no-console',
    sentence: CORRECTION,
    text: 'Use the logger, and not console.log.',
    mistake: 1,
    forbidCode: ['console.log($$$)'],
    refuses: ['console.log(user)'],
    allows: ['logger.info("<img src=x onerror=alert(1)>")'],
    ...more,
  })
const noForce = toolCall('propose_rule', {
  name: 'no-force',
  sentence: 'Never force a push.',
  file: GIT_RULE,
  text: 'Never force a push.',
  mistake: 0,
  forbidRun: ['git push --force|-f'],
  refuses: ['git push -f'],
  allows: ['git push'],
})

export async function draftFromCorrection(host, app) {
  const { page } = app
  const files = { 'src/a.js': 'run()\n', 'scripts/report.js': 'report()\n', [GIT_RULE]: 'Never force a push.\n' }
  const repo = repository(host.home, files, { 'scripts/report.js': 'console.log(1)\n' })
  repo.git('commit', '-qam', 'Print the report')
  await host.workspace(repo.root, 'drafts')
  await app.newSession('drafts')
  const chat = await app.submit('Show the user', [write('src/b.js', 'console.log(user)\n'), 'Shown.'])
  await chat.idle()
  const [before] = await chat.send(CORRECTION, [bash('rm src/b.js'), 'Sorry.'])

  host.model.script(isDraftSession, [
    toolCalls(toolCall('grep', { pattern: 'console' }), write('mine.txt', 'x'), bash('touch mine.txt')),
    noConsole(),
    toolCalls(noConsole({ files: ['src/**'] }), noForce),
    'I left nothing alone.',
  ])
  await app.command('/rule draft')
  const card = (name) => page.getByRole('group', { name: `Drafted guard ${name}` })
  const press = (within, name) => within.getByRole('button', { name, exact: true }).click()
  await card('no-console').getByText('Past commits that break it: 0 of 2.').waitFor()
  const [first, looked, noisy] = host.model.steps().filter(isDraftSession)
  assert.deepEqual(first.toolNames.toSorted(), ['glob', 'grep', 'propose_rule', 'read'])
  assert.match(first.system, /# Drafting session/)
  assert.match(first.text, /<pfi-call number="1" tool="write">\nsrc\/b\.js became:\nconsole\.log\(user\)/)
  assert.match(looked.toolResults[0].text, /report\.js/)
  assert.deepEqual(
    looked.toolResults.map(({ isError }) => Boolean(isError)),
    [false, true, true],
  )
  assert.match(noisy.toolResults.at(-1).text, /action: warn.*commits that break it: 1 of 2.*scripts\/report\.js:1/s)
  assert.equal(repo.git('status', '--porcelain'), '')

  await app.reload()
  await card('no-console').getByText(CORRECTION).waitFor()
  await card('no-console').getByText('<img src=x onerror=alert(1)>').waitFor()
  await app.audit('draft-cards', page.locator('.pfi-drafts'))
  await press(card('no-console'), 'Edit')
  const editor = page.getByRole('textbox', { name: 'Rule' })
  const proposed = await editor.inputValue()
  await editor.fill(proposed.replace('console.log($$$)', 'debugger'))
  await press(page.getByRole('dialog'), 'Prove it')
  await page.getByText('should be refused, but no pattern matches it').waitFor()
  await app.screenshot('draft-edit')
  const edited = proposed.replace('Use the logger', 'Use our logger')
  await editor.fill(edited)
  await press(page.getByRole('dialog'), 'Prove it')
  await card('no-console').getByText('Edited by you').waitFor()
  await press(card('no-console'), 'Approve')
  await card('no-console').getByText('This project is not in use').waitFor()
  assert.equal(contentOf(chat, RULE), edited)
  assert.match(edited, /^---\nsend: whenBroken\nfiles: \['src\/\*\*'\]\n(?!.*action)/s)

  chat.write({ [GIT_RULE]: 'Never force a push. Ever.\n' })
  await press(card('no-force'), 'Approve')
  await card('no-force').getByText('has changed since this guard was drafted').waitFor()
  await app.screenshot('draft-conflict')
  await press(card('no-force'), 'Decline')
  await card('no-force').getByText('Declined').waitFor()
  assert.equal(contentOf(chat, GIT_RULE), 'Never force a push. Ever.\n')
  await press(app.dock, 'Use')
  await card('no-console').getByText('It holds from the next call').waitFor()
  await app.screenshot('draft-decided')

  const calls = [write('src/b.js', 'console.log(user)\n'), write('src/c.js', 'logger.info(user)\n')]
  const [after, refused] = await chat.send('Show the user again', calls)
  assert.match(refused.toolResults.at(-1).text, /Refused by the user's rules.*no-console: Use our logger/s)
  assert.deepEqual([exists(chat, 'src/b.js'), exists(chat, 'src/c.js')], [false, true])
  assert.deepEqual([after.system, after.body.tools], [before.system, before.body.tools])
  assert.doesNotMatch(after.text, /draft|our logger/i)
  assert.deepEqual(app.errors, [])
}
