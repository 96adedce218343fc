import { useCallback, useEffect, useState } from 'react';
import { toProblem } from './api';
import type { Problem } from './types';

type State<T> =
  | { status: 'loading'; data?: undefined; problem?: undefined }
  | { status: 'failed'; data?: undefined; problem: Problem }
  | { status: 'ready'; data: T; problem?: undefined };

/** Loads on mount and on `reload`. `load` must be a stable function. */
export function useResource<T>(load: () => Promise<T>) {
  const [state, setState] = useState<State<T>>({ status: 'loading' });

  useEffect(() => {
    if (state.status !== 'loading') return;

    let current = true;
    load().then(
      (data) => current && setState({ status: 'ready', data }),
      (error) => current && setState({ status: 'failed', problem: toProblem(error) }),
    );
    return () => {
      current = false;
    };
  }, [load, state]);

  const reload = useCallback(() => setState({ status: 'loading' }), []);

  /** Mirrors a saved change. With nothing loaded to change, it loads afresh instead. */
  const update = useCallback((change: (data: T) => T) => {
    setState((previous) =>
      previous.status === 'ready'
        ? { status: 'ready', data: change(previous.data) }
        : { status: 'loading' },
    );
  }, []);

  return { ...state, reload, update };
}
