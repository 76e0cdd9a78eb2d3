// The parts of dsh's API that only the settings use.
import type { Agent } from '../../host.js'

export interface PlanMode {
  get(agent: Agent): { active: boolean }
  set(agent: Agent, active: boolean): unknown
}

declare module '../../host.js' {
  interface Services {
    planMode: PlanMode
  }
  interface AgentPresets {
    /** In the web app each preset has its own plan mode, or none. */
    serviceFor(agent: Agent, name: 'planMode'): PlanMode | undefined
  }
}
