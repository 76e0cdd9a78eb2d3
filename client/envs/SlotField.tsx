import type { ChosenEnvironment, ListedEnvironment } from '../../schemas/protocol'
import { useText } from '../core'
import { Field, Select, type Option } from '../ui'
import type { Slot } from './api'
import { messages } from './messages'

type Environment = ChosenEnvironment | ListedEnvironment

const targetOf = (environment: Environment, slot: Slot) =>
  ({ python: environment.python, r: environment.rscript, cli: environment.prefix })[slot]

interface SlotFieldProps {
  slot: Slot
  chosen: ChosenEnvironment | undefined
  listed: ListedEnvironment[]
  onChoose(address: string): void
}

export function SlotField({ slot, chosen, listed, onChoose }: SlotFieldProps) {
  const t = useText(messages)
  const options = new Map<string, Option<string>>([['', { value: '', label: t.none }]])
  function offer(environment: Environment, name: string, isMissing = false) {
    const version = { python: environment.pythonVersion, r: environment.rVersion, cli: undefined }[slot]
    const fact = isMissing ? t.missing : !name.includes(`:${version}`) && version
    const label = fact ? `${name} (${fact})` : name
    const { id } = environment
    if (!options.has(id)) options.set(id, { value: id, label, description: id, disabled: isMissing })
  }
  if (chosen?.missing) offer(chosen, chosen.name, true)
  for (const environment of listed) if (targetOf(environment, slot)) offer(environment, environment.address)
  // Chosen by its path, or while the list is on its way.
  if (chosen) offer(chosen, chosen.name)

  const target = chosen && (targetOf(chosen, slot) ?? chosen.prefix)
  return (
    <Field label={t.slots[slot]} hint={target} error={target && chosen?.missing ? t.gone(target) : undefined}>
      <Select label={t.slots[slot]} value={chosen?.id ?? ''} options={[...options.values()]} onChange={onChoose} />
    </Field>
  )
}
