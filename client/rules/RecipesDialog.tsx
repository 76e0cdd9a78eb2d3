import { call, useAction, useCall, useText } from '../core'
import { Badge, Button, Dialog, ErrorBanner, List, ListRow, Note, commonMessages } from '../ui'
import { messages } from './messages'

export function RecipesDialog({ workspaceId, onClose }: { workspaceId: string | undefined; onClose(): void }) {
  const t = useText(messages)
  const common = useText(commonMessages)
  const list = useCall('rules/recipes', { workspaceId })
  const action = useAction()
  const add = (name: string) => action.run(() => call('rules/addRecipe', { workspaceId, name }).finally(list.reload))
  return (
    <Dialog title={t.recipes} width={600} onClose={onClose}>
      <Note>{t.recipesHint}</Note>
      <ErrorBanner error={list.error ?? action.error} />
      {!list.data && !list.error && <Note>{common.loading}</Note>}
      <List>
        {list.data?.recipes.map(({ name, summary, isAdded, misfit }) => (
          <ListRow
            key={name}
            title={name}
            muted={!isAdded && Boolean(misfit)}
            badges={isAdded ? <Badge tone="success">{t.added}</Badge> : misfit && <Badge>{t.noFit}</Badge>}
            description={!isAdded && misfit ? `${summary} (${misfit})` : summary}
            actions={
              !isAdded &&
              !misfit && (
                <Button size="sm" aria-label={t.addRecipe(name)} disabled={action.busy} onClick={() => add(name)}>
                  {t.add}
                </Button>
              )
            }
          />
        ))}
      </List>
    </Dialog>
  )
}
