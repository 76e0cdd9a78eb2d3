// The browser half. dsh stops the whole app when a plugin throws or needs an absent service, so this entry needs no
// service, and each feature is loaded and started on its own. docs/testing.md says how a feature plugs in.
import type { ClientContext } from './core/dsh'
import { startFeature, type Feature } from './core/feature'
import './ui/styles'

const FEATURES: Record<string, () => Promise<Feature>> = {
  styles: () => import('./core/styles'),
  language: () => import('./core/language'),
  workspaces: () => import('./core/workspaces'),
  lateFailures: () => import('./ui/LateFailures'),
  dock: () => import('./dock'),
  project: () => import('./project'),
  rules: () => import('./rules'),
  envs: () => import('./envs'),
  commands: () => import('./commands'),
  hooks: () => import('./hooks'),
  inject: () => import('./inject'),
  guard: () => import('./guard'),
  draft: () => import('./draft'),
  commit: () => import('./commit'),
  skills: () => import('./skills'),
  mcp: () => import('./mcp'),
  instructions: () => import('./instructions'),
}

export function apply(ctx: ClientContext): void {
  for (const [name, load] of Object.entries(FEATURES)) void startFeature(ctx, name, load)
}
