import { matchesQuery } from '../../lib/search';
import type { Task } from '../../lib/types';
import { NO_OWNER, PRIORITY_OPTIONS } from '../tasks/task-options';
import type { FacetOption } from './use-facet-options';
import { FACET_KEYS, type Facet, type Group, type Sort, type View } from './view';

export interface TaskGroup extends FacetOption {
  tasks: Task[];
}

const VALUES: Record<Facet, (task: Task) => string[]> = {
  status: (task) => [task.status],
  priority: (task) => [task.priority],
  owner: (task) => [task.ownerId ?? NO_OWNER.value],
  label: (task) => task.labelIds,
};

const rank = (task: Task) => PRIORITY_OPTIONS.findIndex(({ value }) => value === task.priority);
// Tasks with no due date sort last.
const dueDate = (task: Task) => task.due ?? '9999-99-99';

const COMPARE: Record<Sort, (a: Task, b: Task) => number> = {
  priority: (a, b) => rank(a) - rank(b) || COMPARE.due(a, b),
  due: (a, b) => dueDate(a).localeCompare(dueDate(b)),
  newest: (a, b) => b.key.localeCompare(a.key, 'en', { numeric: true }),
  title: (a, b) => a.title.localeCompare(b.title),
};

export function taskMatches(task: Task, query: string): boolean {
  return matchesQuery(`${task.key} ${task.title} ${task.notes}`, query);
}

/** A task must pass every facet, and passes one by having any of its chosen values. */
export function filterTasks(tasks: Task[], view: View): Task[] {
  const facets = FACET_KEYS.filter((facet) => view[facet].length > 0);
  const passes = (task: Task, facet: Facet) =>
    VALUES[facet](task).some((value) => view[facet].includes(value));

  return tasks.filter(
    (task) => taskMatches(task, view.query) && facets.every((facet) => passes(task, facet)),
  );
}

export function sortTasks(tasks: Task[], sort: Sort): Task[] {
  return tasks.toSorted(COMPARE[sort]);
}

export function groupTasks(
  tasks: Task[],
  group: Group,
  options: Record<Facet, FacetOption[]>,
): TaskGroup[] {
  if (group === 'none') return [{ value: 'all', name: 'All tasks', tasks }];

  return options[group].map((option) => ({
    ...option,
    tasks: tasks.filter((task) => VALUES[group](task).includes(option.value)),
  }));
}
