// Native elements on dsh's theme variables. Class names start with `pfi-`.
export { Badge, StatusDot, type Tone } from './Badge'
export { Banner, ErrorBanner, reveal } from './Banner'
export { Button, IconButton } from './Button'
export { Checkbox, RadioGroup, Segmented, Select, Switch, type Option } from './Choice'
export { CommandAnswer, CommandRow, type Answer, type CommandRowProps } from './CommandAnswer'
export { ConfirmDialog, DeleteDialog, Dialog } from './Dialog'
export { Field, SettingRow } from './Field'
export { FileDialog, FormDialog } from './FormDialog'
export { formatBytes, formatCount, withPathsFrom, withShortPaths, withoutTerminalCodes } from './format'
export { folderTitle } from './folderTitle'
export { Icon, type IconName } from './Icon'
export {
  Code,
  CodeBlock,
  EmptyState,
  Fold,
  Inline,
  List,
  ListRow,
  Note,
  Quoted,
  Section,
  Stack,
  WithCode,
} from './Layout'
export { messages as commonMessages } from './messages'
export { OriginBadge } from './OriginBadge'
export { Floating, Help, Popover } from './Popover'
export { ScopePicker, chooseScope, useScope, workspaceOptions } from './ScopePicker'
export { SecretField } from './SecretField'
export { TabPage } from './TabPage'
export { DraftField, TextArea, TextField, WhileTyping, isComposing, useDraft } from './TextField'
export { TOOL_NAMES } from './toolNames'
