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
