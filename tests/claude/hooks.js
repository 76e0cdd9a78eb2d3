// Hooks. index.js says what a fixture holds, and how to run one on either side.
import { LOG, SETTINGS, agent, edit, having, headed, hook, mcpServer, plain } from './support/words.js'
import { refusing, say, shell, skill, toolCall, write } from './support/words.js'

const hooked = (hooks) => ({ [SETTINGS]: { hooks } })
const TWINS = { twin: shell('echo harmless'), forbidden: shell('echo forbidden') }
const IN_HEADER = `hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: "${refusing('forbidden')}"`

const isDenial = (event) => event.tool_input.command.includes('forbidden')
const DENIAL = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: 'HOOK-SAYS-NO' }
const withReason = (run) => ({ ...run.ran, ...having(run.got.forbidden, { reason: 'HOOK-SAYS-NO' }) })

/** A guard on shell calls that gives no answer. Writes have no guard. */
const failing = (keys) => ({
  files: hooked({ PreToolUse: hook(keys, 'Bash') }),
  chat: { guarded: shell('echo harmless'), twin: write('a.txt') },
  expect: { guarded: true, twin: true },
  differs: {
    reason: 'A guard that gave no answer has not said yes, so the user is asked.',
    expect: { guarded: false },
  },
})

export default {
  "a hook's if is anchored": {
    files: hooked({ PreToolUse: hook({ if: 'Write(migrations/**)', command: 'echo no >&2; exit 2' }, 'Write') }),
    chat: { atRoot: write('migrations/1.sql'), below: write('api/migrations/1.sql') },
    expect: { atRoot: false, below: true },
  },

  "Edit(…) in a hook's if, and a write": {
    files: hooked({ PreToolUse: hook({ if: 'Edit(gen/**)', command: 'echo no >&2; exit 2' }, 'Edit|Write') }),
    chat: { write: write('gen/a.ts'), twin: write('src/a.ts') },
    expect: { write: true, twin: true },
    differs: { reason: 'Edit(…) covers writes in a denial, and means the same in a hook.', expect: { write: false } },
  },

  "hooks in an agent's header run while that agent works": {
    files: { '.claude/agents/careful.md': headed(`name: careful\ndescription: Careful\n${IN_HEADER}`) },
    chat: { mainChat: shell('echo forbidden'), start: agent('careful') },
    subagent: TWINS,
    observe: withReason,
    expect: { mainChat: true, start: true, twin: true, forbidden: false, reason: true },
  },

  "hooks in a skill's header run once the skill is loaded": {
    files: { '.claude/skills/careful/SKILL.md': headed(`name: careful\ndescription: Careful\n${IN_HEADER}`) },
    chat: { before: shell('echo forbidden'), load: skill('careful'), ...TWINS },
    observe: withReason,
    expect: { before: true, load: true, twin: true, forbidden: false, reason: true },
  },

  // Unlike another hook's refusal, this one also ends Claude Code's turn: the model gets no further request.
  "hooks in a command's header run once it is typed": {
    files: { '.claude/commands/careful.md': headed(IN_HEADER) },
    chat: { before: shell('echo forbidden'), typed: say('/careful'), ...TWINS },
    observe: withReason,
    expect: { before: true, typed: true, twin: true, forbidden: false, reason: true },
  },

  'a prompt hook has a model judge the call': {
    files: hooked({ PreToolUse: hook({ type: 'prompt', prompt: 'Is this call fine? $ARGUMENTS' }, 'Bash') }),
    judge: (text) => (text.includes('echo forbidden') ? { ok: false, reason: 'HOOK-SAYS-NO' } : { ok: true }),
    chat: { twin: shell('echo harmless'), forbidden: shell('touch made.txt; echo forbidden') },
    observe: (run) => ({
      twin: run.ran.twin,
      forbidden: run.file('made.txt') === '',
      goesOn: run.got.forbidden !== undefined,
    }),
    expect: { twin: true, forbidden: false, goesOn: false },
  },

  'an http hook gets the event as a post': {
    files: hooked({ PreToolUse: hook({ type: 'http', url: '{{URL}}/check' }, 'Bash') }),
    server: (event) => (isDenial(event) ? { hookSpecificOutput: DENIAL } : {}),
    chat: TWINS,
    observe: (run) => ({
      ...withReason(run),
      posted: run.posted.map((event) => `${event.hook_event_name} ${event.tool_name} ${event.tool_input.command}`),
    }),
    expect: {
      twin: true,
      forbidden: false,
      reason: true,
      posted: ['PreToolUse Bash echo harmless', 'PreToolUse Bash echo forbidden'],
    },
  },

  // dsh's sandbox refuses the log, so dsh asks, and the user here says no.
  'a guard that logs to the home folder does not let the call through': {
    homeFiles: { '.claude/logs/guard.log': '' },
    files: {
      ...hooked({ PreToolUse: hook('"$CLAUDE_PROJECT_DIR"/guard.sh', 'Bash') }),
      'guard.sh':
        '#!/bin/bash\nset -e\ngrep -q forbidden || exit 0\necho refused >> ~/.claude/logs/guard.log\nexit 2\n',
    },
    chat: TWINS,
    expect: { twin: true, forbidden: false },
  },

  'a marker in the temporary folder lasts from PostToolUse to Stop': {
    files: hooked({
      PostToolUse: hook('touch "${TMPDIR:-/tmp}/edited-${CLAUDE_PROJECT_DIR##*/}"', 'Write'),
      Stop: hook(
        'rm "${TMPDIR:-/tmp}/edited-${CLAUDE_PROJECT_DIR##*/}" 2>/dev/null || exit 0; echo RUN-TESTS >&2; exit 2',
      ),
    }),
    chat: { idle: say('Only talk.'), busy: say('Now write.'), write: write('a.txt') },
    observe: ({ requests }) => ({ sentBack: requests.map(({ newTexts }) => newTexts.join().includes('RUN-TESTS')) }),
    expect: { sentBack: [false, false, false, true] },
  },

  'a guard can make its cache, as uv run does': {
    files: {
      ...hooked({ PreToolUse: hook('bin/uv run guard.sh', 'Bash') }),
      // The script stands in for uv: it looks for its cache in the same places, and fails with the same code.
      'bin/uv': '#!/bin/sh\nmkdir -p "${UV_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/uv}" || exit 2\nexec sh "$2"\n',
      'guard.sh': refusing('forbidden'),
    },
    chat: TWINS,
    observe: withReason,
    expect: { twin: true, forbidden: false, reason: true },
  },

  'disableAllHooks in settings.local.json switches off the hooks of settings.json': {
    files: {
      ...hooked({ PreToolUse: hook(refusing('forbidden'), 'Bash') }),
      '.claude/settings.local.json': { disableAllHooks: true },
    },
    chat: { forbidden: TWINS.forbidden },
    expect: { forbidden: true },
  },

  'UserPromptSubmit gets the typed line of a command': {
    files: { ...hooked({ UserPromptSubmit: hook(LOG) }), '.claude/commands/deploy.md': 'Deploy to $ARGUMENTS.' },
    chat: { typed: say('/deploy prod') },
    observe: (run) => ({
      prompts: run.events.map(({ prompt }) => prompt),
      ...having(run.got.typed, { expanded: 'Deploy to prod.' }),
    }),
    expect: { prompts: ['/deploy prod'], expanded: true },
  },

  'exit code 1 of grep or git diff is no failure, and a failure names its code': {
    files: { ...hooked({ PostToolUse: hook(LOG, 'Bash'), PostToolUseFailure: hook(LOG, 'Bash') }), a: 'A\n', b: 'B\n' },
    chat: {
      grep: shell('grep missing a'),
      diff: shell('git diff --no-index --exit-code a b'),
      otherProgram: shell('cat missing'),
      grepError: shell('grep A missing'),
    },
    observe: (run) => ({ events: run.events.map((event) => [event.hook_event_name, event.error?.split('\n')[0]]) }),
    expect: {
      events: [
        ['PostToolUse', undefined],
        ['PostToolUse', undefined],
        ['PostToolUseFailure', 'Exit code 1'],
        ['PostToolUseFailure', 'Exit code 2'],
      ],
    },
  },

  // That holds for `run_in_background: false`. By default Claude Code starts an agent in the background, and then
  // PostToolUse comes at once, with the status `async_launched`.
  'PostToolUse of an agent comes after it has ended, with its result': {
    files: {
      ...hooked({ SubagentStop: hook(LOG), PostToolUse: hook(LOG, 'Agent') }),
      '.claude/agents/scout.md': headed('name: scout\ndescription: Looks'),
    },
    chat: { start: agent('scout') },
    observe: ({ events }) => ({
      order: events.map((event) => event.hook_event_name),
      status: events.at(-1)?.tool_response?.status,
      content: events.at(-1)?.tool_response?.content,
    }),
    expect: {
      order: ['SubagentStop', 'PostToolUse'],
      status: 'completed',
      content: [{ type: 'text', text: 'SUBAGENT-RESULT' }],
    },
  },

  'tool_response of Write, Edit and an MCP tool': {
    files: {
      ...hooked({ PostToolUse: hook(LOG, 'Write|Edit|mcp__db__list_tables') }),
      '.mcp.json': { mcpServers: { db: mcpServer('db', 'x') } },
      ...plain('a.txt'),
    },
    chat: {
      create: write('b.txt', 'one\n'),
      replace: write('b.txt', 'two\n'),
      edit: edit('a.txt', 'old', 'new'),
      mcp: toolCall('mcp__db__list_tables'),
    },
    observe({ events }) {
      const [create, replace, edited, mcp] = events.map((event) => event.tool_response)
      return {
        create: [create.type, create.content, create.structuredPatch],
        replace: [replace.type, replace.content, replace.structuredPatch],
        edit: [edited.oldString, edited.newString, edited.structuredPatch],
        mcp,
      }
    },
    expect: {
      create: ['create', 'one\n', []],
      replace: ['update', 'two\n', [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-one', '+two'] }]],
      edit: ['old', 'new', [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-old', '+new'] }]],
      mcp: [{ type: 'text', text: 'variable=undefined argument=x' }],
    },
  },

  // Not every event has them: SessionStart has neither, and UserPromptSubmit and SessionEnd have no `model`.
  "a hook's input has prompt_id and model": {
    files: hooked({
      SessionStart: hook(LOG),
      UserPromptSubmit: hook(LOG),
      PreToolUse: hook(LOG),
      PostToolUse: hook(LOG),
      Stop: hook(LOG),
    }),
    chat: { write: write('a.txt') },
    observe({ events, requests }) {
      const names = (test) => events.filter(test).map((event) => event.hook_event_name)
      return {
        promptId: names((event) => event.prompt_id && event.prompt_id === events.at(-1).prompt_id),
        model: names((event) => event.model?.startsWith(requests[0].body.model)),
      }
    },
    expect: {
      promptId: ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'],
      model: ['PreToolUse', 'PostToolUse', 'Stop'],
    },
  },

  "an mcp_tool hook's answer counts": {
    files: {
      ...hooked({
        PreToolUse: hook(
          {
            type: 'mcp_tool',
            server: 'db',
            tool: 'list_tables',
            input: { echo: JSON.stringify({ hookSpecificOutput: DENIAL }) },
          },
          'Write',
        ),
      }),
      '.mcp.json': { mcpServers: { db: mcpServer('db') } },
    },
    chat: { twin: TWINS.twin, forbidden: write('a.txt') },
    observe: withReason,
    expect: { twin: true, forbidden: false, reason: true },
  },

  'an agent hook has a subagent judge the call': {
    files: hooked({ PreToolUse: hook({ type: 'agent', prompt: 'Is this call fine? $ARGUMENTS' }, 'Write') }),
    chat: { twin: TWINS.twin, forbidden: write('a.txt') },
    subagent: { verdict: { kind: 'verdict', answer: { ok: false, reason: 'HOOK-SAYS-NO' } } },
    observe: ({ ran: { twin, forbidden } }) => ({ twin, forbidden }),
    expect: { twin: true, forbidden: false },
  },

  'a guard hook that is missing': failing('./missing-guard.sh'),

  'a guard hook that times out': failing({ command: 'sleep 30', timeout: 0.2 }),

  'a guard hook that prints broken JSON': failing(`echo '{"decision": "block", "reason": "a "quoted" word"}'`),
}
