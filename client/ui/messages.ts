import { defineMessages } from '../core/language'

export const messages = defineMessages(
  {
    cancel: 'Cancel',
    close: 'Close',
    delete: 'Delete',
    edit: 'Edit',
    save: 'Save',
    refresh: 'Refresh',
    retry: 'Try again',
    loading: 'Loading…',
    scope: 'Scope',
    global: 'Global',
    about: (topic: string) => `About: ${topic}`,
    rowOff: 'This part of the plugin is switched off. Switch it on under Components on the plugin’s page.',
  },
  {
    cancel: '取消',
    close: '关闭',
    delete: '删除',
    edit: '编辑',
    save: '保存',
    refresh: '刷新',
    retry: '重试',
    loading: '加载中…',
    scope: '范围',
    global: '全局',
    about: (topic) => `说明：${topic}`,
    rowOff: '插件的这一部分已关闭。请在插件页面的“组件”中开启。',
  },
)
