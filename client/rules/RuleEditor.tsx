import { useState } from 'react'
import type { EditedRule, RuleOpened, RulePreview } from '../../schemas/protocol'
import { CallError, call, useAction, useCall, useText } from '../core'
import { Banner, Button, Field, FormDialog, Note, Section, Segmented, Stack } from '../ui'
import { TextArea, TextField, commonMessages } from '../ui'
import { WHILE_TYPING } from './api'
import { Backtest } from './Backtest'
import { HeaderFields } from './HeaderFields'
import { messages } from './messages'
import { TryBox } from './TryBox'

type View = 'fields' | 'text'

/** A text, and what has been typed into its form. Without a form the text itself is edited. */
interface Edits extends Pick<RulePreview, 'text' | 'form'> {
  fields: Record<string, string>
  body?: string
}

const editsOf = ({ text, form }: RulePreview, view: View): Edits => ({
  text,
  form: view === 'fields' ? form : null,
  fields: {},
})

interface RuleEditorProps {
  workspaceId: string | undefined
  isInProject: boolean
  /** Absent for a new rule. */
  path?: string
  /** The same rule's files for other tools. */
  copies: string[]
  /** It is switched off or filtered out here, so the gate has none of its guards. */
  isIdle: boolean
  opened: RuleOpened
  onClose(): void
}

export function RuleEditor({ workspaceId, isInProject, path, copies, isIdle, opened, onClose }: RuleEditorProps) {
  const t = useText(messages)
  const common = useText(commonMessages)
  const [saved, setSaved] = useState(opened)
  const [name, setName] = useState('')
  const [edits, setEdits] = useState(editsOf(opened.preview, 'fields'))
  const changing = useAction()
  const { text, form, fields, body } = edits
  const stem = name.trim().replace(/\.md$/, '')
  const draft: EditedRule = { path: path ?? `.dsh/rules/${stem || 'new-rule'}.md`, text, fields, body }
  const preview = useCall('rules/preview', { workspaceId, draft }, WHILE_TYPING)
  const view: View = form ? 'fields' : 'text'
  const isChanged =
    text !== saved.preview.text ||
    Boolean(form?.fields.some(({ key, value }) => (fields[key] ?? value) !== value)) ||
    (body !== undefined && body !== form?.body)

  const changeView = (to: View) =>
    void changing.run(async () => setEdits(editsOf(await call('rules/preview', { workspaceId, draft }), to)))
  const save = (version: string | null | undefined) => call('rules/save', { workspaceId, draft, version })
  const reopen = () => call('rules/open', { workspaceId, path })
  async function loadTheirs() {
    const theirs = await reopen()
    setSaved(theirs)
    setEdits(editsOf(theirs.preview, view))
  }
  async function overwrite() {
    // A file that was deleted elsewhere has no version, and is then written anew.
    const theirs = await reopen().catch((error: unknown) => {
      if (error instanceof CallError && error.code === 'missing') return undefined
      throw error
    })
    return save(theirs?.version)
  }

  return (
    <FormDialog
      width={isInProject ? 1000 : 640}
      title={path ? t.edit(path) : t.create}
      dirty={isChanged || stem !== ''}
      canSubmit={Boolean(path) || (stem !== '' && isChanged)}
      onSubmit={() => save(saved.version)}
      onClose={onClose}
      remedies={(code, retry, dismiss) =>
        code === 'conflict' && (
          <>
            <Button size="sm" onClick={() => changing.run(loadTheirs).then((isLoaded) => isLoaded && dismiss())}>
              {common.loadTheirs}
            </Button>
            <Button size="sm" onClick={() => retry(overwrite)}>
              {common.overwrite}
            </Button>
          </>
        )
      }
    >
      <div className="pfi-rule-editor">
        <Stack>
          {!path && (
            <Field label={t.name} hint={t.savedAs(draft.path)}>
              <TextField label={t.name} mono placeholder="no-dropped-tables" value={name} onChange={setName} />
            </Field>
          )}
          <Segmented<View>
            size="sm"
            label={t.view}
            value={view}
            onChange={changeView}
            options={[
              { value: 'fields', label: t.views.fields },
              { value: 'text', label: t.views.text },
            ]}
          />
          <fieldset className="pfi-stack" disabled={changing.busy}>
            {copies.length > 0 && <Banner tone="neutral">{t.hasCopies(copies.join(', '))}</Banner>}
            {form ? (
              <>
                <Field label={t.body}>
                  <TextArea
                    label={t.body}
                    rows={5}
                    placeholder={t.bodyExample}
                    value={body ?? form.body}
                    onChange={(typed) => setEdits({ ...edits, body: typed })}
                  />
                </Field>
                <HeaderFields
                  key={text}
                  fields={form.fields}
                  typed={fields}
                  onChange={(key, value) => setEdits({ ...edits, fields: { ...fields, [key]: value } })}
                />
              </>
            ) : (
              <Field label={t.views.text} hint={preview.data && !preview.data.form && t.onlyText}>
                <TextArea
                  label={t.views.text}
                  mono
                  rows={20}
                  value={text}
                  onChange={(typed) => setEdits({ ...edits, text: typed })}
                />
              </Field>
            )}
          </fieldset>
        </Stack>
        <Stack gap={16}>
          <Stack gap={6}>
            <Reading preview={preview.data} error={changing.error ?? preview.error} />
          </Stack>
          {isInProject && (
            <>
              <Section title={t.tryTitle}>
                {isIdle && <Note tone="warning">{t.idle}</Note>}
                <TryBox workspaceId={workspaceId} draft={draft} />
              </Section>
              <Section title={t.backtest}>
                <Backtest workspaceId={workspaceId} draft={draft} />
              </Section>
            </>
          )}
        </Stack>
      </div>
    </FormDialog>
  )
}

/** How the draft is understood. */
function Reading({ preview, error }: { preview: RulePreview | undefined; error: Error | undefined }) {
  const t = useText(messages)
  const errors = [...(error ? [error.message] : []), ...(preview?.errors ?? [])]
  return (
    <>
      {preview?.sent && <Note>{t.isSent(preview.sent)}</Note>}
      {errors.map((problem) => (
        <Note key={problem} tone="danger">
          {problem}
        </Note>
      ))}
      {preview?.warnings.map((warning) => (
        <Note key={warning} tone="warning">
          {warning}
        </Note>
      ))}
    </>
  )
}
