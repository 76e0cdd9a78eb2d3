import { AGENTS } from '../../agents/support/agents.js'
import { runAgent } from '../../agents/support/index.js'
import { Home } from '../../support/home.js'
import { HOMES, observe } from './run.js'

const APPROVED = 'Bash,Read,Edit,Write,Skill,Agent,mcp__db'
/** Otherwise a request names MCP tools only in a note, and declares them on demand. */
const env = { ENABLE_TOOL_SEARCH: 'false' }

/** Gives a fixture's facts with the real Claude Code, in a new home. Each turn is a process. */
export function observeClaude(fixture) {
  const home = new Home({ parent: HOMES })
  function open(cwd, { approved = APPROVED }) {
    let args = []
    return {
      // The subagent of an `agent` hook is not marked, but answers through a tool of its own.
      isSubagent: ({ system, toolNames }) =>
        system.includes('cc_is_subagent=true') || toolNames.includes('StructuredOutput'),
      async turn(prompt, prepare) {
        const { requests } = await runAgent('claude', { home, cwd, prompt, args, env, approved, prepare })
        args = ['--continue']
        return requests
      },
    }
  }
  return observe({ home, calls: AGENTS.claude.calls, open }, fixture)
}
