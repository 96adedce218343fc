import type { IconName } from '../../kit/icon';
import { useLocation } from '../../lib/router';
import { useSession } from '../account/session-store';
import { useLabels } from '../labels/labels-store';
import { useTasks } from '../tasks/tasks-store';
import { filterTasks } from '../toolbar/arrange';
import { parseView } from '../toolbar/view';

interface SidebarLink {
  name: string;
  icon: IconName;
  href: string;
  current: boolean;
  count?: number;
}

export function useSidebarSections(): { title: string; links: SidebarLink[] }[] {
  const { path, search } = useLocation();
  const { account } = useSession();
  const { tasks } = useTasks();
  const { labels } = useLabels();

  /** List and Board share a toolbar, so their links carry its query along. */
  function layout(name: string, icon: IconName, to: string): SidebarLink {
    return { name, icon, href: to + search, current: path === to };
  }

  function quickView(name: string, icon: IconName, query: string): SidebarLink {
    const href = (path === '/board' ? path : '/') + query;
    const count = tasks && filterTasks(tasks, parseView(query)).length;
    return { name, icon, href, count, current: false };
  }

  return [
    { title: 'Tasks', links: [layout('List', 'list', '/'), layout('Board', 'board', '/board')] },
    {
      title: 'Views',
      links: [
        quickView('My tasks', 'person', `?owner=${account.id}`),
        quickView('Top priority', 'flag', '?priority=urgent,high'),
        quickView('In motion', 'underway', '?status=up-next,underway'),
      ],
    },
    {
      title: 'Workspace',
      links: [
        {
          name: 'Labels',
          icon: 'label',
          href: '/labels',
          current: path === '/labels',
          count: labels?.length,
        },
      ],
    },
  ];
}
