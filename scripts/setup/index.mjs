// Every step here is idempotent, and needs no npm package: it runs on a fresh clone.
export {
  CHECKOUT,
  EXE,
  SCRATCH,
  ensureNodeModules,
  ensureSidecar,
  findOnPath,
  npmCommand,
  pathWithPnpm,
  run,
} from './checkout.mjs'
export { DSH_VERSION, ensureDsh, ensureDshCommand, scratchEnvironment } from './dsh.mjs'
export { ensureBubblewrap, ensureChromium } from './system.mjs'
export { repairWebProfile } from './web-repair.mjs'
