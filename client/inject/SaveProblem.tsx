// Why the settings were not saved, or why their file is not in effect.
import type { Clash, FileProblem } from '../../shim/inject/settings/api'
import { defineMessages, useCall, useText, useWorkspaces } from '../core'
import { Banner, Button, commonMessages, workspaceOptions } from '../ui'
import type { ConfigEditor, Refusal } from './editor'
import { messages } from './messages'
import { useRefresh } from './report'

export const saveMessages = defineMessages(
  {
    refused: 'Your change was not saved',
    conflict: 'The same thing was changed elsewhere, so your change was not saved',
    lateFailure: 'Your change to the injected files was not saved. Open Plugins › Prompt File Injector to see why.',
    editRefused: 'dsh refused an edit of its settings file, and keeps the settings shown here',
    keepMine: 'Keep mine',
    keepTheirs: 'Keep theirs',
    discard: 'Discard my change',
    notSet: 'not set',
    value: (what: string, mine: string, theirs: string) => `${what}: yours is ${mine}, theirs is ${theirs}.`,
    renamed: (path: string, theirs: string) => `In the place of ${path} there is now ${theirs}.`,
    removedThere: (path: string) => `You changed ${path}, and it was removed elsewhere.`,
    changedThere: (path: string) => `You removed ${path}, and it was changed elsewhere.`,
    order: 'The entries were put in another order elsewhere.',
    place: (file: string, line: number) => `${file}, line ${line}`,
    problems: {
      syntax: 'This is not valid YAML.',
      value: 'dsh does not accept this value.',
      computed: 'This value is a !!js expression, or is shared through an anchor. Change it in the file.',
      overridden:
        'These settings are replaced by the cordis.patch.yml in dsh’s home folder, or by --patch. Change them there.',
    },
  },
  {
    refused: '你的修改未保存',
    conflict: '同一项内容已在别处被修改，你的修改未保存',
    lateFailure: '你对注入文件的修改未保存。请打开“插件 › 提示词文件注入”查看原因。',
    editRefused: 'dsh 拒绝了对设置文件的修改，仍在使用此处显示的设置',
    keepMine: '保留我的修改',
    keepTheirs: '保留别处的修改',
    discard: '放弃我的修改',
    notSet: '未设置',
    value: (what, mine, theirs) => `${what}：你的是 ${mine}，别处的是 ${theirs}。`,
    renamed: (path, theirs) => `${path} 的位置上现在是 ${theirs}。`,
    removedThere: (path) => `你修改了 ${path}，但它已在别处被移除。`,
    changedThere: (path) => `你移除了 ${path}，但它已在别处被修改。`,
    order: '条目的顺序已在别处被调整。',
    place: (file, line) => `${file} 第 ${line} 行`,
    problems: {
      syntax: '这不是有效的 YAML。',
      value: 'dsh 不接受这个值。',
      computed: '这个值是 !!js 表达式，或通过锚点共享。请在文件中修改。',
      overridden: '这些设置被 dsh 主目录中的 cordis.patch.yml 或 --patch 覆盖，请在那里修改。',
    },
  },
)

type Texts = typeof saveMessages.en

/** The page's words for a key and its value, where the settings file has an id. */
type Naming = { label: string; nameOf(value: unknown): string | undefined }

function useNamings(): Record<string, Naming | undefined> {
  const t = useText(messages)
  const workspaces = workspaceOptions(useWorkspaces())
  const nameOf = (id: unknown) =>
    id ? (workspaces.find(({ value }) => value === id)?.label ?? t.removedWorkspace) : t.anyWorkspace
  return {
    mode: { label: t.mode, nameOf: (mode) => t.modes[mode as keyof typeof t.modes] },
    workspaceId: { label: t.workspace, nameOf },
  }
}

function describeClash(t: Texts, clash: Clash, namings: Record<string, Naming | undefined>): string {
  switch (clash.kind) {
    case 'value': {
      const naming = namings[clash.key]
      const show = (value: unknown) => naming?.nameOf(value) ?? String(value ?? t.notSet)
      const what = [clash.path, naming?.label ?? clash.key].filter(Boolean).join(' › ')
      return t.value(what, show(clash.mine), show(clash.theirs))
    }
    case 'renamed':
      return t.renamed(clash.path, clash.theirs)
    case 'order':
      return t.order
    default:
      return t[clash.kind](clash.path)
  }
}

function describeProblem(t: Texts, { kind, file, line, detail }: FileProblem): string {
  return [line ? t.place(file, line) : file, t.problems[kind], detail].filter(Boolean).join('\n')
}

export function RefusedSave({ editor, refusal }: { editor: ConfigEditor; refusal: Refusal }) {
  const t = useText(saveMessages)
  const common = useText(commonMessages)
  const namings = useNamings()
  const button = (label: string, onClick: () => void) => (
    <Button key={label} size="sm" onClick={onClick}>
      {label}
    </Button>
  )
  return (
    <div className="pfi-refusal">
      {'clashes' in refusal ? (
        <Banner
          tone="danger"
          title={t.conflict}
          actions={[button(t.keepTheirs, () => editor.retry('theirs')), button(t.keepMine, () => editor.retry('mine'))]}
        >
          {refusal.clashes.map((clash) => describeClash(t, clash, namings)).join('\n')}
        </Banner>
      ) : (
        <Banner
          tone="danger"
          title={t.refused}
          actions={[button(t.discard, () => editor.discard()), button(common.retry, () => editor.retry())]}
        >
          {'problem' in refusal ? describeProblem(t, refusal.problem) : refusal.message}
        </Banner>
      )}
    </div>
  )
}

export function RefusedHandEdit() {
  const t = useText(saveMessages)
  const check = useCall('inject/checkSettings', {})
  useRefresh(check)
  const problem = check.data?.problem
  if (!problem) return null
  return (
    <Banner tone="warning" title={t.editRefused}>
      {describeProblem(t, problem)}
    </Banner>
  )
}
