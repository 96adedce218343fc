import { useEffect, useEffectEvent, useRef } from 'react';
import { useSession } from '../account/session-store';
import { useCommandContext } from '../palette/use-command-context';
import { useOverlay } from '../shell/overlay-store';
import { PALETTE_KEYS, SHORTCUTS } from './shortcuts';

const SEQUENCE_WINDOW_MS = 1500;

export function useShortcuts() {
  const context = useCommandContext();
  const { account } = useSession();
  const { overlay, close } = useOverlay();
  const previous = useRef({ key: '', time: 0 });

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    // Autofill sends keydown events that have no key.
    if (!event.key || event.repeat || event.altKey || event.isComposing) return;

    const isChord = event.ctrlKey || event.metaKey;
    const key = (isChord ? 'mod+' : '') + event.key.toLowerCase();

    // Shortcuts rest while an overlay is open, so that none can discard a half-written edit.
    if (overlay) {
      if (key === PALETTE_KEYS) event.preventDefault();
      if (key === PALETTE_KEYS && overlay.kind === 'palette') close();
      return;
    }
    if (!isChord && (!account.preferences.singleKeyShortcuts || ownsKeys(event.target))) return;

    const isRecent = event.timeStamp - previous.current.time < SEQUENCE_WINDOW_MS;
    const shortcut = (isRecent && find(`${previous.current.key} ${key}`)) || find(key);
    previous.current = { key, time: event.timeStamp };
    if (!shortcut) return;

    event.preventDefault();
    shortcut.run(context);
  });

  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}

function find(keys: string) {
  return SHORTCUTS.find((shortcut) => shortcut.keys === keys);
}

function ownsKeys(target: EventTarget | null) {
  return target instanceof Element && target.closest('input, textarea, select, [role="menu"]');
}
