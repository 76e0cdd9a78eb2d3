// Mirrors EnvsConfig in the sidecar, which owns the defaults; a test holds the two equal.
import z from '@deepseek-ai/schemastery'

/** @import { EnvsConfig } from '../../schemas/protocol.js' */

/** @typedef {Record<string, { get?(): unknown } | null>} LiveConfig */

/** @param {number} value */
const milliseconds = (value) => z.number().step(1).min(1).max(Number.MAX_SAFE_INTEGER).default(value).volatile()

export const Config = z.object({
  listTtlMs: milliseconds(300_000),
  condaCommand: z.string().pattern(/\S/).default('conda').volatile(),
  standaloneRRoots: z.array(z.string()).default([]).volatile(),
  wslEnabled: z.boolean().default(true).volatile(),
  registerTool: z.boolean().default(true).volatile(),
  registerContext: z.boolean().default(true).volatile(),
  probeTimeoutMs: milliseconds(20_000),
  prependPath: z.boolean().default(true).volatile(),
})

/**
 * A key that the schema does not know is a plain value. It is passed on, so that the sidecar can warn of it.
 * @param {LiveConfig} config
 * @returns {Required<EnvsConfig>}
 */
export const currentConfig = (config) =>
  /** @type {Required<EnvsConfig>} */ (
    Object.fromEntries(Object.entries(config).map(([key, value]) => [key, value?.get?.() ?? value]))
  )
