// Mirrors EnvsConfig in the sidecar, which owns the defaults; a test holds the two equal.
import z from '@deepseek-ai/schemastery'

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
