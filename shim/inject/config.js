// The row's settings as dsh validates them. A test holds this equal to schemas/config.schema.json.
import z from '@deepseek-ai/schemastery'

const MAX_CAP_BYTES = 4 << 20
const words = z.array(z.string()).default([])
const folders = z.array(z.string().pattern(/^\s*["'“‘]?\s*($|~|[/\\]|[A-Za-z]:)/)).default([])
const cap = z.number().step(1).min(1).max(MAX_CAP_BYTES)

const Entry = z.object({
  path: z.string(),
  mode: z.union(['system', 'everyRound', 'agents', 'whenNeeded']),
  workspaceId: z.string(),
  enabled: z.boolean().default(true),
  audience: z.union(['all', 'main', 'subagents']).default('all'),
  imports: z.boolean().default(false),
  when: z.object({ files: words, keywords: words, models: words, presets: words, under: folders }),
  resendAfterTurns: z
    .number()
    .step(1)
    .min(1)
    .max(2 ** 32 - 1),
})

export const Config = z.object({
  entries: z.array(Entry).max(1000).default([]).volatile(),
  reminder: z.union(['off', 'turn', 'step']).default('turn').volatile(),
  everyRoundInMinimal: z.boolean().default(false).volatile(),
  maxFileBytes: cap.default(65_536).volatile(),
  maxTotalBytes: cap.default(1_048_576).volatile(),
  allowedRoots: folders.volatile(),
  projectRules: z.boolean().default(false).volatile(),
  holdWrites: z.boolean().default(true).volatile(),
})
