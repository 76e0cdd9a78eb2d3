/** A number as people type it, with full-width digits or thousands separators. `NaN` for anything else. */
export function parseNumber(text: string): number {
  const plain = text.normalize('NFKC').trim()
  return /^(\d+|\d{1,3}(,\d{3})+)?(\.\d+)?$/.test(plain) && plain ? Number(plain.replaceAll(',', '')) : NaN
}
