// Skills, commands, agents and mentions. index.js says what a fixture holds, and how to run one on either side.
import { SETTINGS, agent, having, headed, plain, read, say, shell, skill, write } from './support/words.js'

const skillFile = (folder, text) => ({ [`.claude/skills/${folder}/SKILL.md`]: text })
/** A skill whose header is in order. Its description is NAME-ABOUT. */
const tidySkill = (name, keys, body) =>
  skillFile(name, headed(`name: ${name}\ndescription: ${name}-ABOUT\n${keys}`, body))
const agentFile = (keys, prompt) => ({
  '.claude/agents/worker.md': headed(`name: worker\ndescription: Works\n${keys}`, prompt),
})
/** What stands between << and >>. */
const marked = (text) => /<<(.*?)>>/s.exec(text)?.[1]

/** By folder, skills that a strict reader would drop. */
const UNTIDY = {
  'no-name': headed('description: Has no name', '<<no-name>>'),
  'no-description': headed('name: no-description', '<<no-description>>'),
  'no-header': 'Has no header.\n\n<<no-header>>\n',
  spaced: headed('name: Code Review X\ndescription: Has spaces', '<<spaced>>'),
  under_score: headed('name: under_score\ndescription: Has an underscore', '<<under_score>>'),
  hinted: headed('name: hinted\ndescription: Has a hint\nargument-hint: [a] [b]', '<<hinted>>'),
  colon: headed('name: colon\ndescription: Use when: a colon is there', '<<colon>>'),
}
const byFolder = (make) => Object.fromEntries(Object.keys(UNTIDY).map((folder) => [folder, make(folder)]))

export default {
  'a denial cancels a command whose insert falls under it': {
    files: {
      [SETTINGS]: { permissions: { deny: ['Bash(touch:*)'] } },
      '.claude/commands/denied.md': 'Made: !`touch made.txt`',
      '.claude/commands/twin.md': '<< !`echo fine` >>',
    },
    chat: { denied: say('/denied'), twin: say('/twin') },
    observe: (run) => ({ ...run.ran, made: run.file('made.txt') === '', output: marked(run.got.twin)?.trim() }),
    expect: { denied: false, twin: true, made: false, output: 'fine' },
  },

  'an insert whose grep exits 1 does not cancel the command': {
    files: {
      '.claude/commands/find.md': 'Found: !`grep missing a.txt`',
      '.claude/commands/broken.md': 'Found: !`cat missing.txt`',
      ...plain('a.txt'),
    },
    chat: { grep: say('/find'), otherProgram: say('/broken') },
    expect: { grep: true, otherProgram: false },
  },

  'disallowed-tools of a command holds for that turn': {
    files: { '.claude/commands/look.md': headed('disallowed-tools: Write', 'Only look.'), ...plain('a.txt') },
    chat: {
      typed: say('/look'),
      write: write('b.txt'),
      twin: read('a.txt'),
      next: say('Go on.'),
      later: write('c.txt'),
    },
    expect: { typed: true, write: false, twin: true, next: true, later: true },
  },

  'disallowed-tools of a command holds in a subagent that its turn starts': {
    files: {
      '.claude/commands/look.md': headed('disallowed-tools: Write', 'Only look.'),
      ...agentFile('tools: Read, Write'),
      ...plain('a.txt'),
    },
    chat: { typed: say('/look'), start: agent('worker') },
    subagent: { write: write('b.txt'), twin: read('a.txt') },
    expect: { typed: true, start: true, write: false, twin: true },
  },

  "a skill with an untidy header loads, by its folder's name": {
    files: Object.assign({}, ...Object.entries(UNTIDY).map(([folder, text]) => skillFile(folder, text))),
    chat: byFolder(skill),
    observe: (run) => byFolder((folder) => run.got[folder]?.includes(`<<${folder}>>`)),
    expect: byFolder(() => true),
  },

  "a typed skill's arguments and inserts are filled in": {
    files: tidySkill('greet', '', '<<all=$ARGUMENTS first=$0 insert= !`echo fine`>>'),
    chat: { typed: say('/greet Ann Bob') },
    observe: (run) => ({ text: marked(run.got.typed) }),
    expect: { text: 'all=Ann Bob first=Ann insert= fine' },
  },

  'the arguments and inserts of a skill that the model calls are filled in': {
    files: tidySkill('greet', '', '<<all=$ARGUMENTS first=$0 insert= !`echo fine`>>'),
    chat: { called: skill('greet', 'Ann Bob') },
    observe: (run) => ({ text: marked(run.got.called) }),
    expect: { text: 'all=Ann Bob first=Ann insert= fine' },
  },

  'a skill with context fork runs in a subagent': {
    files: tidySkill('survey', 'context: fork', 'SURVEY-BODY'),
    chat: { called: skill('survey') },
    observe: (run) => ({
      ...having(run.subagentRequests[0]?.text, { subagentHasBody: 'SURVEY-BODY' }),
      ...having(run.requests.at(-1).text, { chatHasBody: 'SURVEY-BODY', chatHasResult: 'SUBAGENT-RESULT' }),
    }),
    expect: { subagentHasBody: true, chatHasBody: false, chatHasResult: true },
  },

  "a typed skill that forks runs as its agent, with that agent's tools": {
    files: {
      ...agentFile('tools: Read', 'WORKER-PROMPT'),
      ...tidySkill('survey', 'context: fork\nagent: worker', '<<in $ARGUMENTS>>'),
      ...plain('a.txt'),
    },
    chat: { typed: say('/survey src') },
    isSubagent: ({ system }) => system.includes('WORKER-PROMPT'),
    subagent: { twin: read('a.txt'), write: write('b.txt') },
    observe: ({ ran, requests, subagentRequests }) => ({
      task: marked(subagentRequests[0]?.text),
      read: ran.twin,
      write: ran.write,
      chatHasBody: requests.some(({ text }) => text.includes('<<in')),
    }),
    expect: { task: 'in src', read: true, write: false, chatHasBody: false },
  },

  'disallowed-tools of a skill holds from its call on': {
    files: tidySkill('careful', 'disallowed-tools: Bash(touch *)', 'Take care.'),
    chat: { before: shell('touch a'), called: skill('careful'), after: shell('touch b'), twin: shell('echo b') },
    expect: { before: true, called: true, after: false, twin: true },
  },

  "a denial covers what a skill's arguments make of its insert": {
    files: {
      [SETTINGS]: { permissions: { deny: ['Bash(touch bad*)'] } },
      ...tidySkill('mark', '', 'Made: !`touch $ARGUMENTS`'),
    },
    chat: { denied: skill('mark', 'bad.txt'), twin: skill('mark', 'good.txt') },
    observe: (run) => ({ ...run.ran, made: ['bad.txt', 'good.txt'].map((name) => run.file(name) === '') }),
    expect: { denied: false, twin: true, made: [false, true] },
  },

  'a skill with paths is hidden until a file matches': {
    files: { ...tidySkill('sql', 'paths: "db/**"'), ...plain('db/a.sql', 'docs/a.md') },
    chat: { twin: read('docs/a.md'), match: read('db/a.sql') },
    observe: ({ requests }) => ({ listed: requests.map(({ text }) => text.includes('sql-ABOUT')) }),
    expect: { listed: [false, false, true] },
  },

  "a skill's when_to_use is listed": {
    files: tidySkill('notes', 'when_to_use: BEFORE-A-RELEASE', 'NOTES-BODY'),
    observe: (run) => having(run.opening, { description: 'notes-ABOUT', when: 'BEFORE-A-RELEASE', body: 'NOTES-BODY' }),
    expect: { description: true, when: true, body: false },
  },

  'a nested skill appears after a read in its folder': {
    files: {
      'api/.claude/skills/routes/SKILL.md': headed('name: routes\ndescription: routes-ABOUT', '<<routes>>'),
      ...plain('api/a.ts', 'docs/a.md'),
    },
    chat: { twin: read('docs/a.md'), inside: read('api/a.ts'), called: skill('routes') },
    observe: ({ requests, got }) => ({
      listed: requests.slice(0, 3).map(({ text }) => text.includes('routes-ABOUT')),
      body: marked(got.called),
    }),
    expect: { listed: [false, false, true], body: 'routes' },
  },

  // Claude Code does not find it under any name.
  'a skill in a group folder': {
    files: skillFile('backend/queues', headed('name: queues\ndescription: queues-ABOUT', '<<queues>>')),
    chat: { called: skill('queues') },
    observe: (run) => ({ ...having(run.opening, { listed: 'queues-ABOUT' }), body: marked(run.got.called) }),
    expect: { listed: false, body: undefined },
    differs: {
      reason: 'Teams sort their skills into folders, and a skill that is skipped in silence helps nobody.',
      expect: { listed: true, body: 'queues' },
    },
  },

  'the model can call a command as a skill': {
    files: {
      '.claude/commands/deploy.md': headed('description: deploy-ABOUT', '<<to $ARGUMENTS>>'),
      '.claude/commands/wipe.md': headed('description: wipe-ABOUT\ndisable-model-invocation: true', '<<wipe>>'),
    },
    chat: { called: skill('deploy', 'prod'), userOnly: skill('wipe') },
    observe: ({ opening, got }) => ({
      ...having(opening, { listed: 'deploy-ABOUT', userOnlyListed: 'wipe-ABOUT' }),
      body: marked(got.called),
      userOnlyBody: marked(got.userOnly),
    }),
    expect: { listed: true, userOnlyListed: false, body: 'to prod', userOnlyBody: undefined },
  },

  'a command in a subfolder is called as /git:commit': {
    files: { '.claude/commands/git/commit.md': '<<commit $ARGUMENTS>>' },
    chat: { typed: say('/git:commit now') },
    observe: (run) => ({ text: marked(run.got.typed) }),
    expect: { text: 'commit now' },
  },

  "a mention of a file in a command's arguments, of a folder, and of a line": {
    files: {
      '.claude/commands/show.md': 'See $ARGUMENTS and @src/ and @a.md#L2-2 too.',
      'a.md': 'FIRST-LINE\nSECOND-LINE\nTHIRD-LINE\n',
      'b.md': 'ARGUMENT-FILE\n',
      'src/listed-name.ts': 'LISTED-TEXT\n',
    },
    chat: { typed: say('/show @b.md') },
    observe: (run) =>
      having(run.got.typed, {
        argument: 'ARGUMENT-FILE',
        listing: 'listed-name.ts',
        listedText: 'LISTED-TEXT',
        lineBefore: 'FIRST-LINE',
        line: 'SECOND-LINE',
        lineAfter: 'THIRD-LINE',
      }),
    expect: { argument: true, listing: true, listedText: false, lineBefore: false, line: true, lineAfter: false },
  },

  "an agent's skills are loaded for it, and maxTurns stops it": {
    files: {
      ...agentFile('skills: [style]\nmaxTurns: 2'),
      ...tidySkill('style', '', 'STYLE-BODY'),
      ...tidySkill('other', '', 'OTHER-BODY'),
    },
    chat: { start: agent('worker') },
    subagent: { first: write('1.txt'), second: write('2.txt'), third: write('3.txt') },
    observe: (run) => ({
      ...run.ran,
      ...having(run.subagentRequests[0]?.text, { skill: 'STYLE-BODY', otherSkill: 'OTHER-BODY' }),
      parentIsTold: /2-turn limit|limit of 2 turns/.test(run.requests.at(-1).text),
    }),
    expect: {
      start: true,
      first: true,
      second: true,
      third: false,
      skill: true,
      otherSkill: false,
      parentIsTold: true,
    },
  },

  "an agent's model is used for it": {
    files: {
      ...agentFile('model: haiku'),
      '.claude/agents/thinker.md': headed('name: thinker\ndescription: Thinks\nmodel: opus'),
    },
    chat: { small: agent('worker'), large: agent('thinker') },
    observe: ({ subagentRequests }) => ({
      small: subagentRequests.filter(({ body }) => /haiku|flash/.test(body.model)).length,
      large: subagentRequests.filter(({ body }) => /opus|pro/.test(body.model)).length,
    }),
    expect: { small: 1, large: 1 },
  },

  // Claude Code drops the pattern and gives the whole tool. Only its usual approval limits the commands.
  "Bash(git log:*) in an agent's tools": {
    files: agentFile('tools: Read, Bash(git log:*)'),
    chat: { start: agent('worker') },
    subagent: { named: shell('git log --all'), otherCommand: shell('touch made.txt'), otherTool: write('a.txt') },
    expect: { start: true, named: true, otherCommand: true, otherTool: false },
    differs: { reason: 'The list names the commands that the agent may run.', expect: { otherCommand: false } },
  },
}
