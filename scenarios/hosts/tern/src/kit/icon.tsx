import type { Colour } from '../lib/types';
import './icon.css';

const RING = 'M8 2.25a5.75 5.75 0 1 0 0 11.5 5.75 5.75 0 0 0 0-11.5Z';

// Each icon is one stroked path on a 16 px grid.
const PATHS = {
  alert: `${RING}M8 5v3.25M8 10.9v.1`,
  backlog:
    'M6.5 2.45a5.75 5.75 0 0 1 3 0M12.07 3.93a5.75 5.75 0 0 1 1.48 2.57M13.55 9.5a5.75 5.75 0 0 1-1.48 2.57M9.5 13.55a5.75 5.75 0 0 1-3 0M3.93 12.07A5.75 5.75 0 0 1 2.45 9.5M2.45 6.5a5.75 5.75 0 0 1 1.48-2.57',
  board: 'M2.5 2.75h4.25v10.5H2.5ZM9.25 2.75h4.25v6.5H9.25Z',
  calendar: 'M2.75 3.75h10.5v9.5H2.75ZM2.75 6.75h10.5M5.5 2.25v2M10.5 2.25v2',
  check: 'm3.5 8.5 3 3 6-7',
  chevron: 'm4.5 6.5 3.5 3.5 3.5-3.5',
  close: 'm4 4 8 8M12 4l-8 8',
  edit: 'm10.5 2.75 2.75 2.75-7.25 7.25-3.5.75.75-3.5ZM9 4.5 11.5 7',
  filter: 'M2.5 4h11M4.5 8h7M6.5 12h3',
  flag: 'M3.5 14V2.75h9L10.5 6l2 3.25h-9',
  group: 'M2.75 2.75h10.5v4H2.75ZM2.75 9.25h10.5v4H2.75Z',
  high: 'm4 8 4-4 4 4M4 12l4-4 4 4',
  keyboard: 'M1.75 3.75h12.5v8.5H1.75ZM4.75 6.5h.1M8 6.5h.1M11.2 6.5h.1M5.5 9.5h5',
  label: 'M2.5 2.5h5.25L14 8.75 8.75 14 2.5 7.75ZM5.5 5.5h.1',
  list: 'M6 4h7.5M6 8h7.5M6 12h7.5M2.5 4H3M2.5 8H3M2.5 12H3',
  low: 'm4 6 4 4 4-4',
  medium: 'M4 6h8M4 10h8',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  more: 'M3 7.5a.5.5 0 1 0 .01 0ZM8 7.5a.5.5 0 1 0 .01 0ZM13 7.5a.5.5 0 1 0 .01 0Z',
  person: 'M8 2.5a2.5 2.5 0 1 0 .01 0ZM3 13.5c.5-2.25 2.4-3.5 5-3.5s4.5 1.25 5 3.5',
  plus: 'M8 3v10M3 8h10',
  remove: 'M2.75 4.5h10.5M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9',
  search: 'M7 2.5a4.5 4.5 0 1 0 .01 0ZM10.4 10.4l3.1 3.1',
  shipped: `${RING}M5.5 8.25 7.25 10l3.25-3.75`,
  'sign-out': 'M6.5 2.75h-3.75v10.5H6.5M6.5 8h7M11 5.25 13.75 8 11 10.75',
  sliders: 'M2.5 5h7M12 5h1.5M2.5 11H4M6.5 11h7M9.5 3v4M6.5 9v4',
  sort: 'M5 3v10M2.5 10.5 5 13l2.5-2.5M11 13V3M8.5 5.5 11 3l2.5 2.5',
  underway: `${RING}M8 5.25a2.75 2.75 0 0 1 0 5.5ZM9.25 6.5v3`,
  'up-next': RING,
  urgent: 'M9 1.75 3.25 9H7.5L7 14.25 12.75 7H8.5Z',
};

export type IconName = keyof typeof PATHS;

interface IconProps {
  name: IconName;
  tint?: Colour;
}

/** Decorative: whatever holds an icon supplies the accessible name. */
export function Icon({ name, tint }: IconProps) {
  return (
    <svg className="icon" data-tint={tint} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
