import { Button } from '../../kit/button';
import { EmptyState } from '../../kit/empty-state';
import { Page } from '../../kit/page';
import { navigate, useLocation } from '../../lib/router';
import { LabelsPage } from '../labels/labels-page';
import { TasksPage } from '../tasks/tasks-page';

export function Routes() {
  const { path } = useLocation();

  switch (path) {
    case '/':
      return <TasksPage layout="list" />;
    case '/board':
      return <TasksPage layout="board" />;
    case '/labels':
      return <LabelsPage />;
    default:
      return <NotFoundPage />;
  }
}

function NotFoundPage() {
  return (
    <Page title="Page not found">
      <EmptyState
        icon="search"
        title="Couldn’t find that page"
        description="Check the address, or head back to your tasks."
        action={<Button onClick={() => navigate('/')}>Go to list</Button>}
      />
    </Page>
  );
}
