// A dsh plugin: only code that runs inside the executable can read the packages in it.
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const SCOPE = 'node_modules/@deepseek-ai'
const COPIES = {
  'dsh-api-workspace-controller': `dsh-web-app/${SCOPE}/dsh-api-workspace-controller`,
  [`${SCOPE}/dsh-host-directory-picker`]: `dsh-host-directory-picker-browse/${SCOPE}/dsh-host-directory-picker`,
}

/**
 * `fs.cpSync` does not see the executable's virtual files.
 * @param {string} from
 * @param {string} to
 */
function copyTree(from, to) {
  fs.mkdirSync(to, { recursive: true })
  for (const name of fs.readdirSync(from)) {
    const source = path.join(from, name)
    if (fs.statSync(source).isDirectory()) copyTree(source, path.join(to, name))
    else if (/\.(js|json)$/.test(name)) fs.writeFileSync(path.join(to, name), fs.readFileSync(source))
  }
}

/**
 * @param {unknown} _ctx
 * @param {{ to: string }} config
 */
export function apply(_ctx, config) {
  const packages = path.resolve(fileURLToPath(import.meta.resolve('@deepseek-ai/dsh-llm')), '../../../dsh', SCOPE)
  for (const [to, from] of Object.entries(COPIES)) copyTree(path.join(packages, from), path.join(config.to, to))
  process.exit(0)
}
