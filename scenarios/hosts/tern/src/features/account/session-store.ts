import { createContext } from 'react';
import type { Preferences, Session } from '../../lib/types';
import { useRequiredContext } from '../../lib/use-required-context';

interface SessionStore extends Session {
  savePreferences: (preferences: Preferences) => Promise<void>;
  signOut: () => Promise<void>;
}

export const SessionContext = createContext<SessionStore | null>(null);

export const useSession = () => useRequiredContext(SessionContext);
