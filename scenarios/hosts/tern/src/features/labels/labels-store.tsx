import { createContext, type ReactNode } from 'react';
import { useToast } from '../../kit/toast';
import { api } from '../../lib/api';
import { quote } from '../../lib/format';
import type { Label, LabelDraft } from '../../lib/types';
import { useRequiredContext } from '../../lib/use-required-context';
import { useResource } from '../../lib/use-resource';
import { useTasks } from '../tasks/tasks-store';

function useLabelsStore() {
  const { data, problem, reload, update } = useResource(api.listLabels);
  const { detachLabel } = useTasks();
  const toast = useToast();
  const labels = data?.toSorted((a, b) => a.name.localeCompare(b.name));

  async function createLabel(draft: LabelDraft) {
    const created = await api.createLabel(draft);
    update((all) => [...all, created]);
    toast(`Created ${quote(created.name)}`);
  }

  async function saveLabel(label: Label, draft: LabelDraft) {
    const saved = await api.updateLabel(label.id, draft);
    update((all) => all.map((other) => (other.id === saved.id ? saved : other)));
    toast(`Saved ${quote(saved.name)}`);
  }

  async function removeLabel(label: Label) {
    await api.removeLabel(label.id);
    update((all) => all.filter(({ id }) => id !== label.id));
    detachLabel(label.id);
    toast(`Removed ${quote(label.name)}`);
  }

  return { labels, problem, reload, createLabel, saveLabel, removeLabel };
}

const LabelsContext = createContext<ReturnType<typeof useLabelsStore> | null>(null);

export const useLabels = () => useRequiredContext(LabelsContext);

export function LabelsProvider({ children }: { children: ReactNode }) {
  const store = useLabelsStore();
  return <LabelsContext value={store}>{children}</LabelsContext>;
}
