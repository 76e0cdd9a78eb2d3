// What fixtures are written with.
import { fileURLToPath } from 'node:url'

export { toolCall } from '../../support/model.js'
export { agent, edit, read, shell, skill, write } from '../../support/steps.js'

export const say = (prompt) => ({ kind: 'say', prompt })

export const SETTINGS = '.claude/settings.json'

/** A Markdown file with a header. */
export const headed = (header, body = 'Body.') => `---\n${header}\n---\n${body}\n`

/** Files that each hold the line `old`. */
export const plain = (...names) => Object.fromEntries(names.map((name) => [name, 'old\n']))

/** One event's list with one hook, which is a command or a hook's keys. */
export const hook = (keys, matcher) => [
  { matcher, hooks: [{ type: 'command', ...(typeof keys === 'string' ? { command: keys } : keys) }] },
]

/** A hook's command that keeps its input for `run.events`. */
export const LOG = '{ cat; echo; } >> "$CLAUDE_PROJECT_DIR/events.log"'

/** A hook's command that refuses a call whose input has `word`. */
export const refusing = (word) => `if grep -q ${word}; then echo HOOK-SAYS-NO >&2; exit 2; fi`

/** An entry of .mcp.json. The server makes the file `NAME.started` in the project. */
export const mcpServer = (name, ...args) => ({
  command: process.execPath,
  args: [fileURLToPath(new URL('mcp-server.js', import.meta.url)), `{{PROJECT}}/${name}.started`, ...args],
})

/** For each named word, whether `text` has it. */
export const having = (text, words) =>
  Object.fromEntries(Object.entries(words).map(([name, word]) => [name, text?.includes(word) ?? false]))
