import { defineMessages } from '../core'

export const rowMessages = defineMessages(
  {
    allowOnce: 'Allow once',
    allowInChat: 'Allow in this chat',
    allowed: { once: 'Allowed once', always: 'Allowed in this chat' },
    openRule: 'Open the rule',
    open: (name: string) => `Open ${name}`,
    colon: ': ',
    subagent: 'Subagent',
    output: 'Output of the check',
    detail: 'Details',
  },
  {
    allowOnce: '允许一次',
    allowInChat: '在本对话中允许',
    allowed: { once: '已允许一次', always: '已在本对话中允许' },
    openRule: '打开规则',
    open: (name) => `打开 ${name}`,
    colon: '：',
    subagent: '子代理',
    output: '检查的输出',
    detail: '详情',
  },
)
