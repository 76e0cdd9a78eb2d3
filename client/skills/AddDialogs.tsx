import { useState } from 'react'
import type { SkillAdded, SkillDestination, SkillFolderPreview, SetupScope } from '../../schemas/protocol'
import { call, useCall, useText } from '../core'
import { Banner, CodeBlock, Field, FormDialog, Note, RadioGroup, Stack, TextArea, TextField, formatBytes } from '../ui'
import { messages } from './messages'

interface AddProps {
  workspaceId: string | undefined
  /** At least one. */
  destinations: SkillDestination[]
  onAdded(added: SkillAdded): void
  onClose(): void
}

function usePlace(destinations: SkillDestination[]) {
  const t = useText(messages)
  const [place, setPlace] = useState<SetupScope>(destinations[0]?.place ?? 'personal')
  const options = destinations.map((one) => ({ value: one.place, label: t.places[one.place], description: one.path }))
  const picker = (
    <Field label={t.place}>
      <RadioGroup<SetupScope> label={t.place} value={place} options={options} onChange={setPlace} />
    </Field>
  )
  return { place, picker }
}

export function NewSkillDialog({ workspaceId, destinations, onAdded, onClose }: AddProps) {
  const t = useText(messages)
  const { place, picker } = usePlace(destinations)
  const [name, setName] = useState('')
  const [description, setDescription] = useState('')
  const [instructions, setInstructions] = useState('')
  return (
    <FormDialog
      title={t.create}
      width={640}
      dirty={Boolean(name || description || instructions)}
      onSubmit={() => call('skills/create', { workspaceId, place, name, description, instructions }).then(onAdded)}
      onClose={onClose}
    >
      <Field label={t.name} hint={t.nameHint}>
        <TextField label={t.name} mono placeholder="release-notes" value={name} onChange={setName} />
      </Field>
      <Field label={t.summary} hint={t.summaryHint}>
        <TextField label={t.summary} value={description} onChange={setDescription} />
      </Field>
      <Field label={t.instructions}>
        <TextArea label={t.instructions} mono rows={9} value={instructions} onChange={setInstructions} />
      </Field>
      {picker}
    </FormDialog>
  )
}

export function ImportDialog({ workspaceId, destinations, onAdded, onClose }: AddProps) {
  const t = useText(messages)
  const { place, picker } = usePlace(destinations)
  const [from, setFrom] = useState('')
  const preview = useCall('skills/preview', from.trim() ? { from } : null, { delayMs: 300 })
  const folder = preview.data?.folder

  async function submit() {
    try {
      onAdded(await call('skills/import', { workspaceId, place, from, listing: folder?.listing }))
    } catch (error) {
      preview.reload()
      throw error
    }
  }

  return (
    <FormDialog
      title={t.importTitle}
      submitLabel={t.import}
      dirty={false}
      canSubmit={Boolean(preview.data) && !preview.loading}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label={t.folder} hint={t.folderHint}>
        <TextField label={t.folder} mono placeholder="~/Downloads/pdf-tools" value={from} onChange={setFrom} />
      </Field>
      <div aria-live="polite">
        {preview.error && <Note tone="danger">{preview.error.message}</Note>}
        {preview.data && (folder ? <FolderPreview {...folder} /> : <Note>{t.onlyThisFile}</Note>)}
      </div>
      {picker}
    </FormDialog>
  )
}

function FolderPreview({ files, skipped }: SkillFolderPreview) {
  const t = useText(messages)
  const size = formatBytes(files.reduce((sum, { bytes }) => sum + bytes, 0))
  const secrets = files.filter((file) => file.looksSecret).map(({ path }) => path)
  const names = ['SKILL.md', ...files.map(({ path }) => path)]
  return (
    <Stack gap={8}>
      <Note>{files.length ? t.willCopy(files.length, size) : t.onlyMainFile}</Note>
      {files.length > 0 && <CodeBlock label={t.filesToCopy} maxHeight={160} text={names.join('\n')} />}
      {secrets.length > 0 && <Banner tone="warning">{t.secrets(secrets.join(', '))}</Banner>}
      {skipped.length > 0 && <Note>{t.willSkip(skipped.join(', '))}</Note>}
    </Stack>
  )
}
