import type { SetupOrigin } from '../../schemas/protocol'
import { defineMessages, useText } from '../core/language'
import { Badge } from './Badge'
import { TOOL_NAMES } from './toolNames'

const messages = defineMessages(
  { project: 'Project', personal: 'Personal', plugin: 'Plugin' },
  { project: '项目', personal: '个人', plugin: '插件' },
)

/** Claude Code installs a plugin in `plugins/cache/MARKETPLACE/NAME/VERSION`. */
function pluginName(folder: string) {
  const names = folder.split(/[\\/]/)
  return names.at(names.at(-5) === 'plugins' && names.at(-4) === 'cache' ? -2 : -1)
}

/** Whose an item is, and which tool's format it has: "Project · Cursor", or "Plugin · review-kit". */
export function OriginBadge({ origin: { scope, tool, folder } }: { origin: SetupOrigin }) {
  const t = useText(messages)
  return (
    <Badge title={folder}>
      {t[scope]} · {scope === 'plugin' ? pluginName(folder) : TOOL_NAMES[tool]}
    </Badge>
  )
}
