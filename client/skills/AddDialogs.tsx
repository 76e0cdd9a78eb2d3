import { useState } from 'react'
import type { SkillAdded, SkillDestination, SkillPlace } from '../../schemas/protocol'
import { call, useText } from '../core'
import { Field, FormDialog, RadioGroup, TextArea, TextField } from '../ui'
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
  const [place, setPlace] = useState<SkillPlace>(destinations[0]?.place ?? 'personal')
  const options = destinations.map((one) => ({ value: one.place, label: t.places[one.place], description: one.path }))
  const picker = (
    <Field label={t.place}>
      <RadioGroup<SkillPlace> label={t.place} value={place} options={options} onChange={setPlace} />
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
  return (
    <FormDialog
      title={t.importTitle}
      submitLabel={t.import}
      dirty={false}
      onSubmit={() => call('skills/import', { workspaceId, place, from }).then(onAdded)}
      onClose={onClose}
    >
      <Field label={t.folder} hint={t.folderHint}>
        <TextField label={t.folder} mono placeholder="~/Downloads/pdf-tools" value={from} onChange={setFrom} />
      </Field>
      {picker}
    </FormDialog>
  )
}
