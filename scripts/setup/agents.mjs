import fs from 'node:fs'
import path from 'node:path'
import { SCRATCH, npmCommand, run } from './checkout.mjs'

/** The other coding agents that `npm run test:agents` runs. `program` lies below `node_modules`. */
export const PINNED_AGENTS = {
  claude: {
    name: '@anthropic-ai/claude-code',
    version: '2.1.358',
    // The package's own command is a placeholder until its install script has run.
    program: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  },
  codex: { name: '@openai/codex', version: '0.177.4', program: '.bin/codex' },
  gemini: { name: '@google/gemini-cli', version: '0.72.0', program: '.bin/gemini' },
  copilot: { name: '@github/copilot', version: '1.0.102', program: '.bin/copilot' },
}

/** @typedef {keyof typeof PINNED_AGENTS} Agent */

/** @param {Agent} agent */
const folderOf = (agent) => path.join(SCRATCH, 'agents', `${agent}-${PINNED_AGENTS[agent].version}`)

/** @param {Agent} agent */
export const agentProgram = (agent) => path.join(folderOf(agent), 'node_modules', PINNED_AGENTS[agent].program)

/** Installs the missing agents. Install scripts are skipped, since those would run with the network and the real home. */
export function ensureAgents() {
  for (const agent of /** @type {Agent[]} */ (Object.keys(PINNED_AGENTS))) {
    if (fs.existsSync(agentProgram(agent))) continue
    const { name, version } = PINNED_AGENTS[agent]
    console.error(`Installing ${name} ${version} into ${folderOf(agent)}`)
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock']
    run(...npmCommand('npm', ['install', '--prefix', folderOf(agent), ...flags, `${name}@${version}`]))
  }
}
