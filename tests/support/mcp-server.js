// An MCP server on the official SDK: over stdio when this file is run, and over loopback HTTP when it is imported.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import http from 'node:http'
import { fileURLToPath } from 'node:url'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'

const FILE = fileURLToPath(import.meta.url)

/** The entry of mcp.json that runs it. */
export const STDIO_SERVER = { command: process.execPath, args: [FILE] }

function createServer() {
  const server = new McpServer({ name: 'test', version: '1.0.0' })
  const tool = (name, description, answer) =>
    server.registerTool(name, { description }, () => ({ content: [{ type: 'text', text: answer() }] }))
  tool('pid', 'Gives the id of the server’s process.', () => String(process.pid))
  tool('greet', 'Gives the length of GREETING.', () => `greeting of ${process.env.GREETING?.length ?? 0}`)
  tool('files.read', 'Has a name that dsh must respell.', () => 'read')
  return server
}

/** Refuses a request without `Bearer TOKEN`, and quotes what it got, as careless servers do. */
export async function startHttpServer({ token, port = 0 }) {
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js')
  const sessions = new Map()
  const listener = http.createServer(async (request, response) => {
    const { authorization = '', 'mcp-session-id': id } = request.headers
    if (authorization !== `Bearer ${token}`) return response.writeHead(400).end(`bad token ${authorization.slice(7)}`)
    if (id && !sessions.has(id)) return response.writeHead(404).end('no such session')
    let transport = sessions.get(id)
    if (!transport) {
      const onsessioninitialized = (created) => sessions.set(created, transport)
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized })
      await createServer().connect(transport)
    }
    await transport.handleRequest(request, response)
  })
  await once(listener.listen(port, '127.0.0.1'), 'listening')
  return {
    port: listener.address().port,
    url: `http://127.0.0.1:${listener.address().port}/mcp`,
    async kill() {
      const closed = new Promise((resolve) => listener.close(resolve))
      listener.closeAllConnections()
      await closed
    },
  }
}

if (process.argv[1] === FILE) await createServer().connect(new StdioServerTransport())
