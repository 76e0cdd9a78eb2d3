import { useState } from 'react'
import type { McpSettings, McpTransport } from '../../schemas/protocol'
import type { Server } from '../../shim/extensions/mcp/types'
import { call, useText } from '../core'
import {
  Button,
  Field,
  Fold,
  FormDialog,
  IconButton,
  Inline,
  Note,
  SecretField,
  Segmented,
  Stack,
  TextArea,
  TextField,
} from '../ui'
import { messages } from './messages'

const TRANSPORTS: McpTransport[] = ['stdio', 'http']
const BLANK: McpSettings = { transport: 'stdio', command: '', args: [], cwd: '', url: '' }

interface Secret {
  name: string
  /** Empty in a stored one keeps its value. */
  value: string
  isStored: boolean
}

const toSeconds = (ms: number | null | undefined) => (ms == null ? '' : String(ms / 1000))
const toMs = (seconds: string) => (seconds === '' ? undefined : Math.round(Number(seconds) * 1000))

function draftOf(server: Server | undefined) {
  const settings = server?.settings ?? BLANK
  function stored(transport: McpTransport): Secret[] {
    const names = transport === settings.transport ? server?.secretNames : server?.otherSecretNames
    return (names ?? []).map((name) => ({ name, value: '', isStored: true }))
  }
  return {
    name: server?.name ?? '',
    transport: settings.transport,
    command: settings.command,
    args: settings.args.join('\n'),
    cwd: settings.cwd,
    url: settings.url,
    callTimeout: toSeconds(settings.toolCallTimeoutMs),
    startupWait: toSeconds(settings.startupWaitMs),
    secrets: { stdio: stored('stdio'), http: stored('http') },
  }
}

type Draft = ReturnType<typeof draftOf>

/** One argument a line. A stored one that has line breaks, such as a key, stays whole while its lines are unchanged. */
function argumentsIn(text: string, stored: string[]): string[] {
  const whole = stored.find((argument) => argument.trim().includes('\n') && text.includes(argument))
  if (!whole) return text.split('\n').flatMap((line) => line.trim() || [])
  const start = text.indexOf(whole)
  return [...argumentsIn(text.slice(0, start), stored), whole, ...argumentsIn(text.slice(start + whole.length), stored)]
}

function save(server: Server | undefined, draft: Draft, areArgsTouched: boolean) {
  const { name, transport, command, cwd, url } = draft
  const stored = server?.settings.args ?? []
  // An empty argument would not survive the way through the text area.
  const args = areArgsTouched ? argumentsIn(draft.args, stored) : stored
  const waits = { toolCallTimeoutMs: toMs(draft.callTimeout), startupWaitMs: toMs(draft.startupWait) }
  return call('mcp/save', {
    original: server && { name: server.name, version: server.version },
    name,
    settings: { transport, command, args, cwd, url, ...waits },
    secrets: draft.secrets[transport].map((secret) => ({
      name: secret.name,
      value: secret.isStored && !secret.value ? undefined : secret.value,
    })),
  })
}

export function ServerDialog({ server, onChanged, onClose }: { server?: Server; onChanged(): void; onClose(): void }) {
  const t = useText(messages)
  const [initial] = useState(() => draftOf(server))
  const [draft, setDraft] = useState(initial)
  const { transport } = draft
  const bind = (key: Exclude<keyof Draft, 'secrets' | 'transport'>) => ({
    label: t[key],
    value: draft[key],
    onChange: (value: string) => setDraft({ ...draft, [key]: value }),
  })
  const address = initial.transport === 'stdio' ? t.command : t.url
  const setAside = server && transport !== initial.transport ? [address, ...server.secretNames] : []
  const seconds = { type: 'number', min: 0, max: 86_400, step: 'any' }

  return (
    <FormDialog
      title={server ? t.edit(server.name) : t.add}
      width={600}
      dirty={draft !== initial}
      onSubmit={() => save(server, draft, draft.args !== initial.args).finally(onChanged)}
      onClose={onClose}
    >
      <Field label={t.name}>
        <TextField {...bind('name')} />
      </Field>
      <Inline>
        <Segmented
          label={t.transport}
          value={transport}
          options={TRANSPORTS.map((value) => ({ value, label: t.transports[value] }))}
          onChange={(value) => setDraft({ ...draft, transport: value })}
        />
      </Inline>
      {setAside.length > 0 && <Note>{t.setAside(setAside.join(', '))}</Note>}
      {transport === 'stdio' ? (
        <>
          <Field label={t.command} hint={t.commandHint}>
            <TextField {...bind('command')} mono placeholder="npx" />
          </Field>
          <Field label={t.args} hint={t.argsHint}>
            <TextArea {...bind('args')} mono rows={3} />
          </Field>
        </>
      ) : (
        <Field label={t.url} hint={t.urlHint}>
          <TextField {...bind('url')} mono placeholder="https://example.com/mcp" />
        </Field>
      )}
      <Secrets
        transport={transport}
        rows={draft.secrets[transport]}
        onChange={(rows) => setDraft({ ...draft, secrets: { ...draft.secrets, [transport]: rows } })}
      />
      <Fold title={t.advanced} defaultOpen={Boolean(initial.cwd || initial.callTimeout || initial.startupWait)}>
        <Stack>
          {transport === 'stdio' && (
            <Field label={t.cwd}>
              <TextField {...bind('cwd')} mono />
            </Field>
          )}
          <Field label={t.callTimeout}>
            <TextField {...bind('callTimeout')} {...seconds} placeholder="60" />
          </Field>
          <Field label={t.startupWait} hint={t.startupWaitHint}>
            <TextField {...bind('startupWait')} {...seconds} placeholder="10" />
          </Field>
        </Stack>
      </Fold>
    </FormDialog>
  )
}

interface SecretsProps {
  transport: McpTransport
  rows: Secret[]
  onChange(rows: Secret[]): void
}

function Secrets({ transport, rows, onChange }: SecretsProps) {
  const t = useText(messages)
  const change = (row: Secret, fields: Partial<Secret>) =>
    onChange(rows.map((other) => (other === row ? { ...row, ...fields } : other)))
  return (
    <Field label={t.secrets[transport]} hint={t.secretsHint}>
      {rows.map((row, index) => (
        <div key={index} className="pfi-mcp-secret">
          <TextField
            label={t.secretName(index + 1)}
            mono
            placeholder={t.name}
            disabled={row.isStored}
            autoFocus={!row.name && !row.value}
            value={row.name}
            onChange={(name) => change(row, { name })}
          />
          <SecretField
            label={t.secretValue(row.name)}
            placeholder={row.isStored ? t.kept : t.value}
            value={row.value}
            onChange={(value) => change(row, { value })}
          />
          <IconButton
            icon="close"
            label={t.remove(row.name)}
            onClick={() => onChange(rows.filter((other) => other !== row))}
          />
        </div>
      ))}
      <Inline>
        <Button size="sm" icon="plus" onClick={() => onChange([...rows, { name: '', value: '', isStored: false }])}>
          {t.addSecret[transport]}
        </Button>
      </Inline>
    </Field>
  )
}
