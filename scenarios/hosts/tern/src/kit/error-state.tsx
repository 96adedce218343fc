import type { Problem } from '../lib/types';
import { Button } from './button';
import { EmptyState } from './empty-state';

interface ErrorStateProps {
  title: string;
  problem: Problem;
  onRetry: () => void;
}

export function ErrorState({ title, problem, onRetry }: ErrorStateProps) {
  return (
    <div role="alert">
      <EmptyState
        icon="alert"
        tint="rust"
        title={title}
        description={problem.message}
        action={<Button onClick={onRetry}>Try again</Button>}
      />
    </div>
  );
}
