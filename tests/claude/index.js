// Small Claude Code setups, each with what the real Claude Code does with it. dsh must do the same.
//
//   both sides   npm run test:agents -- tests/agents/claude.test.js --test-name-pattern='WORDS OF THE NAME'
//   Claude Code  the same, with the pattern 'claude: .*WORDS'
//   dsh          node --test --test-name-pattern='WORDS' tests/host/claude-fixtures.test.js
//
// DSH_TEST_VERBOSE=1 prints what the model received for each step. A fixture has:
//
// - `files`, `homeFiles`: texts, or values to write as JSON. {{PROJECT}}, {{HOME}} and {{URL}} are filled in, and a
//   text that starts with #! is executable. The project is a git repository, used and trusted.
// - `personal: true`: dsh also uses the personal setup in the home folder
// - `cwd`: a subfolder to start in
// - `chat`: named steps, in order. `say(text)` is the user's and starts a turn; the first turn's default is "go".
// - `subagent`: the named steps of a subagent, which then answers SUBAGENT-RESULT
// - `isSubagent(request)`: for a subagent whose requests Claude Code does not mark
// - `judge(text)`: the model's answer to a `prompt` hook. `server(event)`: the answer to a post to {{URL}}.
// - `approved`: the tools that Claude Code may use without asking. On both sides, every question is answered with no.
// - `observe(run)`: reduces the run (see support/run.js) to named facts. The default is `run.ran`.
// - `expect`: those facts, as seen with the real Claude Code. Never change one without running that side.
// - `differs: { reason, expect }`: the facts in which dsh differs on purpose
// - `pending: true`: dsh does not do this yet, so its failure is only reported
import hooks from './hooks.js'
import settings from './settings.js'
import skills from './skills.js'

export const FIXTURES = [settings, hooks, skills]
  .flatMap(Object.entries)
  .map(([name, fixture]) => ({ name, ...fixture }))

export const expectedOnDsh = ({ expect, differs }) => ({ ...expect, ...differs?.expect })
