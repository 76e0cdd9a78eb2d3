import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { ScriptedModel } from '../../tests/support/model.js'
import { SCRATCH, repairWebProfile } from '../setup/index.mjs'
import { Demo } from './demo.mjs'
import { injectedTexts } from './received.mjs'

const ROOT = path.join(SCRATCH, 'start-web')
const FOR_THE_REAL_MODEL = /^(DEEPSEEK_API_KEY|DEEPSEEK_BASE_URL|NODE_EXTRA_CA_CERTS|(HTTPS?|ALL|NO)_PROXY)$/i

/** @param {import('../../tests/support/request.js').ModelRequest} request */
function describeRequest(request) {
  const texts = injectedTexts(request).map(({ where, text }) => `${where}:\n\n\`\`\`\`text\n${text}\n\`\`\`\``)
  const intro = 'I am a scripted model; set `DEEPSEEK_API_KEY` to talk to a real one.'
  return [intro, ...(texts.length ? texts : ['The plugin added nothing to this step.'])].join('\n\n')
}

/**
 * dsh would start the browser with the scratch home, and so without the user's browser profile.
 * @param {string} url
 */
function openInBrowser(url) {
  // Explorer would split the address at the `=` of its token.
  const openers = { darwin: ['open'], win32: ['rundll32', 'url.dll,FileProtocolHandler'] }
  const [opener, ...args] = Reflect.get(openers, process.platform) ?? ['xdg-open']
  spawn(opener, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => console.log('Open that address in your browser.'))
    .unref()
}

/**
 * Serves until it is interrupted. Settings and chats are kept for the next run.
 * @param {string} sidecar
 * @param {string[]} dshArguments
 * @returns {Promise<number>} dsh's exit code
 */
export async function serveWeb(sidecar, dshArguments) {
  const model = await ScriptedModel.start(describeRequest)
  const demo = new Demo(ROOT, 'web', sidecar, model.url)
  if (!fs.existsSync(path.join(demo.profile, 'workspace.mjs'))) {
    demo.install(() => {
      const repair = repairWebProfile(demo.profile, path.join(demo.home, 'Documents'))
      fs.copyFileSync(new URL('workspace-plugin.mjs', import.meta.url), path.join(demo.profile, 'workspace.mjs'))
      const workspace = { id: 'example-workspace', name: './workspace.mjs', config: { path: demo.project } }
      return [...repair, { insert: [workspace] }]
    })
  }
  const isReal = Boolean(process.env.DEEPSEEK_API_KEY)
  if (isReal) {
    const own = Object.entries(process.env).filter(([name]) => FOR_THE_REAL_MODEL.test(name))
    Object.assign(demo.env, { DEEPSEEK_BASE_URL: undefined }, Object.fromEntries(own))
  }
  console.log(`Starting dsh web with ${isReal ? 'your DEEPSEEK_API_KEY' : 'a scripted model'}. Ctrl+C stops it.`)
  console.log(`The settings are under Plugins > Prompt File Injector. Delete ${ROOT} to start afresh.`)

  const port = dshArguments.some((argument) => argument.startsWith('--port')) ? [] : ['--port', '0']
  const options = dshArguments.filter((argument) => argument !== '--no-open')
  return demo.dsh(['web', '--no-open', ...port, ...options], (text) => {
    process.stdout.write(text)
    const url = /^dsh web: (http\S+)/m.exec(text)?.[1]
    if (url && process.stdout.isTTY && !dshArguments.includes('--no-open')) openInBrowser(url)
  })
}
