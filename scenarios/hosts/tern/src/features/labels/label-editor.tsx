import { useState } from 'react';
import { Choice, Choices } from '../../kit/choice';
import { Drawer } from '../../kit/drawer';
import { Field, FieldGroup } from '../../kit/field';
import type { Colour, Label, LabelDraft } from '../../lib/types';
import { useSubmit } from '../../lib/use-submit';
import { useLabels } from './labels-store';

const COLOURS: { value: Colour; name: string }[] = [
  { value: 'teal', name: 'Teal' },
  { value: 'blue', name: 'Blue' },
  { value: 'plum', name: 'Plum' },
  { value: 'rose', name: 'Rose' },
  { value: 'rust', name: 'Rust' },
  { value: 'amber', name: 'Amber' },
  { value: 'moss', name: 'Moss' },
  { value: 'slate', name: 'Slate' },
];

export function LabelEditor({ label, onClose }: { label?: Label; onClose: () => void }) {
  const { createLabel, saveLabel } = useLabels();
  const [draft, setDraft] = useState<LabelDraft>(label ?? { name: '', colour: 'teal' });

  const submission = useSubmit('save the label', async () => {
    await (label ? saveLabel(label, draft) : createLabel(draft));
    onClose();
  });

  return (
    <Drawer
      title={label ? 'Edit label' : 'New label'}
      submitLabel={label ? 'Save changes' : 'Create label'}
      submission={submission}
      onClose={onClose}
    >
      <Field label="Name" error={submission.errorFor('name')}>
        {(control) => (
          <input
            {...control}
            autoComplete="off"
            value={draft.name}
            onChange={(event) => setDraft({ ...draft, name: event.target.value })}
          />
        )}
      </Field>
      <FieldGroup label="Colour" error={submission.errorFor('colour')}>
        <Choices>
          {COLOURS.map(({ value, name }) => (
            <Choice
              key={value}
              type="radio"
              name="colour"
              label={name}
              tint={value}
              checked={draft.colour === value}
              onChange={() => setDraft({ ...draft, colour: value })}
            />
          ))}
        </Choices>
      </FieldGroup>
    </Drawer>
  );
}
