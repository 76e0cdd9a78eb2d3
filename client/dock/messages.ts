import { defineMessages } from '../core'

export const messages = defineMessages(
  {
    notSent: 'Your message was not sent',
    putBack: 'Add it to what I am typing',
    attached: (names: string[]) => `With ${names.join(', ')}`,
    attachAgain: (names: string[]) => `These could not be put back, so attach them again: ${names.join(', ')}`,
    unsentText: 'The message that was not sent',
  },
  {
    notSent: '你的消息未发送',
    putBack: '加回正在输入的内容',
    attached: (names) => `附件：${names.join('、')}`,
    attachAgain: (names) => `以下附件无法放回，请重新添加：${names.join('、')}`,
    unsentText: '未发送的消息',
  },
)
