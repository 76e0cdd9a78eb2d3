// What the page calls the keys of a rule's header.
import { defineMessages } from '../core'

interface KeyTexts {
  /** By a field's role: its label, and its help. */
  keys: Record<string, [string, string] | undefined>
  /** `word` is empty for a key that is not set. */
  choice(role: string, word: string): string
}

const chooser = (unset: string, words: Record<string, string | undefined>) => (role: string, word: string) =>
  words[`${role} ${word}`] ?? words[word] ?? (word || unset)

export const keyMessages = defineMessages<KeyTexts>(
  {
    keys: {
      description: ['Description', 'what the rule is about. Without a trigger, the model picks the rule by this.'],
      files: ['Files', 'the rule’s files, one glob on each line. A leading ! excludes. Without any, all files.'],
      activation: ['Activation', 'when the rule is sent, in its tool’s words.'],
      alwaysApply: ['Always sent', 'with No and no trigger, the rule waits to be picked or named.'],
      keywords: ['Keywords', 'words of a prompt that bring the rule, one on each line.'],
      contains: ['Sent for text', 'regular expressions on what the agent reads or writes, one on each line.'],
      commands: ['Sent for commands', 'regular expressions on each shell command, one on each line.'],
      branches: ['Git branches', 'the branches on which the rule holds, one glob on each line.'],
      send: ['Send the text', 'a guard whose text waits until it is broken adds no tokens.'],
      forbid: ['Forbidden lines', 'regular expressions that no added line may match, one on each line.'],
      forbidCode: ['Forbidden code', 'syntax patterns in ast-grep’s notation, one on each line.'],
      forbidRun: ['Forbidden commands', 'commands by their words, one on each line. | joins alternatives.'],
      forbidCommands: ['Command patterns', 'regular expressions that no command may match, one on each line.'],
      forbidDiscards: ['No discarded work', 'refuses a git command that would lose work which exists nowhere else.'],
      readOnly: ['Read-only', 'the rule’s files may not change.'],
      requires: ['Must change too', 'when the rule’s files change, so must a file that matches one of these globs.'],
      verify: ['Must pass', 'a command to run once the rule’s files have changed. {files} stands for them.'],
      except: ['Except', 'regular expressions. A line, command or piece of code that matches one passes.'],
      exceptMatches: ['Except matches', 'regular expressions, tried only on the forbidden text and not on its line.'],
      exceptOutside: ['Except outside', 'a command that works outside the project passes.'],
      exceptFilesWith: ['Except files with', 'regular expressions. A file whose text matches one passes.'],
      changedBy: ['Changed only by', 'the commands that may change the read-only files, one on each line.'],
      action: ['When it is broken', 'what happens to a call that breaks the guard.'],
      refuses: ['Examples to refuse', 'one on each line. dsh-sidecar check tests them.'],
      allows: ['Examples to allow', 'one on each line. dsh-sidecar check tests them.'],
    },
    choice: chooser('Not set', {
      true: 'Yes',
      false: 'No',
      existing: 'Committed files only',
      whenBroken: 'Only once the guard is broken',
      'action ': 'Refuse (the default)',
      block: 'Refuse',
      ask: 'Ask me',
      warn: 'Warn',
    }),
  },
  {
    keys: {
      description: ['描述', '规则的主题。没有触发条件时，模型据此选用规则。'],
      files: ['文件', '规则适用的文件，每行一个通配符。以 ! 开头表示排除。留空表示所有文件。'],
      activation: ['生效方式', '规则何时发送，沿用其所属工具的写法。'],
      alwaysApply: ['始终发送', '选“否”且没有触发条件时，规则等待被选用或点名。'],
      keywords: ['关键词', '消息中出现这些词时发送规则，每行一个。'],
      contains: ['按文本发送', '匹配代理读写内容的正则表达式，每行一个。'],
      commands: ['按命令发送', '匹配每条 shell 命令的正则表达式，每行一个。'],
      branches: ['Git 分支', '规则生效的分支，每行一个通配符。'],
      send: ['发送正文', '正文等到违反守卫后才发送，平时不占 token。'],
      forbid: ['禁止的行', '新增的行不得匹配的正则表达式，每行一个。'],
      forbidCode: ['禁止的代码', 'ast-grep 写法的语法模式，每行一个。'],
      forbidRun: ['禁止的命令', '按词书写的命令，每行一条。用 | 连接多个选项。'],
      forbidCommands: ['命令模式', '任何命令都不得匹配的正则表达式，每行一个。'],
      forbidDiscards: ['不得丢弃工作', '拒绝会丢失仅此一份的工作的 git 命令。'],
      readOnly: ['只读', '规则的文件不得改动。'],
      requires: ['必须同时改动', '规则的文件改动时，必须同时改动一个匹配这些通配符的文件。'],
      verify: ['必须通过', '规则的文件改动后要运行的命令。{files} 代表这些文件。'],
      except: ['例外', '正则表达式。与之匹配的行、命令或代码不受限制。'],
      exceptMatches: ['例外的匹配', '正则表达式，只用于被禁止的那段文本，而不是整行。'],
      exceptOutside: ['项目之外除外', '在项目之外工作的命令不受限制。'],
      exceptFilesWith: ['例外的文件', '正则表达式。内容与之匹配的文件不受限制。'],
      changedBy: ['仅可由此改动', '可以改动只读文件的命令，每行一条。'],
      action: ['违反时', '如何处理违反守卫的调用。'],
      refuses: ['应拒绝的示例', '每行一个，由 dsh-sidecar check 测试。'],
      allows: ['应放行的示例', '每行一个，由 dsh-sidecar check 测试。'],
    },
    choice: chooser('未设置', {
      true: '是',
      false: '否',
      existing: '仅限已提交的文件',
      whenBroken: '仅在违反守卫之后',
      'action ': '拒绝（默认）',
      block: '拒绝',
      ask: '询问我',
      warn: '警告',
    }),
  },
)

export const labelOf = (texts: KeyTexts, role: string) => texts.keys[role]?.[0] ?? role
