import { Component, type ComponentType, type ReactNode } from 'react'
import { ErrorBanner } from '../ui/Banner'
import type { ClientContext, Dispose, SlotOptions } from './dsh'
import { logFailure } from './feature'

/** dsh blanks a slot entry that throws; this shows the reason instead. */
class Boundary extends Component<{ slot: string; children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {}

  static getDerivedStateFromError(error: Error) {
    return { error }
  }

  componentDidCatch(error: Error) {
    logFailure(`rendering ${this.props.slot}`, error)
  }

  render() {
    return this.state.error ? <ErrorBanner error={this.state.error} /> : this.props.children
  }
}

/** Renders `View` in one of dsh's slots, for as long as the feature and the slot exist. Needs the service `slots`. */
export function addToSlot<Props extends object>(
  ctx: ClientContext,
  options: SlotOptions,
  View: ComponentType<Props>,
): Dispose {
  const Guarded = (props: Props) => (
    <Boundary slot={options.name}>
      <View {...props} />
    </Boundary>
  )
  return ctx.slots.inject(options.name, () => ctx.slots.register(options, Guarded))
}

/** A tab at the top of the Plugins page. */
export function addPluginsTab(
  ctx: ClientContext,
  tab: { id: string; order: number; label: () => string },
  View: ComponentType,
): Dispose {
  return addToSlot(ctx, { name: 'plugins.tab', ...tab }, View)
}
