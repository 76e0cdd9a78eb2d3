import { useState } from 'react'
import type { CommandDraft, CommandOpened, SetupScope } from '../../schemas/protocol'
import { CallError, call, useText } from '../core'
import { Banner, Checkbox, CodeBlock, Field, FormDialog, Segmented, Stack, TextArea, TextField, reveal } from '../ui'
import { useScope, withPathsFrom } from '../ui'
import { messages } from './messages'

const BLANK: CommandDraft = { name: '', description: '', argumentHint: '', template: '' }

interface CommandEditorProps {
  workspaceId: string | undefined
  /** Where it may be saved; the first is chosen. */
  scopes: SetupScope[]
  /** Absent for a new command. */
  opened?: CommandOpened
  onClose(): void
}

const hasCode = (error: unknown, code: string) => error instanceof CallError && error.code === code

export function CommandEditor({ workspaceId, scopes, opened, onClose }: CommandEditorProps) {
  const t = useText(messages)
  const workspace = useScope()
  const initial = opened?.draft ?? BLANK
  const [draft, setDraft] = useState(initial)
  const [scope, setScope] = useState(scopes[0])
  /** What a refused save found on disk. Once the user has seen it, they may save over it. */
  const [found, setFound] = useState<{ file?: CommandOpened }>()
  const origin = found ? found.file?.origin : opened?.origin
  const bind = (key: 'name' | 'description' | 'argumentHint' | 'template') => ({
    value: draft[key],
    onChange: (value: string) => setDraft({ ...draft, [key]: value }),
  })

  async function save() {
    try {
      await call('commands/save', { workspaceId, scope, origin, draft })
      return true
    } catch (error) {
      if (!origin || !hasCode(error, 'conflict')) throw error
      const file = await call('commands/open', { workspaceId, scope, file: origin.file }).catch((cause: unknown) => {
        if (!hasCode(cause, 'missing')) throw cause
        return undefined
      })
      setFound({ file })
      return false
    }
  }

  const theirs = found?.file?.draft
  return (
    <FormDialog
      width={680}
      title={opened ? t.edit(initial.name) : t.create}
      dirty={JSON.stringify(draft) !== JSON.stringify(initial)}
      canSubmit={Boolean(draft.name.trim() && draft.template.trim())}
      submitLabel={theirs && t.overwrite}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={t.name} hint={opened ? t.renameHint : t.nameHint}>
        <TextField label={t.name} mono placeholder="review" {...bind('name')} />
      </Field>
      {scopes.length > 1 && (
        <Field label={t.saveIn}>
          <Segmented<SetupScope>
            label={t.saveIn}
            value={scope}
            onChange={setScope}
            options={scopes.map((value) => ({ value, label: t.scopes[value] }))}
          />
        </Field>
      )}
      {draft.wholeFile ? (
        <>
          <Banner tone="warning" title={t.badHeader}>
            {withPathsFrom(workspace?.path, opened?.problem ?? '')}
          </Banner>
          <Field label={t.wholeFile}>
            <TextArea label={t.wholeFile} mono rows={14} {...bind('template')} />
          </Field>
        </>
      ) : (
        <>
          <Field label={t.summary}>
            <TextField label={t.summary} {...bind('description')} />
          </Field>
          <Field label={t.argumentHint}>
            <TextField label={t.argumentHint} mono placeholder="<path>" {...bind('argumentHint')} />
          </Field>
          <Field label={t.template} hint={draft.claudeSyntax ? t.claudeHint : t.templateHint}>
            <TextArea label={t.template} mono rows={10} placeholder={t.templateExample} {...bind('template')} />
          </Field>
          <Checkbox
            checked={Boolean(draft.claudeSyntax)}
            onChange={(claudeSyntax) => setDraft({ ...draft, claudeSyntax })}
          >
            {t.useClaude}
          </Checkbox>
        </>
      )}
      {found && (
        <div ref={reveal}>
          <Stack gap={8}>
            <Banner tone="warning">{theirs ? t.changed : t.deleted}</Banner>
            {theirs && (
              <CodeBlock
                label={t.onDisk}
                maxHeight={160}
                text={[theirs.description, theirs.argumentHint, theirs.template].filter(Boolean).join('\n\n')}
              />
            )}
          </Stack>
        </div>
      )}
    </FormDialog>
  )
}
