// A dsh plugin that makes the example project a workspace, so that the web app opens on it.
export const inject = ['workspaceRegistry']

/**
 * @param {{ workspaceRegistry: { list(): unknown[], create(path: string): Promise<unknown> } }} ctx
 * @param {{ path: string }} config
 */
export async function apply({ workspaceRegistry }, config) {
  if (!workspaceRegistry.list().length) await workspaceRegistry.create(config.path)
}
