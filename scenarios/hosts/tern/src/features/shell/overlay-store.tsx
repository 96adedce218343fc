import { createContext, useState, type ReactNode } from 'react';
import type { Label, Task } from '../../lib/types';
import { useRequiredContext } from '../../lib/use-required-context';

export type Overlay =
  | { kind: 'task-editor'; task?: Task }
  | { kind: 'remove-task'; task: Task }
  | { kind: 'label-editor'; label?: Label }
  | { kind: 'remove-label'; label: Label }
  | { kind: 'preferences' | 'palette' | 'shortcuts' | 'navigation' };

interface OverlayStore {
  overlay: Overlay | null;
  open: (overlay: Overlay) => void;
  close: () => void;
}

const OverlayContext = createContext<OverlayStore | null>(null);

export const useOverlay = () => useRequiredContext(OverlayContext);

/** Holds one overlay at a time, so that Escape and focus always have a single owner. */
export function OverlayProvider({ children }: { children: ReactNode }) {
  const [overlay, setOverlay] = useState<Overlay | null>(null);

  return (
    <OverlayContext value={{ overlay, open: setOverlay, close: () => setOverlay(null) }}>
      {children}
    </OverlayContext>
  );
}
