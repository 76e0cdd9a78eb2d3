// A row's config as plain values.

/** @typedef {Record<string, unknown>} RowConfig a known key is a volatile cell; an unknown one is a plain value */

/** @param {unknown} field */
const valueOf = (field) =>
  field instanceof Object && 'get' in field && typeof field.get === 'function' ? field.get() : field

/**
 * Unknown keys are kept, for the sidecar to warn of.
 * @param {RowConfig} config
 * @returns {Record<string, unknown>}
 */
export const currentSettings = (config) =>
  Object.fromEntries(Object.entries(config).map(([key, field]) => [key, valueOf(field)]))
