// All that the shim itself says in a chat or on a page. These texts are here, and not in the sidecar, because they
// are needed while the sidecar is down or before it has started, or are about dsh's services.

/** @import { Bilingual } from './language.js' */

/** @type {(en: string, zh: string) => Bilingual} */
const text = (en, zh) => ({ en, zh })

/** In the `/` menu. */
export const COMMANDS = {
  commands: text('List your command files, and what keeps any out of the menu', '列出命令文件，以及未进入菜单的原因'),
  env: text("Show or choose this session's Python, R and CLI environments", '查看或选择此会话的 Python、R 和 CLI 环境'),
  envHint: text(
    '[list | python=NAME r=NAME cli=NAME | default | clear | add PATH | help]',
    '[list | python=名称 r=名称 cli=名称 | default | clear | add 路径 | help]',
  ),
  hooks: text('List your hooks, and what keeps any from running', '列出钩子，以及未运行的原因'),
  injected: text(
    'Show which files this session has been given, which not, and why',
    '查看哪些文件已发给此会话、哪些没有，以及原因',
  ),
  injectedHint: text('[rule name | file path]', '[规则名称 | 文件路径]'),
  mcp: text('Apply mcp.json and show the state of each MCP server', '应用 mcp.json，并显示各 MCP 服务器的状态'),
  planCommits: text(
    'Plan git commits in a new session, and make them after your review',
    '在新会话中规划 git 提交，经你审阅后执行',
  ),
  planCommitsHint: text('[guidance]', '[要求]'),
  project: text(
    "List this project's agent setup, or choose what of it loads and runs",
    '列出此项目的代理配置，或选择加载和运行哪些',
  ),
  rule: text(
    "List this chat's guards, let a call past one, or draft new ones",
    '列出本对话的守卫、让一次调用通过某个守卫，或起草新的守卫',
  ),
  ruleHint: text('[allow NAME | allow NAME always | draft [TEXT]]', '[allow 名称 | allow 名称 always | draft [文本]]'),
  projectHint: text(
    '[use | trust [--only ITEM] | forget | add-plugin DIR | --verbose]',
    '[use | trust [--only 条目] | forget | add-plugin 文件夹 | --verbose]',
  ),
}

/** What the user goes without after a failure. The cause follows it. */
export const LOST = {
  allFiles: text(
    'Your files and rules are left out until the sidecar starts.',
    '在 sidecar 启动之前，你的文件和规则都不会发送。',
  ),
  systemFiles: text('Your system prompt files are not in this session yet.', '你的系统提示词文件尚未进入此会话。'),
  agentsNames: text('Your AGENTS names are not in use yet.', '你的 AGENTS 文件名尚未生效。'),
  stepFiles: text('Your files were left out of a step.', '有一步未带上你的文件。'),
  ruleCheck: text('A call went ahead without a check for its rules.', '有一次调用未经规则检查就执行了。'),
  settingsEdit: (/** @type {string} */ file, /** @type {number | undefined} */ line) =>
    text(
      `dsh refused an edit of its settings and keeps the previous ones. ${file}${line ? `, line ${line}` : ''}:`,
      `dsh 拒绝了对设置的修改，仍在使用之前的设置。${file}${line ? ` 第 ${line} 行` : ''}：`,
    ),
  guards: text('Your rule guards could not be checked.', '无法检查你的规则守卫。'),
  hooks: text('Your hooks could not be run.', '无法运行你的钩子。'),
  hookChanges: text('The model was not told which files a hook changed.', '未能告知模型钩子改动了哪些文件。'),
  transcript: text('The transcript that hooks read is not up to date.', '供钩子读取的对话记录不是最新的。'),
  sandboxChoice: text('The hook could not be run outside the sandbox.', '无法在沙箱之外运行此钩子。'),
  backgroundHook: text('The answer of a background hook was lost.', '一个后台钩子的回答丢失了。'),
  environments: text("The session's environments could not be looked up.", '无法查询此会话的环境。'),
  shellEnvironments: text(
    "A shell call ran without the session's environments.",
    '有一次 shell 调用未使用此会话的环境。',
  ),
  gitEnvironment: text("Git hooks will run without the session's environment.", 'Git 钩子将不使用此会话的环境。'),
  commitTools: text('This commit session has no tools for now.', '此提交会话暂时没有可用的工具。'),
  draftTools: text('This drafting session has no tools for now.', '此起草会话暂时没有可用的工具。'),
  commandMenu: text('Command files are not in the / menu.', '命令文件未进入 / 菜单。'),
  typedCommand: text('A prompt that starts with / was sent as plain text.', '一条以 / 开头的消息按普通文本发送了。'),
  commandsOff: (/** @type {string} */ name) =>
    text(`/${name} was not sent: file commands were switched off.`, `未发送 /${name}：文件命令已被关闭。`),
  shellInsert: (/** @type {string} */ name) =>
    text(`/${name} was not sent: a shell insert could not run.`, `未发送 /${name}：有一个 shell 插入无法运行。`),
  mcpServers: text('Some MCP servers may not be available.', '部分 MCP 服务器可能不可用。'),
  mcpCall: (/** @type {string} */ tool) => text(`The call of ${tool} failed:`, `对 ${tool} 的调用失败了：`),
  mcpAnswer: text(
    "The server's answer is withheld: it holds a secret that could not be taken out.",
    '服务器的回答已被扣留：其中含有未能去除的机密。',
  ),
  skills: text("Other tools' skills are not offered for now.", '暂时无法提供其他工具的技能。'),
  agentSkill: (/** @type {string} */ name) =>
    text(`An agent started without its skill ${name}.`, `有一个代理启动时未带上技能 ${name}。`),
  fork: (/** @type {string} */ name) =>
    text(`${name} was not sent: its subagent could not be started.`, `未发送 ${name}：无法启动它的子代理。`),
  toolLimits: text(
    'The tool limits of an agent, skill or command could not be checked.',
    '无法检查代理、技能或命令对工具的限制。',
  ),
  agents: text("The project's agents are not offered for now.", '暂时无法提供此项目的代理。'),
  settings: text("The project's settings may not have been applied.", '此项目的设置可能未能应用。'),
  planMode: text(
    'Whether this call changes a file in plan mode could not be checked.',
    '无法检查这次调用是否会在计划模式下改动文件。',
  ),
  agentTools: (/** @type {string} */ name) =>
    text(
      `The agent ${name} has no tools, because its file could not be read.`,
      `无法读取代理 ${name} 的文件，因此它没有工具。`,
    ),
}

/** Why a prompt is given back to the user. */
export const RETURNED = {
  stopped: text('You stopped before this message reached the model.', '你在这条消息到达模型之前停止了。'),
}

/** A question about a tool call. */
export const QUESTION = {
  header: (/** @type {string} */ tool) => text(`Run ${tool}?`, `运行 ${tool}？`),
  refuse: text('Refuse the call', '拒绝这次调用'),
  allow: text('Allow this call', '允许这次调用'),
  skipCheck: text('Go on without that check in this chat', '在本对话中跳过这项检查并继续'),
  allowingSkipsCheck: text(
    'If you allow this call, this chat goes on without that check.',
    '如果允许这次调用，本对话将在没有这项检查的情况下继续。',
  ),
}

/** What dsh does not have, or did not do. */
export const MISSING = {
  method: (/** @type {string} */ name) =>
    text(`${name} is not offered, or its component is switched off.`, `没有提供 ${name}，或其所属组件已关闭。`),
  workspace: text('That workspace has been removed.', '该工作区已被移除。'),
  session: (/** @type {string} */ id) => text(`There is no session ${id}.`, `没有会话 ${id}。`),
  folder: text(
    'Give a cwd, or the sessionId of a session that has a folder.',
    '请提供 cwd，或一个有文件夹的会话的 sessionId。',
  ),
  shell: text('This dsh profile has no shell.', '此 dsh profile 没有 shell。'),
  sandbox: text('This dsh profile has no sandbox.', '此 dsh profile 没有沙箱。'),
  sandboxPolicy: text(
    "This dsh profile has no policy for its shell's sandbox.",
    '此 dsh profile 没有 shell 沙箱的策略。',
  ),
  hookSession: text(
    'The call belongs to no session, and the hook needs one.',
    '这次调用不属于任何会话，而此钩子需要会话。',
  ),
  model: text('The session has no model.', '此会话没有模型。'),
  subagents: text('This dsh profile has no subagents.', '此 dsh profile 没有子代理。'),
  tool: (/** @type {string} */ name) => text(`No connected server has ${name}.`, `没有已连接的服务器提供 ${name}。`),
  skill: (/** @type {string} */ name) =>
    text(`dsh no longer offers the skill ${name}.`, `dsh 已不再提供技能 ${name}。`),
  agentSkill: text('The model can call no skill of that name.', '没有可供模型调用的同名技能。'),
  mcpServer: (/** @type {string} */ name) => text(`There is no MCP server "${name}".`, `没有 MCP 服务器“${name}”。`),
  profileServer: (/** @type {string} */ id) =>
    text(`The profile has no MCP server ${id}.`, `Profile 中没有 MCP 服务器 ${id}。`),
  switch: (/** @type {string} */ name, /** @type {boolean} */ on, /** @type {string} */ code) =>
    text(
      `dsh did not switch ${name} ${on ? 'on' : 'off'} (${code}).`,
      `dsh 未能${on ? '开启' : '关闭'} ${name}（${code}）。`,
    ),
}

/** What became of the sidecar's process. Each completes a sentence of `OUTAGE`. */
export const PROCESS = {
  notStarted(/** @type {NodeJS.ErrnoException} */ { message, code = '' }) {
    const cause = START_ERRORS[code] ?? text(message, message)
    return text(`could not be started (${cause.en})`, `无法启动（${cause.zh}）`)
  },
  signalled: (/** @type {string} */ signal) => text(`was ended by ${signal}`, `被 ${signal} 终止`),
  exited: (/** @type {number | null} */ code) => text(`exited with code ${code}`, `已退出，退出码为 ${code}`),
  otherVersion: (/** @type {string | undefined} */ found, /** @type {string} */ needed) =>
    text(`is version ${found}, but the plugin needs ${needed}`, `的版本是 ${found}，而插件需要 ${needed}`),
  unknownVersion: (/** @type {string} */ needed) =>
    text(`is not version ${needed}, which the plugin needs`, `不是插件所需的 ${needed} 版本`),
}

/** @type {Record<string, Bilingual>} */
const START_ERRORS = {
  ENOENT: text('there is no such file', '文件不存在'),
  EACCES: text('it may not be executed', '没有执行权限'),
  ENOEXEC: text('it is no program for this system', '不是此系统的可执行文件'),
}

/** Why the sidecar gave no answer. */
export const OUTAGE = {
  duringCall: (/** @type {Bilingual} */ what) => text(`The sidecar ${what.en}.`, `Sidecar ${what.zh}。`),
  atStart: (/** @type {string} */ path, /** @type {Bilingual} */ what, /** @type {Bilingual} */ remedy) =>
    text(`The sidecar ${path} ${what.en}. ${remedy.en}`, `Sidecar ${path} ${what.zh}。${remedy.zh}`),
  betweenCalls: (/** @type {Bilingual} */ what) =>
    text(`The sidecar ${what.en}, and is started again when needed.`, `Sidecar ${what.zh}，需要时会重新启动。`),
  late: (/** @type {number} */ seconds) =>
    text(`The sidecar did not answer within ${seconds} s.`, `Sidecar 未在 ${seconds} 秒内回答。`),
  stuck: text('The sidecar was stuck on several requests, and was replaced.', 'Sidecar 卡在了多个请求上，已被替换。'),
  inReport: text('Sidecar:', 'Sidecar：'),
}

/** How to get the right binary. */
export const REMEDY = {
  build: (/** @type {string} */ folder) =>
    text(`Run \`cargo build --release\` in ${folder}`, `请在 ${folder} 中运行 \`cargo build --release\``),
  install: (/** @type {string} */ system) =>
    text(
      `Run \`dsh plugin remove\`, then add the tarball for ${system} (after an install from git: run \`cargo install --force --git URL\`)`,
      `请先执行 \`dsh plugin remove\`，再添加适用于 ${system} 的压缩包（若是从 git 安装的，请运行 \`cargo install --force --git URL\`）`,
    ),
  fixVariable: text('Correct or unset DSH_SIDECAR.', '请更正或取消 DSH_SIDECAR。'),
  thenFixVariable: text(', then correct or unset DSH_SIDECAR.', '，然后更正或取消 DSH_SIDECAR。'),
  fullStop: text('.', '。'),
  reinstall: text(
    'Run `dsh plugin remove`, then add the tarball again.',
    '请先执行 `dsh plugin remove`，再重新添加压缩包。',
  ),
}
