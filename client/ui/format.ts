import { Children, type ReactNode } from 'react'

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 })
const tenths = new Intl.NumberFormat('en', { maximumFractionDigits: 1 })

export function formatCount(count: number): string {
  return whole.format(count)
}

/** A KB is 1,024 bytes, as in the settings. */
export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${whole.format(bytes)} B`
  return bytes < 1024 ** 2 ? `${tenths.format(bytes / 1024)} KB` : `${tenths.format(bytes / 1024 ** 2)} MB`
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ')
}

// oxlint-disable-next-line no-control-regex -- a terminal's colour and cursor codes, and its titles and links
const TERMINAL_CODES = /\u001b\[[0-?]*[ -/]*[@-~]|\u001b\][^\u0007\u001b]*(\u0007|\u001b\\)/g

/** Programs write their errors for a terminal; on a page the codes would show as `[31m`. */
export function withoutTerminalCodes(text: string): string {
  return text.replace(TERMINAL_CODES, '')
}

/** The same for the texts among a component's children. */
export function plainChildren(children: ReactNode): ReactNode {
  return Children.map(children, (child) => (typeof child === 'string' ? withoutTerminalCodes(child) : child))
}

/** Makes the paths in a text that lie below `folder` relative to it. */
export function withPathsFrom(folder: string | undefined, text: string): string {
  const separator = /([\\/])[^\\/]+$/.exec(folder ?? '')?.[1]
  if (!separator) return text
  const prefix = folder + separator
  // In `/mnt/srv/shop/a`, `/srv/shop/` is the middle of another path.
  return text.replaceAll(prefix, (_, at: number) => (/[\w/\\.~-]/.test(text[at - 1] ?? '') ? prefix : ''))
}

/** `withPathsFrom`, and the folder itself by its name. For prose: in a command, that name would be another folder. */
export function withShortPaths(folder: string | undefined, text: string): string {
  const name = /[\\/]([^\\/]+)$/.exec(folder ?? '')?.[1]
  if (!folder || !name) return text
  const relative = withPathsFrom(folder, text)
  // `/srv/shop` is also the start of `/srv/shop-old`.
  return relative.replaceAll(folder, (_, at: number) =>
    /[\w/\\-]/.test(relative[at + folder.length] ?? '') ? folder : name,
  )
}
