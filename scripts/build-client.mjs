import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { CHECKOUT } from './setup/index.mjs'

const OUTPUT = path.join(CHECKOUT, 'client', 'dist', 'client.js')

/** Bundles client/ into client/dist/client.js, in the form that dsh's browser module loader takes. */
export async function buildClient() {
  const { outputFiles } = await build({
    absWorkingDir: CHECKOUT,
    entryPoints: ['client/index.tsx'],
    outfile: OUTPUT,
    write: false,
    bundle: true,
    format: 'cjs',
    target: ['es2022', 'chrome114', 'firefox125', 'safari17'],
    jsx: 'automatic',
    charset: 'utf8',
    external: ['react', 'react-dom'],
  })
  /** @param {string} extension */
  const output = (extension) => outputFiles.find((file) => file.path.endsWith(extension))?.text ?? ''
  const { name } = JSON.parse(fs.readFileSync(path.join(CHECKOUT, 'package.json'), 'utf8'))
  const bundle = `// Generated from client/ by scripts/build-client.mjs.
window.__ModuleLoader__.load({ id: ${JSON.stringify(name)}, factory(require) {
const module = { exports: {} };
const BUNDLED_CSS = ${JSON.stringify(output('.css'))};
${output('.js')}
return module.exports;
} });
`
  // Test files build side by side, and none may copy half a bundle.
  const draft = `${OUTPUT}.${process.pid}`
  if (fs.existsSync(OUTPUT) && fs.readFileSync(OUTPUT, 'utf8') === bundle) return
  fs.mkdirSync(path.dirname(OUTPUT), { recursive: true })
  fs.writeFileSync(draft, bundle)
  fs.renameSync(draft, OUTPUT)
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildClient()
