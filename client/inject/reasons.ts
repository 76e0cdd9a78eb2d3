import type { InjectFile, InjectReason, RuleDialect } from '../../schemas/protocol'
import { defineMessages } from '../core'
import { formatBytes, formatCount } from '../ui'

/** Makes a path short; the workspace's own folder becomes an empty text. */
export type Shorten = (path: string) => string
type Gate = Extract<InjectReason, { code: 'waiting' }>['gates'][number]
type Wording = {
  [Code in InjectReason['code']]: string | ((why: Extract<InjectReason, { code: Code }>, short: Shorten) => string)
}

export const TOOLS: Record<RuleDialect, string> = {
  dsh: 'dsh',
  claude: 'Claude Code',
  cursor: 'Cursor',
  copilot: 'Copilot',
  cline: 'Cline',
  continue: 'Continue',
  windsurf: 'Windsurf',
  kiro: 'Kiro',
}

const FACTS_ZH: Record<string, string> = { workspace: '工作区', model: '模型', preset: '预设', folder: '起始目录' }

function gateInEnglish({ globs, folder, keywords, name }: Gate, short: Shorten): string {
  const place = folder && short(folder) && `in ${short(folder)}`
  const file = folder && ['a file', globs.length && `matching ${globs.join(', ')}`, place].filter(Boolean).join(' ')
  return [file, keywords.length && `the word ${keywords.join(', ')}`, name && `@${name}`].filter(Boolean).join(' or ')
}

function gateInChinese({ globs, folder, keywords, name }: Gate, short: Shorten): string {
  const place = folder && short(folder) ? ` ${short(folder)} 中` : ''
  const file = folder && `涉及${place}${globs.length ? `匹配 ${globs.join('、')} ` : ''}的文件`
  return [file, keywords.length && `提到 ${keywords.join('、')} `, name && `提到 @${name} `].filter(Boolean).join('或')
}

/** The sidecar's reasons, in the words of this page: they name its controls, where the sidecar names config keys. */
export const reasons = defineMessages<Wording>(
  {
    disabled: 'Switched off',
    'other-workspace': 'For another workspace',
    audience: ({ audience }) => `Only for ${audience === 'main' ? 'the main agent' : 'subagents'}`,
    'unknown-fact': ({ fact }) => `Depends on the session’s ${fact}, which is not known here`,
    filtered: ({ fact, actual, wanted }) => `The ${fact} is ${actual}, not ${wanted.join(' or ')}`,
    'prompt-owned': ({ appended }) =>
      `The preset owns the prompt${appended ? '; “Also inject in minimal mode” sends it anyway' : ''}`,
    'no-folder': 'A relative path needs a workspace',
    missing: 'Not found',
    'no-match': 'No file matches',
    'empty-folder': 'The folder has no Markdown or text file',
    unreadable: ({ cause }) => `Cannot be read: ${cause}`,
    'not-regular': 'Not a regular file',
    empty: 'The file is empty',
    'too-large': ({ cap }) => `Over the limit for one file, ${formatBytes(cap)}`,
    'over-total': ({ left, cap }) =>
      `The block is full: earlier files leave ${formatBytes(left)} of ${formatBytes(cap)}`,
    undecodable: 'Not readable as text; save it as UTF-8',
    outside: ({ target }) => `Leads out of the project, to ${target}; allow that folder under More settings`,
    secret: ({ target }, short) => `Leads to ${short(target)}, which looks like a secret`,
    'too-many-files': ({ limit }) => `More than ${formatCount(limit)} files; narrow the path`,
    'too-many-names': ({ limit }) => `More than ${formatCount(limit)} names to look through; narrow the path`,
    'too-deep': ({ limit }) => `Imported more than ${limit} deep`,
    'bad-glob': ({ glob, problem }) => `The glob ${glob} is not understood: ${problem}`,
    'bad-header': ({ line, problem }) => `Header not understood, line ${line}: ${problem}`,
    'not-a-rule': ({ ending }) => `Only ${ending} files are rules in this folder; rename it`,
    duplicate: ({ of }, short) => `Already sent as ${short(of)}`,
    'in-system-block': 'Already in the system prompt',
    'loaded-by-dsh': ({ path }, short) => `dsh loads it itself, as ${short(path)}`,
    'other-checkout': ({ path }, short) => `The checkout in use has its own copy, ${short(path)}`,
    'block-fixed': 'This session’s system prompt is fixed; a new session gets it',
    'not-bare-name': 'AGENTS mode takes a file name, without a folder',
    'no-instructions': 'This preset loads no instruction files',
    'no-such-instruction': 'Not found in the project’s root; dsh looks for it in each folder that it enters',
    waiting: ({ gates }, short) => `Waiting for ${gates.map((gate) => gateInEnglish(gate, short)).join(', and for ')}`,
    indexed: ({ name }) => `In the index, for the model to read by itself; @${name} sends it`,
  },
  {
    disabled: '已关闭',
    'other-workspace': '仅用于另一个工作区',
    audience: ({ audience }) => `仅发给${audience === 'main' ? '主智能体' : '子智能体'}`,
    'unknown-fact': ({ fact }) => `取决于会话的${FACTS_ZH[fact]}，此处无法得知`,
    filtered: ({ fact, actual, wanted }) => `${FACTS_ZH[fact]}是 ${actual}，而不是 ${wanted.join(' 或 ')}`,
    'prompt-owned': ({ appended }) => `提示词由预设独占${appended ? '；开启“极简模式下也注入”后仍会发送' : ''}`,
    'no-folder': '相对路径需要工作区',
    missing: '未找到',
    'no-match': '没有匹配的文件',
    'empty-folder': '文件夹中没有 Markdown 或文本文件',
    unreadable: ({ cause }) => `无法读取：${cause}`,
    'not-regular': '不是普通文件',
    empty: '文件为空',
    'too-large': ({ cap }) => `超过单个文件上限 ${formatBytes(cap)}`,
    'over-total': ({ left, cap }) => `内容块已满：上限 ${formatBytes(cap)}，靠前的文件只留下 ${formatBytes(left)}`,
    undecodable: '无法作为文本读取，请另存为 UTF-8',
    outside: ({ target }) => `指向项目之外的 ${target}；可在“更多设置”中允许该文件夹`,
    secret: ({ target }, short) => `指向 ${short(target)}，疑似机密文件`,
    'too-many-files': ({ limit }) => `文件超过 ${formatCount(limit)} 个，请缩小路径范围`,
    'too-many-names': ({ limit }) => `需要查找的名称超过 ${formatCount(limit)} 个，请缩小路径范围`,
    'too-deep': ({ limit }) => `导入超过 ${limit} 层`,
    'bad-glob': ({ glob, problem }) => `无法理解通配符 ${glob}：${problem}`,
    'bad-header': ({ line, problem }) => `无法理解文件头第 ${line} 行：${problem}`,
    'not-a-rule': ({ ending }) => `此文件夹中只有 ${ending} 文件才是规则，请重命名`,
    duplicate: ({ of }, short) => `已作为 ${short(of)} 发送`,
    'in-system-block': '已在系统提示词中',
    'loaded-by-dsh': ({ path }, short) => `dsh 已自行加载：${short(path)}`,
    'other-checkout': ({ path }, short) => `当前工作树有自己的副本：${short(path)}`,
    'block-fixed': '此会话的系统提示词已固定，新会话才会包含它',
    'not-bare-name': 'AGENTS 模式只接受文件名，不能带文件夹',
    'no-instructions': '此预设不加载指令文件',
    'no-such-instruction': '项目根目录中未找到；dsh 会在进入的每个文件夹中查找',
    waiting: ({ gates }, short) => `等待中：${gates.map((gate) => gateInChinese(gate, short)).join('，且')}时发送`,
    indexed: ({ name }) => `已列入索引，由模型自行读取；输入 @${name} 可直接发送`,
  },
)

export function wordReason(wording: Wording, why: NonNullable<InjectFile['why']>, short: Shorten): string {
  const words = wording[why.code]
  return typeof words === 'string' ? words : words(why as never, short)
}
