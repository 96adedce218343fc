export const SEARCH_INPUT_ID = 'task-search';

export const FACETS = { status: 'Status', priority: 'Priority', owner: 'Owner', label: 'Label' };
export const SORTS = { priority: 'Priority', due: 'Due date', newest: 'Newest', title: 'Title' };
export const GROUPS = { status: 'Status', priority: 'Priority', owner: 'Owner', none: 'None' };

export type Facet = keyof typeof FACETS;
export type Sort = keyof typeof SORTS;
export type Group = keyof typeof GROUPS;

/** Everything the toolbar controls. Each facet holds the values it is filtered to. */
export interface View extends Record<Facet, string[]> {
  query: string;
  sort: Sort;
  group: Group;
}

export const FACET_KEYS = Object.keys(FACETS) as Facet[];
export const NO_FILTERS: Pick<View, Facet> = { status: [], priority: [], owner: [], label: [] };

const DEFAULT_SORT: Sort = 'priority';
const DEFAULT_GROUP: Group = 'status';

export function parseView(search: string): View {
  const params = new URLSearchParams(search);
  const list = (facet: Facet) => [...new Set(params.get(facet)?.split(',').filter(Boolean))];

  return {
    query: params.get('q') ?? '',
    status: list('status'),
    priority: list('priority'),
    owner: list('owner'),
    label: list('label'),
    sort: pick(SORTS, params.get('sort')) ?? DEFAULT_SORT,
    group: pick(GROUPS, params.get('group')) ?? DEFAULT_GROUP,
  };
}

/** Leaves defaults out, so that an untouched toolbar has a clean URL. */
export function toSearch(view: View): string {
  const params = new URLSearchParams();
  if (view.query) params.set('q', view.query);
  for (const facet of FACET_KEYS) {
    if (view[facet].length > 0) params.set(facet, view[facet].join(','));
  }
  if (view.sort !== DEFAULT_SORT) params.set('sort', view.sort);
  if (view.group !== DEFAULT_GROUP) params.set('group', view.group);

  const search = params.toString().replaceAll('%2C', ',');
  return search && `?${search}`;
}

function pick<T extends string>(options: Record<T, string>, value: string | null): T | undefined {
  return value && Object.hasOwn(options, value) ? (value as T) : undefined;
}
