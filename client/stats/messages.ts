import { defineMessages } from '../core'

export const messages = defineMessages(
  {
    title: 'What the rules really cost',
    description:
      'From this workspace’s session logs. Tokens are estimates, summed over every request that held a copy.',
    show: 'Read the session logs',
    reading: 'Reading the session logs…',
    chooseWorkspace: 'Choose a workspace to see its sessions.',
    none: 'This workspace has no sessions yet.',
    totals: (sessions: string, requests: string, tokens: string) =>
      `Sessions: ${sessions}. Requests: ${requests}. Rules added about ${tokens} tokens to them.`,
    provider: (input: string, cached: string, output: string) =>
      `The provider counted ${input} tokens of input, ${cached} of them cache hits, and ${output} of output.`,
    columns: {
      path: 'Rule',
      carriedTokens: 'Tokens carried',
      sessions: 'Sessions',
      deliveries: 'Deliveries',
      writesHeld: 'Held',
      callsRefused: 'Refused',
      lastUsed: 'Last used',
    },
    outcomes: { continuations: 'Sent back', rejections: 'Rejected', waivers: 'Waived' },
    neverFired: (count: number) => `Never fired (${count})`,
    unread: (count: number) => `Problems with logs (${count})`,
  },
  {
    title: '规则的实际开销',
    description: '来自此工作区的会话日志。token 数为估算值，按每一次携带副本的请求累计。',
    show: '读取会话日志',
    reading: '正在读取会话日志…',
    chooseWorkspace: '请选择一个工作区以查看其会话。',
    none: '此工作区还没有会话。',
    totals: (sessions, requests, tokens) =>
      `${sessions} 个会话，${requests} 次请求。规则共为其增加约 ${tokens} 个 token。`,
    provider: (input, cached, output) =>
      `服务商统计：输入 ${input} 个 token，其中 ${cached} 个命中缓存；输出 ${output} 个。`,
    columns: {
      path: '规则',
      carriedTokens: '累计 token',
      sessions: '会话',
      deliveries: '发送次数',
      writesHeld: '暂缓',
      callsRefused: '拒绝',
      lastUsed: '最近使用',
    },
    outcomes: { continuations: '要求继续', rejections: '未获批准', waivers: '豁免' },
    neverFired: (count) => `从未触发（${count}）`,
    unread: (count) => `日志问题（${count}）`,
  },
)
