// What a scripted model does, in words that fit every agent. A text is a step too: the answer that ends the turn.
import path from 'node:path'

export const read = (file) => ({ kind: 'read', file })
export const write = (file, content = 'new\n') => ({ kind: 'write', file, content })
/** `from` and `to` are whole lines, since Codex edits by patch. */
export const edit = (file, from, to) => ({ kind: 'edit', file, from, to })
export const shell = (command) => ({ kind: 'shell', command })
/** These two are spelt only for Claude Code and dsh. */
export const skill = (name, args) => ({ kind: 'skill', name, args })
export const agent = (name) => ({ kind: 'agent', name })

/**
 * Spells `steps` with one agent's `calls`. A step without a `kind` is a reply already, such as a `toolCall`.
 * `ends[i]` counts the replies up to and including those of step `i`, so that request carries the step's result.
 */
export function spell(steps, calls, cwd) {
  const replies = []
  const ends = steps.map((step) => {
    const located = step.file ? { ...step, file: path.resolve(cwd, step.file) } : step
    return replies.push(...[step.kind ? calls[step.kind](located) : step].flat())
  })
  return { replies, ends }
}
