import { useEffect, useRef, type ReactNode } from 'react';
import { ErrorState } from '../../kit/error-state';
import { Skeleton } from '../../kit/skeleton';
import { useToast } from '../../kit/toast';
import { api, toProblem } from '../../lib/api';
import { formatFailure, quote } from '../../lib/format';
import { navigate, useLocation } from '../../lib/router';
import type { Preferences } from '../../lib/types';
import { useResource } from '../../lib/use-resource';
import { SessionContext } from './session-store';
import { SignInPage } from './sign-in-page';
import './session-gate.css';

const SIGN_IN_PATH = '/sign-in';

/** Shows its children to a signed-in account, and the sign-in page to everyone else. */
export function SessionGate({ children }: { children: ReactNode }) {
  const { status, data: session, problem, reload, update } = useResource(api.getSession);
  const { path, search } = useLocation();
  const toast = useToast();
  const destination = useRef('/');

  useEffect(() => {
    if (session === null && path !== SIGN_IN_PATH) {
      // Remember the link that was followed, to finish the journey after signing in.
      destination.current = path + search;
      navigate(SIGN_IN_PATH, { replace: true });
    } else if (session && path === SIGN_IN_PATH) {
      navigate(destination.current, { replace: true });
      destination.current = '/';
    }
  }, [session, path, search]);

  async function savePreferences(changes: Preferences) {
    const preferences = await api.updatePreferences(changes);
    update((current) => current && { ...current, account: { ...current.account, preferences } });
    toast(`Saved ${quote('Preferences')}`);
  }

  async function signOut() {
    try {
      await api.signOut();
      // A full load leaves nothing of this account in memory.
      location.assign(SIGN_IN_PATH);
    } catch (error) {
      toast(formatFailure('sign out', toProblem(error).message), 'failed');
    }
  }

  if (status !== 'ready') {
    return (
      <main className="session-gate">
        <h1 className="visually-hidden">Tern</h1>
        {problem ? (
          <ErrorState title="Couldn’t load Tern" problem={problem} onRetry={reload} />
        ) : (
          <Skeleton label="Loading Tern" count={4} />
        )}
      </main>
    );
  }
  if (!session) return <SignInPage onSignedIn={(started) => update(() => started)} />;
  if (path === SIGN_IN_PATH) return null;

  return (
    <SessionContext value={{ ...session, savePreferences, signOut }}>{children}</SessionContext>
  );
}
