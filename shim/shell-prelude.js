// A prelude is shell text that runs before each of a session's shell commands, inside dsh's sandbox.
// It is added after hooks and approval have seen the command, and never appears in the session's log.
import { wrapMethod } from './wrap-method.js'

/** @import { Agent, Context, Disposer, Fiber, ToolExecution } from './host.js' */
/** @import { ShellRequest } from './sandbox.types.js' */
/** @import { Prelude, PreludeRequest, PreludeSource } from './shell-prelude.types.js' */

/** The shell that dsh runs commands with. */
export const SHELL = process.platform === 'win32' ? 'pwsh' : 'bash'

/** Carries the prelude from a tool call to dsh's executor, which is told nothing else about the call. */
const CARRIER = 'DSH_ENV_PRELUDE'

/** @type {Set<PreludeSource>} */
const sources = new Set()
/** Runs while there is a source. @type {Fiber | undefined} */
let installation
/** @type {WeakMap<ToolExecution, Prelude>} */
const prepared = new WeakMap()

/**
 * @param {Context} ctx the source is removed when this unloads
 * @param {PreludeSource} source
 * @returns {Disposer}
 */
export function addPrelude(ctx, source) {
  return ctx.effect(() => {
    sources.add(source)
    // On the root context, because sources of different rows share it and unload in any order.
    installation ??= ctx.root.inject(['shell', 'shellEnv', 'tools'], install)
    return async () => {
      sources.delete(source)
      if (sources.size > 0) return
      const ending = installation
      installation = undefined
      await ending?.dispose()
    }
  })
}

/**
 * What all sources ask for. For a command that does not come from a tool call, run `prelude + command` with `variables`.
 * @param {Agent} agent
 * @param {Partial<PreludeRequest>} [request]
 * @returns {Promise<Prelude>}
 */
export async function preludeFor(agent, { dialect = SHELL, signal, persistentCommand } = {}) {
  /** @type {Prelude} */
  const all = { variables: {}, prelude: '', command: persistentCommand }
  // From the last to the first, because each source wraps what runs after it.
  for (const source of [...sources].toSorted((a, b) => b.order - a.order)) {
    const own = await source.prepare(agent, { dialect, signal, persistentCommand: all.command })
    const prelude = own.prelude ?? ''
    all.variables = { ...own.variables, ...all.variables }
    all.prelude = prelude + all.prelude
    all.command &&= own.command ?? prelude + all.command
  }
  return all
}

/**
 * The variables that the sources gave for a tool call. dsh takes each only from the plugin that declared it.
 * @param {ToolExecution} execution
 */
export const preludeVariables = (execution) => prepared.get(execution)?.variables ?? {}

/** @param {Context} ctx */
function install(ctx) {
  ctx.shellEnv.register({
    name: 'shell-prelude',
    variables: { [CARRIER]: { description: 'Taken out before the shell starts.' } },
    resolve(execution) {
      const prelude = prepared.get(execution)?.prelude
      return Object.fromEntries(prelude ? [[CARRIER, prelude]] : [])
    },
  })
  wrapExecutor(ctx)

  ctx.on('tools/execute', async (execution, next) => {
    const { name: dialect, agent, signal, arguments: written } = execution
    if ((dialect !== 'bash' && dialect !== 'pwsh') || !agent || typeof written?.command !== 'string') return next()
    // The persistent shell's tool has the same name, takes no folder, and uses neither shellEnv nor the executor.
    const isPersistent = !ctx.tools.get(dialect, agent)?.parameters.properties?.workdir
    const persistentCommand = isPersistent && written.command.trim() ? written.command : undefined
    const prelude = await preludeFor(agent, { dialect, signal, persistentCommand })
    prepared.set(execution, prelude)
    if (prelude.command === persistentCommand) return next()
    execution.arguments = { ...written, command: prelude.command }
    try {
      return await next()
    } finally {
      execution.arguments = written
    }
  })
}

/**
 * dsh has no API for changing PATH. Its executor is the first place after a job's label was taken from the command.
 * @param {Context} ctx
 */
function wrapExecutor(ctx) {
  wrapMethod(ctx, ctx.shell, 'resolve', (original) => {
    /**
     * @this {unknown}
     * @param {ShellRequest} request
     */
    return function resolve(request) {
      const { [CARRIER]: prelude, ...dshEnv } = request.dshEnv ?? {}
      return original.call(this, prelude ? { ...request, dshEnv, command: prelude + request.command } : request)
    }
  })
}
