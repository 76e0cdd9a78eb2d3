// dsh lends its packages only to plugins that run inside it. This stands in for what the shim imports of them.
import { register } from 'node:module'

const DSH_PACKAGES = `import fs from 'node:fs/promises'
import { dirname, join } from 'node:path'
export const dshHomePath = (name) => join(process.env.DSH_HOME, name)
export const writeFileAtomic = (file, text) => fs.mkdir(dirname(file), { recursive: true }).then(() => fs.writeFile(file, text))
export const scrubbedParentEnv = () => ({})
export const appendPluginRecord = () => {}
export class BlockAssembler {}
export const scopeTarget = () => {}`
const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`
register(
  moduleOf(`export const resolve = (name, context, next) =>
  next(name.startsWith('@deepseek-ai/') ? ${JSON.stringify(moduleOf(DSH_PACKAGES))} : name, context)`),
)

/** @param {string} file from `shim/` */
export const importShim = (file) => import(`../../shim/${file}`)
