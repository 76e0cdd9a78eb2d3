// `npm run bench [-- name…]` prints a table and, last, one line of JSON. docs/performance.md has the method.
import { ensureNodeModules, ensureSidecar } from '../../scripts/setup/index.mjs'

const ALL = [
  'inject',
  'inject-turn',
  'inject-paths',
  'process',
  'walk',
  'replay',
  'stats',
  'hooks',
  'envs',
  'commit',
  'guards',
  'hook-start',
  'check',
  'code',
  'backtest',
]
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL
if (!names.every((name) => ALL.includes(name))) {
  console.error(`Usage: npm run bench [-- ${ALL.join(' | ')} …]`)
  process.exit(2)
}

ensureNodeModules()
const binary = ensureSidecar('release')
const rows = []
for (const name of names) {
  console.error(`Measuring ${name}`)
  rows.push(...(await (await import(`./${name}.js`)).default(binary)))
}

const figure = (value, unit = '') => (Number.isFinite(value) ? `${+value.toPrecision(3)} ${unit}`.trim() : '-')
const verdict = (met) => (met === null ? '' : met ? 'met' : 'MISSED')
const lines = [
  ['KEY', 'OURS', 'BASELINE', 'RATIO', 'TARGET', '', 'CASE'],
  ...rows.map((row) => [
    row.key,
    figure(row.ours, row.unit),
    figure(row.baseline, row.unit),
    figure(row.ratio),
    row.target ? `≤ ${row.target}` : '-',
    verdict(row.met),
    row.case,
  ]),
]
const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)))
for (const cells of lines)
  console.log(
    cells
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  )

// A key's own value is the figure that its target is about.
const figures = rows.map((row) => [row.key, ['idleMiB', 'startMs'].includes(row.key) ? row.ours : row.ratio])
console.log(JSON.stringify({ ...Object.fromEntries(figures), rows }))
