// Writes schemas/ from the Rust types, and the client's bundle. With --check it fails on a stale file instead.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { compile } from 'json-schema-to-typescript'

/** @typedef {Record<string, unknown>} Schema */
/** @typedef {{ name: string, summary: string, 'x-params': Schema, result: { schema: Schema } }} Method */
/** @typedef {{ methods: Method[], components: { schemas: Record<string, Schema> } }} OpenRpc */

const root = fileURLToPath(new URL('..', import.meta.url))
const REFERENCE = '#/components/schemas/'
const GENERATED = [
  'schemas/openrpc.json',
  'schemas/config.schema.json',
  'schemas/rule.schema.json',
  'schemas/protocol.d.ts',
  'client/dist/client.js',
]

/** @param {string} file */
const read = (file) => (existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8') : undefined)

/**
 * @param {string} file
 * @param {unknown} content text, or a value to write as JSON
 */
function write(file, content) {
  mkdirSync(dirname(join(root, file)), { recursive: true })
  writeFileSync(join(root, file), typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`)
}

/**
 * @param {Schema} schema
 * @param {OpenRpc['components']['schemas']} definitions
 * @returns {Schema} with every reference written out
 */
function inline(schema, definitions) {
  return JSON.parse(JSON.stringify(schema), (_, value) => {
    const { $ref, allOf, ...rest } = value ?? {}
    if ($ref) return { ...inline(definitions[$ref.slice(REFERENCE.length)], definitions), ...rest }
    return allOf?.length === 1 ? { ...allOf[0], ...rest } : value
  })
}

/** @param {OpenRpc} document */
function declarations({ methods, components }) {
  const clashes = Object.keys(components.schemas).filter(
    (name) => /\d$/.test(name) && name.slice(0, -1) in components.schemas,
  )
  if (clashes.length) throw new Error(`Two Rust types share a name; rename one: ${clashes.join(', ')}`)
  /** @param {Record<string, Schema>} properties */
  const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })
  const table = methods.map((method) => [
    method.name,
    { ...object({ params: method['x-params'], result: method.result.schema }), description: method.summary },
  ])
  const protocol = object({
    methods: { ...object(Object.fromEntries(table)), title: 'Methods' },
    failure: { $ref: `${REFERENCE}Failure` },
  })
  const schema = JSON.stringify({ ...protocol, definitions: components.schemas })
  // Anything beside a reference would make a numbered copy of its type.
  const plain = JSON.parse(schema.replaceAll(REFERENCE, '#/definitions/'), (_, value) =>
    typeof value?.$ref === 'string' ? { $ref: value.$ref } : value,
  )
  return compile(plain, 'Protocol', {
    additionalProperties: false,
    bannerComment: '// Generated from the Rust types by `npm run generate`.',
    ignoreMinAndMaxItems: true,
    style: { printWidth: 120, semi: false, singleQuote: true },
  })
}

const before = GENERATED.map(read)
const [program, ...args] = process.env.DSH_SIDECAR ? [process.env.DSH_SIDECAR] : ['cargo', 'run', '--quiet', '--']
/** @type {OpenRpc} */
const document = JSON.parse(
  execFileSync(program, [...args, 'call', 'rpc.discover'], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'inherit'],
  }),
)
const { schemas } = document.components
write('schemas/openrpc.json', document)
const $schema = 'http://json-schema.org/draft-07/schema#'
write('schemas/config.schema.json', { $schema, ...inline(schemas.InjectConfig, schemas) })
write('schemas/rule.schema.json', { $schema, ...schemas.RuleHeader })
write('schemas/protocol.d.ts', await declarations(document))
execFileSync(process.execPath, ['scripts/build-client.mjs'], { cwd: root, stdio: 'inherit' })

const stale = GENERATED.filter((file, index) => read(file) !== before[index])
if (process.argv.includes('--check') && stale.length) {
  console.error(`Stale, and now regenerated: ${stale.join(', ')}\nRun \`npm run generate\` and commit the result.`)
  process.exitCode = 1
}
