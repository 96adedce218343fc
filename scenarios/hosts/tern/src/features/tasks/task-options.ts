import type { Colour, Priority, Status } from '../../lib/types';

interface Look {
  name: string;
  tint: Colour;
}

export const STATUSES: Record<Status, Look> = {
  backlog: { name: 'Backlog', tint: 'slate' },
  'up-next': { name: 'Up next', tint: 'blue' },
  underway: { name: 'Underway', tint: 'amber' },
  shipped: { name: 'Shipped', tint: 'teal' },
};

export const PRIORITIES: Record<Priority, Look> = {
  urgent: { name: 'Urgent', tint: 'rust' },
  high: { name: 'High', tint: 'amber' },
  medium: { name: 'Medium', tint: 'slate' },
  low: { name: 'Low', tint: 'slate' },
};

export const STATUS_OPTIONS = toOptions(STATUSES);
export const PRIORITY_OPTIONS = toOptions(PRIORITIES);

/** Stands for a null owner in selects and URLs, which hold only strings. */
export const NO_OWNER = { value: 'none', name: 'No owner' };

function toOptions<T extends string>(looks: Record<T, Look>) {
  return (Object.keys(looks) as T[]).map((value) => ({ value, ...looks[value] }));
}
