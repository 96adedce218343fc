import { Button } from '../../kit/button';
import { EmptyState } from '../../kit/empty-state';
import { ErrorState } from '../../kit/error-state';
import { Page } from '../../kit/page';
import { Skeleton } from '../../kit/skeleton';
import { useOverlay } from '../shell/overlay-store';
import { LabelRow } from './label-row';
import { useLabels } from './labels-store';
import './labels-page.css';

export function LabelsPage() {
  const { labels } = useLabels();

  return (
    <Page
      title="Labels"
      count={labels?.length}
      description="Labels gather related tasks, and the whole team shares them."
      action={<CreateLabelButton />}
    >
      <LabelList />
    </Page>
  );
}

function LabelList() {
  const { labels, problem, reload } = useLabels();

  if (problem)
    return <ErrorState title="Couldn’t load the labels" problem={problem} onRetry={reload} />;

  if (!labels) return <Skeleton label="Loading labels" count={6} />;

  if (labels.length === 0) {
    return (
      <EmptyState
        icon="label"
        title="No labels yet"
        description="Start with a theme that keeps coming up, such as bugs or design."
        action={<CreateLabelButton />}
      />
    );
  }

  return (
    <ul className="label-list">
      {labels.map((label) => (
        <LabelRow key={label.id} label={label} />
      ))}
    </ul>
  );
}

function CreateLabelButton() {
  const { open } = useOverlay();
  return (
    <Button variant="primary" icon="plus" onClick={() => open({ kind: 'label-editor' })}>
      Create label
    </Button>
  );
}
