// An MCP server without the SDK, which takes several times as long to load as a whole fixture takes to run.
import fs from 'node:fs'
import readline from 'node:readline'

const [marker, argument] = process.argv.slice(2)
fs.writeFileSync(marker, '')

const tool = (name) => ({ name, description: name, inputSchema: { type: 'object', properties: {} } })
const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'fixture', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: [tool('list_tables'), tool('drop_table')] }),
  'tools/call': (call) => ({
    content: [{ type: 'text', text: call.arguments?.echo ?? `variable=${process.env.STAGE} argument=${argument}` }],
  }),
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const answer = METHODS[method] ? { result: METHODS[method](params) } : { error: { code: -32601, message: method } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
