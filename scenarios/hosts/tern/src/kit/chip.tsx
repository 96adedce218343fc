import type { Colour } from '../lib/types';
import { Icon } from './icon';
import './chip.css';

interface ChipProps {
  label: string;
  tint?: Colour;
  removeLabel?: string;
  onRemove?: () => void;
}

export function Chip({ label, tint = 'teal', removeLabel, onRemove }: ChipProps) {
  return (
    <span className="chip" data-tint={tint}>
      <span className="truncate" title={label}>
        {label}
      </span>
      {onRemove && (
        <button
          type="button"
          className="chip__remove"
          aria-label={removeLabel ?? `Remove ${label}`}
          onClick={onRemove}
        >
          <Icon name="close" />
        </button>
      )}
    </span>
  );
}
