import type { SetupTool } from '../../schemas/protocol'

/** What the pages call each agent whose files are read. The keys are generated, so `tsc` reports a missing one. */
export const TOOL_NAMES: Record<SetupTool, string> = {
  dsh: 'dsh',
  claude: 'Claude Code',
  cursor: 'Cursor',
  copilot: 'Copilot',
  cline: 'Cline',
  continue: 'Continue',
  windsurf: 'Windsurf',
  kiro: 'Kiro',
  gemini: 'Gemini',
  devin: 'Devin',
  trae: 'Trae',
  qoder: 'Qoder',
  codeBuddy: 'CodeBuddy',
  qwen: 'Qwen',
  roo: 'Roo',
  augment: 'Augment',
  agents: '.agents',
  codex: 'Codex',
  openCode: 'OpenCode',
}
