import type { ReactNode } from 'react';
import { Icon } from '../../kit/icon';
import { Keys } from '../../kit/keys';
import { matchesQuery } from '../../lib/search';
import { keysFor } from '../shortcuts/shortcuts';
import { TaskKey } from '../tasks/task-facts';
import { STATUSES } from '../tasks/task-options';
import { useTasks } from '../tasks/tasks-store';
import { taskMatches } from '../toolbar/arrange';
import { COMMAND_IDS, getCommand } from './commands';
import { useCommandContext } from './use-command-context';

const MAX_TASKS = 8;

export interface PaletteResult {
  id: string;
  section: string;
  title: string;
  icon: ReactNode;
  detail?: ReactNode;
  run: () => void;
}

export function usePaletteResults(query: string): PaletteResult[] {
  const context = useCommandContext();
  const { tasks = [] } = useTasks();

  const commands = COMMAND_IDS.map((id) => {
    const { section, title, icon, run } = getCommand(id);
    const keys = keysFor(id);
    return {
      id,
      section,
      title,
      icon: <Icon name={icon} />,
      detail: keys && <Keys keys={keys} />,
      run: () => run(context),
    };
  }).filter(({ title }) => matchesQuery(title, query));

  const found = query.trim() ? tasks.filter((task) => taskMatches(task, query)) : [];

  return [
    ...commands,
    ...found.slice(0, MAX_TASKS).map((task) => ({
      id: task.id,
      section: 'Tasks',
      title: task.title,
      icon: <Icon name={task.status} tint={STATUSES[task.status].tint} />,
      detail: <TaskKey task={task} />,
      run: () => context.open({ kind: 'task-editor', task }),
    })),
  ];
}
