import { useState } from 'react';
import { Drawer } from '../../kit/drawer';
import { Select } from '../../kit/select';
import { useSubmit } from '../../lib/use-submit';
import { useSession } from './session-store';

const DENSITIES = [
  { value: 'comfortable', name: 'Comfortable' },
  { value: 'compact', name: 'Compact' },
] as const;

const ON_OFF = [
  { value: 'on', name: 'On' },
  { value: 'off', name: 'Off' },
] as const;

export function PreferencesEditor({ onClose }: { onClose: () => void }) {
  const { account, savePreferences } = useSession();
  const [draft, setDraft] = useState(account.preferences);
  const submission = useSubmit('save your preferences', async () => {
    await savePreferences(draft);
    onClose();
  });

  return (
    <Drawer
      title="Edit preferences"
      submitLabel="Save changes"
      submission={submission}
      onClose={onClose}
    >
      <Select
        label="Density"
        hint="Compact fits more tasks on the screen."
        options={DENSITIES}
        value={draft.density}
        error={submission.errorFor('density')}
        onChange={(density) => setDraft({ ...draft, density })}
      />
      <Select
        label="Single-key shortcuts"
        hint="Turn these off if they clash with speech input or a screen reader."
        options={ON_OFF}
        value={draft.singleKeyShortcuts ? 'on' : 'off'}
        error={submission.errorFor('singleKeyShortcuts')}
        onChange={(value) => setDraft({ ...draft, singleKeyShortcuts: value === 'on' })}
      />
    </Drawer>
  );
}
