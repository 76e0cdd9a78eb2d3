// How to start each agent against a scripted model, and how each spells a step.
import { MESSAGES, toolCall } from '../../support/model.js'
import { CHAT_COMPLETIONS, GENERATE_CONTENT, RESPONSES } from './apis.js'

const KEY = 'scripted'

const marked = (mark, text) => text.replace(/\n$/, '').replace(/^/gm, mark)
const patch = (...lines) => toolCall('apply_patch', ['*** Begin Patch', ...lines, '*** End Patch\n'].join('\n'))

/** `start` gives the arguments, variables and home files. `calls` gives one reply for a step, or a list of replies. */
export const AGENTS = {
  claude: {
    api: MESSAGES,
    start: ({ prompt, url, cwd, approved = 'Bash,Read,Edit,Write' }) => ({
      // `defaultMode` is left to the project's settings, and what would be asked is refused.
      args: ['-p', prompt, '--allowedTools', approved],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_TELEMETRY: '1',
        DISABLE_AUTOUPDATER: '1',
      },
      homeFiles: { '.claude.json': JSON.stringify({ projects: { [cwd]: { hasTrustDialogAccepted: true } } }) },
    }),
    calls: {
      read: ({ file }) => toolCall('Read', { file_path: file }),
      write: ({ file, content }) => toolCall('Write', { file_path: file, content }),
      // Claude Code edits only a file that it has read.
      edit: ({ file, from, to }) => [
        toolCall('Read', { file_path: file }),
        toolCall('Edit', { file_path: file, old_string: from, new_string: to }),
      ],
      shell: ({ command }) => toolCall('Bash', { command }),
      skill: ({ name, args }) => toolCall('Skill', { skill: name, args }),
      agent: ({ name }) =>
        toolCall('Agent', { subagent_type: name, description: 'Work', prompt: 'Do it.', run_in_background: false }),
      // How the subagent of an `agent` hook answers.
      verdict: ({ answer }) => toolCall('StructuredOutput', answer),
    },
  },
  codex: {
    api: RESPONSES,
    start: ({ prompt, url, cwd }) => ({
      args: ['exec', '-s', 'workspace-write', '--dangerously-bypass-hook-trust', prompt],
      env: { SCRIPTED_KEY: KEY },
      homeFiles: {
        '.codex/config.toml': [
          'model = "gpt-5.5"',
          'model_provider = "scripted"',
          'check_for_update_on_startup = false',
          'analytics.enabled = false',
          'features.plugins = false',
          '[model_providers.scripted]',
          'name = "scripted"',
          `base_url = "${url}/v1"`,
          'env_key = "SCRIPTED_KEY"',
          'wire_api = "responses"',
          `[projects.${JSON.stringify(cwd)}]`,
          'trust_level = "trusted"',
        ].join('\n'),
      },
    }),
    calls: {
      read: ({ file }) => toolCall('exec_command', { cmd: `cat '${file}'` }),
      write: ({ file, content }) => patch(`*** Add File: ${file}`, marked('+', content)),
      edit: ({ file, from, to }) => patch(`*** Update File: ${file}`, '@@', marked('-', from), marked('+', to)),
      shell: ({ command }) => toolCall('exec_command', { cmd: command }),
    },
  },
  gemini: {
    api: GENERATE_CONTENT,
    start: ({ prompt, url }) => ({
      args: ['-p', prompt, '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo'],
      env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      homeFiles: {
        '.gemini/settings.json': JSON.stringify({
          security: { auth: { selectedType: 'gemini-api-key' } },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
          general: { enableAutoUpdate: false },
        }),
      },
    }),
    calls: {
      read: ({ file }) => toolCall('read_file', { file_path: file }),
      write: ({ file, content }) => toolCall('write_file', { file_path: file, content }),
      edit: ({ file, from, to }) =>
        toolCall('replace', { file_path: file, instruction: 'Change it.', old_string: from, new_string: to }),
      shell: ({ command }) => toolCall('run_shell_command', { command }),
    },
  },
  copilot: {
    api: CHAT_COMPLETIONS,
    start: ({ prompt, url }) => ({
      args: ['-p', prompt],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: KEY,
        COPILOT_MODEL: 'gpt-4.1',
        // Only this spelling also trusts the folder's hooks.
        COPILOT_ALLOW_ALL: 'true',
      },
      homeFiles: {},
    }),
    calls: {
      read: ({ file }) => toolCall('view', { path: file }),
      write: ({ file, content }) => toolCall('create', { path: file, file_text: content }),
      edit: ({ file, from, to }) => toolCall('edit', { path: file, old_str: from, new_str: to }),
      shell: ({ command }) => toolCall('bash', { command, description: 'Run it' }),
    },
  },
}
