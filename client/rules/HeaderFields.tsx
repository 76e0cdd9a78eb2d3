import { useState } from 'react'
import type { RuleField } from '../../schemas/protocol'
import { useText } from '../core'
import { Field, Select, TextArea, TextField } from '../ui'
import { keyMessages, labelOf } from './keys'
import { messages } from './messages'

/** The others are shown once they have a value, or are asked for. */
const ALWAYS_SHOWN = new Set(['files', 'forbid', 'forbidRun', 'action'])
const MAX_ROWS = 8

const EXAMPLES: Record<string, string> = {
  files: 'db/**/*.sql',
  keywords: 'release',
  contains: 'useEffect',
  commands: '^git commit',
  branches: 'main',
  forbid: String.raw`(?i)\bdrop\s+table\b`,
  forbidCode: 'console.log($$$)',
  forbidRun: 'git push --force|-f',
  forbidCommands: '^psql .*prod',
  requires: 'migrations/**',
  verify: 'npm run lint -- {files}',
  changedBy: 'pnpm install|add',
}

interface HeaderFieldsProps {
  fields: RuleField[]
  /** What the user has typed, by key. */
  typed: Record<string, string>
  onChange(key: string, value: string): void
}

export function HeaderFields({ fields, typed, onChange }: HeaderFieldsProps) {
  const t = useText(messages)
  const texts = useText(keyMessages)
  const [added, setAdded] = useState<string[]>([])
  const isShown = ({ key, role, value }: RuleField) => ALWAYS_SHOWN.has(role) || value !== '' || added.includes(key)
  const others = fields.filter((field) => !isShown(field))
  return (
    <>
      {fields.filter(isShown).map((field) => (
        <HeaderField
          key={field.key}
          field={field}
          value={typed[field.key] ?? field.value}
          onChange={(value) => onChange(field.key, value)}
        />
      ))}
      {others.length > 0 && (
        <div>
          <Select
            size="sm"
            label={t.addField}
            value=""
            options={[
              { value: '', label: t.addField, disabled: true },
              ...others.map(({ key, role }) => ({ value: key, label: `${labelOf(texts, role)} (${key})` })),
            ]}
            onChange={(key) => setAdded([...added, key])}
          />
        </div>
      )}
    </>
  )
}

function HeaderField({ field, value, onChange }: { field: RuleField; value: string; onChange(value: string): void }) {
  const texts = useText(keyMessages)
  const { key, role, syntax, choices } = field
  const control = { label: labelOf(texts, role), value, onChange }
  // The file may spell a choice in its own way, such as `yes` for `true`.
  const words = [...new Set(['', ...choices, field.value])]
  const rows = Math.min(value.split('\n').length, MAX_ROWS)
  return (
    <Field label={control.label} help={`${key}: ${texts.keys[role]?.[1] ?? ''}`}>
      {syntax === 'choice' ? (
        <Select {...control} options={words.map((word) => ({ value: word, label: texts.choice(role, word) }))} />
      ) : syntax === 'sentence' ? (
        <TextField {...control} />
      ) : (
        <TextArea {...control} mono rows={rows} placeholder={EXAMPLES[role]} />
      )}
    </Field>
  )
}
