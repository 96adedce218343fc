import { ConfirmDialog } from '../../kit/confirm-dialog';
import type { Label } from '../../lib/types';
import { useLabels } from './labels-store';

export function RemoveLabelDialog({ label, onClose }: { label: Label; onClose: () => void }) {
  const { removeLabel } = useLabels();

  return (
    <ConfirmDialog
      noun="label"
      name={label.name}
      onConfirm={() => removeLabel(label)}
      onClose={onClose}
    >
      The label comes off every task that has it. The tasks themselves stay.
    </ConfirmDialog>
  );
}
