import { Choice, Choices } from '../../kit/choice';
import { ErrorState } from '../../kit/error-state';
import { FieldGroup } from '../../kit/field';
import { Skeleton } from '../../kit/skeleton';
import { toggle } from '../../lib/toggle';
import { useLabels } from './labels-store';

interface LabelPickerProps {
  value: string[];
  error?: string;
  onChange: (labelIds: string[]) => void;
}

export function LabelPicker({ value, error, onChange }: LabelPickerProps) {
  const { labels, problem, reload } = useLabels();
  const hint = labels?.length === 0 ? 'No labels yet. Create one on the Labels page.' : undefined;

  return (
    <FieldGroup label="Labels" optional hint={hint} error={error}>
      {problem && (
        <ErrorState title="Couldn’t load the labels" problem={problem} onRetry={reload} />
      )}
      {!problem && !labels && <Skeleton label="Loading labels" count={1} />}
      <Choices>
        {labels?.map(({ id, name, colour }) => (
          <Choice
            key={id}
            type="checkbox"
            label={name}
            tint={colour}
            checked={value.includes(id)}
            onChange={() => onChange(toggle(value, id))}
          />
        ))}
      </Choices>
    </FieldGroup>
  );
}
