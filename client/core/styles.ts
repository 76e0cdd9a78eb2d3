import type { ClientContext } from './dsh'

export const inject = []

export function apply(ctx: ClientContext): void {
  ctx.effect(() => {
    const style = document.head.appendChild(document.createElement('style'))
    style.textContent = BUNDLED_CSS
    return () => style.remove()
  })
}
