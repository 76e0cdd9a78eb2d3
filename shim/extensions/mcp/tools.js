// Stands between one MCP client and dsh's tool registry. A tool that is switched off is never registered, so no
// session, subagent or program can see or call it, and no other provider's tool is affected.

/** @import { Context, Disposer } from '../../host.js' */
/** @import { McpTool } from './host.js' */
/** @import { Tool } from './page.js' */

/** @typedef {{ tool: McpTool, unregister?: Disposer }} Offer */

export class ToolGate {
  #ctx
  #onCallError
  /** @type {Set<Offer>} */
  #offers = new Set()
  /** @type {Set<string>} */
  #disabled = new Set()

  /**
   * @param {Context} ctx
   * @param {(error: unknown) => void} onCallError
   */
  constructor(ctx, onCallError) {
    this.#ctx = ctx
    this.#onCallError = onCallError
  }

  /**
   * What the client calls in place of `ctx.tools.register`.
   * @param {McpTool} tool
   * @returns {Disposer}
   */
  register = (tool) => {
    /** @type {McpTool['execute']} */
    const execute = (...call) =>
      tool.execute(...call).catch((error) => {
        this.#onCallError(error)
        throw error
      })
    /** @type {Offer} */
    const offer = { tool: { ...tool, execute } }
    this.#settle(offer)
    this.#offers.add(offer)
    return () => {
      this.#offers.delete(offer)
      return offer.unregister?.()
    }
  }

  /** @param {string[]} publicNames all that are off */
  disable(publicNames) {
    this.#disabled = new Set(publicNames)
    for (const offer of this.#offers) this.#settle(offer)
  }

  /** @param {Offer} offer */
  #settle(offer) {
    if (this.#disabled.has(offer.tool.name)) {
      void offer.unregister?.()
      offer.unregister = undefined
    } else {
      offer.unregister ??= this.#ctx.tools.register(offer.tool)
    }
  }

  /** @returns {Tool[]} */
  list() {
    return [...this.#offers].map(({ tool, unregister }) => ({
      name: ownName(tool),
      publicName: tool.name,
      description: tool.description,
      enabled: Boolean(unregister),
    }))
  }
}

/**
 * dsh respells a name such as `files.read`, and shows the server's own only in the text for an empty result.
 * @param {McpTool} tool
 */
function ownName(tool) {
  const [empty] = tool.output.render({}, { content: [] })
  return /^\((.+) returned no /s.exec(empty?.text ?? '')?.[1] ?? tool.name
}
