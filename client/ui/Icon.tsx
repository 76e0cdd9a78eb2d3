const CIRCLE = 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0Z'

const PATHS = {
  plus: 'M8 3v10M3 8h10',
  close: 'm4 4 8 8m0-8-8 8',
  check: 'm3 8.5 3.3 3.3L13 4.5',
  up: 'M8 13V3M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  chevronDown: 'm4 6 4 4 4-4',
  chevronRight: 'm6 4 4 4-4 4',
  trash: 'M2.5 4h11M6 4V2.5h4V4M4 4l.6 9.5h6.8L12 4M6.7 6.5V11m2.6-4.5V11',
  edit: 'm2.5 13.5.7-3 7.8-7.8 2.3 2.3-7.8 7.8-3 .7ZM9.5 4.2l2.3 2.3',
  refresh: 'M13.3 9A5.4 5.4 0 1 1 12.5 5M13 2v3.3H9.7',
  play: 'M4.5 3v10l8-5-8-5Z',
  stop: 'M4 4h8v8H4Z',
  copy: 'M5.5 5.5h8v8h-8ZM3 10.5h-.5v-8h8V3',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.2 3.3 3.2 3.2',
  eye: 'M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8ZM10 8a2 2 0 1 1-4 0 2 2 0 0 1 4 0Z',
  file: 'M3.5 2h6l3 3v9h-9ZM9.5 2v3h3M6 8.5h4M6 11h4',
  folder: 'M2 3.5h4.3l1.5 1.7H14v7.3H2Z',
  commit: 'M10.7 8a2.7 2.7 0 1 1-5.4 0 2.7 2.7 0 0 1 5.4 0ZM1.5 8h3.8m5.4 0h3.8',
  terminal: 'M2 3h12v10H2Zm2.5 3 2 2-2 2M8.5 10h3',
  sliders:
    'M2.5 5h5m3 0h3m-11 6h3m3 0h5M10.5 5a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Zm-2 6a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Z',
  help: `${CIRCLE}M6.3 6.5a1.7 1.7 0 1 1 2.5 1.5c-.5.3-.8.6-.8 1.2M8 11.2v.1`,
  info: `${CIRCLE}M8 7.5V11M8 5.1v.1`,
  warning: 'M8 2.3 14.3 13.3H1.7ZM8 6.5v3.2M8 11.4v.1',
}

export type IconName = keyof typeof PATHS

export function Icon({ name, size = 16 }: { name: IconName; size?: number }) {
  return (
    <svg className="pfi-icon" width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
