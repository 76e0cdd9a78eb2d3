// The files that each session has read or edited. They bring nested skills, and those with `paths`, into its list.
import { resolve } from 'node:path'
import { folderOf } from '../location.js'

/** @import { Agent, Context } from '../../host.js' */

/** `kept` have brought a skill, and the sidecar has not seen `fresh` yet. @type {WeakMap<Agent, { kept: string[], fresh: Set<string> }>} */
const files = new WeakMap()

/** @param {Agent} agent */
export function touchedBy(agent) {
  const touched = files.get(agent) ?? { kept: [], fresh: new Set() }
  files.set(agent, touched)
  return touched
}

/** @param {Context} ctx */
export function noteTouchedFiles(ctx) {
  /** @type {(agent: Agent, input: unknown) => void} */
  function note(agent, input) {
    // dsh's editor has `command` and `path`, and its other file tools `file_path`.
    const { command, path, file_path: file = command && path } = Object(input)
    if (typeof file === 'string') touchedBy(agent).fresh.add(resolve(folderOf(ctx, agent) ?? '', file))
  }

  /** @param {Agent} agent one that is resumed or forked has touched files already */
  function recall(agent) {
    for (const block of agent.session.deriveMessages().flatMap(({ content }) => content)) {
      try {
        if (block.type === 'tool-call') note(agent, JSON.parse(Object(block).arguments))
      } catch {
        // dsh did not run a call whose arguments are not JSON.
      }
    }
  }

  ctx.on('tools/result', ({ agent, arguments: input }, { isError }) => void (agent && !isError && note(agent, input)))
  ctx.on('agent/created', ({ agent }) => recall(agent))
  ctx.get('agents')?.list().forEach(recall)
}
