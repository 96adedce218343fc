import { useSession } from '../account/session-store';
import { useOverlay } from '../shell/overlay-store';
import type { CommandContext } from './commands';

export function useCommandContext(): CommandContext {
  const { open } = useOverlay();
  const { signOut } = useSession();
  return { open, signOut };
}
