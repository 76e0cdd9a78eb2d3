// The Instructions tab's methods. dsh discovers and renders the files; the sidecar lists and writes them.
import { discoverBaselineInstructionFiles, loadBaselineInstructions } from '@deepseek-ai/dsh-agent-instructions'
import { locationOf } from '../location.js'
import { useQueue } from '../queue.js'
import { configsOf, inScope } from '../scopes.js'
import { PAGE_DEADLINE_MS, expose } from '../../route.js'
import { useSidecar } from '../../sidecar/index.js'

/** @import { InstructionFacts, InstructionLoader } from '../../../schemas/protocol.js' */
/** @import { Context } from '../../host.js' */
/** @import { Handlers } from '../host.js' */
/** @import { InstructionsPage } from './page.js' */

/**
 * @typedef {object} LoaderConfig
 * @property {number} maxBytes
 * @property {number} maxSourceBytes
 * @property {string[]} instructionFileCandidates
 * @property {string[]} localInstructionFileCandidates
 */

/** dsh always needs a folder. With no names to look for in it, only the personal files are found. */
const NO_PROJECT = { cwd: '/', projectRoot: '/', instructionFileCandidates: [], localInstructionFileCandidates: [] }

/**
 * @param {Context} ctx
 * @param {LoaderConfig} config
 * @param {string | undefined} cwd
 * @returns {Promise<InstructionLoader>}
 */
async function runLoader(ctx, config, cwd) {
  const options = { ...config, ...(cwd ? { cwd } : NO_PROJECT) }
  const baseline = await loadBaselineInstructions(options, ctx.get('fs'))
  return {
    maxBytes: Number.isFinite(config.maxBytes) ? config.maxBytes : 0,
    maxSourceBytes: config.maxSourceBytes,
    candidates: [...config.instructionFileCandidates, ...config.localInstructionFileCandidates],
    discovered: await discoverBaselineInstructionFiles(options),
    rendered: baseline?.text ?? '',
    omitted: (baseline?.omitted ?? []).map(({ absolutePath, displayPath }) => ({ absolutePath, displayPath })),
    truncated: baseline?.truncated ?? [],
  }
}

/** @param {Context} ctx */
export function apply(ctx) {
  const sidecar = useSidecar(ctx)
  const enqueue = useQueue(ctx)
  const reading = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true }

  /**
   * Gathered anew for each call, so that a changed preset also changes what may be written.
   * @param {string | undefined} workspaceId
   * @returns {Promise<InstructionFacts>}
   */
  const factsOf = (workspaceId) =>
    inScope(ctx, workspaceId, async (scope) => {
      const configs = /** @type {LoaderConfig[]} */ (configsOf(ctx, 'agent-instructions', scope))
      const loaders = await Promise.all(configs.map((config) => runLoader(ctx, config, scope.cwd)))
      return { ...locationOf(ctx, scope.cwd), loaders }
    })

  /** @type {Handlers<InstructionsPage>} */
  const handlers = {
    'instructions/list': async ({ workspaceId }, _signal, language) =>
      sidecar.call('instructions/list', await factsOf(workspaceId), { ...reading, language }),
    'instructions/read': async ({ workspaceId, ...file }, _signal, language) =>
      sidecar.call('instructions/read', { ...file, facts: await factsOf(workspaceId) }, { ...reading, language }),
    'instructions/save': ({ workspaceId, ...file }, signal, language) =>
      enqueue(signal, async (options) =>
        sidecar.call('instructions/save', { ...file, facts: await factsOf(workspaceId) }, { ...options, language }),
      ),
    'instructions/delete': ({ workspaceId, id }, signal, language) =>
      enqueue(signal, async (options) =>
        sidecar.call('instructions/delete', { id, facts: await factsOf(workspaceId) }, { ...options, language }),
      ),
  }
  expose(ctx, handlers)
}
