import { useEffect, useMemo } from 'react'
import type { ListedRule } from '../../schemas/protocol'
import { useCall } from '../core'
import { choicesMade } from '../project/changes'

/** The workspace's rules. Their figures from the session logs follow, since a busy project has thousands of logs. */
export function useRules(workspaceId: string | undefined) {
  const list = useCall('rules/list', { workspaceId })
  const { data, reload } = list
  useEffect(() => choicesMade.subscribe(reload), [reload])
  useEffect(() => {
    window.addEventListener('focus', reload)
    return () => window.removeEventListener('focus', reload)
  }, [reload])

  const logged = useCall('rules/list', workspaceId ? { workspaceId, readsLogs: true } : null)
  // A switch changes no figure. A row that comes, goes or gains a file moves figures to another row.
  const shapes = useMemo(
    () => [data, logged.data].map((one) => one?.rules.map(shapeOf).join('\n')),
    [data, logged.data],
  )
  const outdatedBy = shapes[1] !== undefined && shapes[0] !== shapes[1] ? shapes[0] : undefined
  const reloadLogs = logged.reload
  useEffect(() => {
    if (outdatedBy !== undefined) reloadLogs()
  }, [outdatedBy, reloadLogs])

  const current = outdatedBy === undefined ? logged.data : undefined
  const rules = useMemo(() => {
    const usages = new Map(current?.rules.map(({ id, usage }) => [id, usage]))
    return data?.rules.map((rule): ListedRule => ({ ...rule, usage: usages.get(rule.id) })) ?? []
  }, [data, current])
  return { list, logged, rules, usage: current?.usage ?? undefined }
}

const shapeOf = ({ id, files }: ListedRule) => [id, ...files.map(({ path }) => path)].join('\0')
