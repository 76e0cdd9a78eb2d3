// Booting dsh is most of the suite's time, and most of a boot is importing rows. `keepRows` brings one back.
const words = (text) => text.trim().split(/\s+/)

const NEVER_USED = words(`
  llm-pi-ai otel session-telemetry-otel web-fetch-http
`)

const BROWSER_ONLY = words(`
  workspace-controller office-to-pdf terminal-controller job-controller workspace-files open-in-app client-hmr
  session-log-download directory-picker cordis-client-runner
  ui-open-in-app ui-settings-account ui-theme ui-shortcuts ui-layout ui-renderer ui-session ui-sidebar
  ui-sidebar-right ui-sidebar-documentpreview ui-sidebar-browser ui-sidebar-terminal ui-sidebar-files ui-settings
  ui-settings-general ui-settings-models ui-plugin-manager ui-settings-plugin-inventory ui-conversation ui-approval
  ui-chat ui-brand-official ui-attachment ui-tool ui-cordis ui-deliverables ui-workspace ui-workflow-run
  ui-input-trigger ui-commands ui-skill ui-subagent ui-reference ui-secret-mask ui-jobs ui-schedule ui-goal
  ui-message-feedback ui-model-selection ui-deepseek-model-label-1017 ui-permission ui-agent-preset
  ui-settings-session-log ui-settings-plugins ui-settings-shell ui-settings-agent-loop ui-settings-subagent
  ui-settings-web-search ui-plan ui-user-questions ui-trajectory
`)

export function unusedRows(browser) {
  return browser ? NEVER_USED : [...NEVER_USED, ...BROWSER_ONLY]
}
