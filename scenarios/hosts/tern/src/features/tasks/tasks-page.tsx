import { Button } from '../../kit/button';
import { EmptyState } from '../../kit/empty-state';
import { ErrorState } from '../../kit/error-state';
import { Page } from '../../kit/page';
import { Skeleton } from '../../kit/skeleton';
import { formatCount } from '../../lib/format';
import type { Task } from '../../lib/types';
import { Board } from '../board/board';
import { useLabels } from '../labels/labels-store';
import { TaskList } from '../list/task-list';
import { useOverlay } from '../shell/overlay-store';
import { filterTasks, groupTasks, sortTasks } from '../toolbar/arrange';
import { Toolbar } from '../toolbar/toolbar';
import { useFacetOptions } from '../toolbar/use-facet-options';
import { useView } from '../toolbar/use-view';
import { NO_FILTERS } from '../toolbar/view';
import { useTasks } from './tasks-store';

type Layout = 'list' | 'board';

export function TasksPage({ layout }: { layout: Layout }) {
  const { tasks } = useTasks();
  const { view } = useView();
  const shown = tasks && sortTasks(filterTasks(tasks, view), view.sort);

  return (
    <Page
      title={layout === 'list' ? 'List' : 'Board'}
      count={shown?.length}
      action={<CreateTaskButton />}
    >
      <Toolbar />
      <p className="visually-hidden" aria-live="polite">
        {shown && `Tasks shown: ${formatCount(shown.length)}`}
      </p>
      <Results layout={layout} shown={shown} />
    </Page>
  );
}

function Results({ layout, shown }: { layout: Layout; shown?: Task[] }) {
  const taskStore = useTasks();
  const labelStore = useLabels();
  const { view, changeView } = useView();
  const options = useFacetOptions();
  const problem = taskStore.problem ?? labelStore.problem;

  function retry() {
    taskStore.reload();
    labelStore.reload();
  }

  if (problem)
    return <ErrorState title="Couldn’t load the tasks" problem={problem} onRetry={retry} />;

  if (!shown || !labelStore.labels) {
    return (
      <Skeleton label="Loading tasks" shape={layout === 'list' ? 'rows' : 'cards'} count={12} />
    );
  }

  if (taskStore.tasks?.length === 0) {
    return (
      <EmptyState
        icon="list"
        title="No tasks yet"
        description="Write down the first thing your team wants to ship."
        action={<CreateTaskButton />}
      />
    );
  }

  if (shown.length === 0) {
    return (
      <EmptyState
        icon="search"
        title="No tasks match"
        description="Nothing fits this search and these filters."
        action={
          <Button onClick={() => changeView({ ...NO_FILTERS, query: '' })}>Show all tasks</Button>
        }
      />
    );
  }

  const groups = groupTasks(shown, view.group, options);
  return layout === 'list' ? (
    <TaskList groups={groups} />
  ) : (
    <Board groups={groups} showStatus={view.group !== 'status'} />
  );
}

function CreateTaskButton() {
  const { open } = useOverlay();
  return (
    <Button variant="primary" icon="plus" onClick={() => open({ kind: 'task-editor' })}>
      Create task
    </Button>
  );
}
