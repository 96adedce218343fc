import { useState } from 'react';
import { toProblem } from './api';
import { formatFailure } from './format';

/** Tracks one save. `action` completes the sentence “Couldn’t …”. */
export function useSubmit(action: string, work: () => Promise<void>) {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ field: string | null; message: string }>();

  function refuse(field: string | null, advice: string) {
    setFailure({ field, message: formatFailure(action, advice) });
  }

  async function submit() {
    if (busy) return;
    setBusy(true);
    setFailure(undefined);
    try {
      await work();
    } catch (error) {
      const { field, message } = toProblem(error);
      refuse(field, message);
    } finally {
      setBusy(false);
    }
  }

  return {
    submit,
    refuse,
    busy,
    /** A failure that belongs to no single field. */
    error: failure?.field ? undefined : failure?.message,
    errorFor: (field: string) => (failure?.field === field ? failure.message : undefined),
  };
}

export type Submission = ReturnType<typeof useSubmit>;
