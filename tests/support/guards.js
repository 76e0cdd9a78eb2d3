// What the tests of guards share: a rule, calls that break it, and a user who answers questions.
import fs from 'node:fs'
import path from 'node:path'
import { toolCall, waitFor } from './index.js'

/** Only the rule's whole text has this, since a refusal repeats its first sentence. */
export const TEXT = 'Rename it instead.'
export const rule = (keys) => `---\npaths: ["db/**"]\n${keys}\n---\nNever drop a table. ${TEXT}\n`
export const FORBID = String.raw`forbid: ['(?i)\bdrop\s+table\b']`
export const RULE = '.claude/rules/sql.md'
export const FILES = { [RULE]: rule(FORBID), 'db/a.sql': 'DROP INDEX i;\n' }
export const DROP = 'DROP TABLE t;'

export const bash = (command, more) => toolCall('bash', { command, description: 'run', ...more })
export const write = (file_path, content) => toolCall('write', { file_path, content })
export const read = (file_path) => toolCall('read', { file_path })
export const runCode = (code) => toolCall('run_code', { code, description: 'run' })
export const python = (file, text) => bash(`python3 - <<'E'\nopen('${file}', 'a').write('${text}\\n')\nE`)
export const contentOf = (session, file) => fs.readFileSync(path.join(session.cwd, file), 'utf8')
export const exists = (session, file) => fs.existsSync(path.join(session.cwd, file))
export const news = (request) => request.newTexts.join('\n')

export const NOTICE = 'plugin:prompt-file-injector/guard-notice'

/** The rows that the conversation shows, once one of them matches. */
export const shown = (session, pattern) =>
  waitFor(async () => {
    const rows = (await session.events()).filter(({ type }) => type === NOTICE || type === 'command/done')
    const texts = rows.map((event) => event.data.text ?? '')
    return texts.some((text) => pattern.test(text)) && texts
  })

/**
 * Answers each question of this session with the option at `choice`, or by typing that text, and gives a function
 * that lists the questions.
 */
export async function answerQuestions(session, choice) {
  await session.run((ctx, agent, chosen) => {
    const isFirst = !agent.asked
    Object.assign(agent, { asked: [], chosen })
    const answer = async (request, next) => {
      if (request.agent !== agent) return next()
      const [{ id, question, options }] = request.questions
      agent.asked.push(question)
      const option = options[agent.chosen]
      return { answers: [option ? { id, selected: [option.label] } : { id, selected: [], custom: agent.chosen }] }
    }
    if (isFirst) ctx.on('user-questions/request', answer, { prepend: true })
  }, choice)
  return () => session.run((_, agent) => agent.asked)
}

/** dsh's web app keeps a question open until a browser answers it. This dismisses each. */
export const dismissQuestions = (session) =>
  session.run((ctx, agent) => {
    const dismiss = (request, next) => (request.agent === agent ? { answers: [] } : next())
    ctx.on('user-questions/request', async (request, next) => dismiss(request, next), { prepend: true })
  })
