import { createContext, type ReactNode } from 'react';
import { useToast } from '../../kit/toast';
import { api } from '../../lib/api';
import { quote } from '../../lib/format';
import type { Status, Task, TaskDraft } from '../../lib/types';
import { useRequiredContext } from '../../lib/use-required-context';
import { useResource } from '../../lib/use-resource';
import { STATUSES } from './task-options';

function useTasksStore() {
  const { data: tasks, problem, reload, update } = useResource(api.listTasks);
  const toast = useToast();

  function replace(saved: Task) {
    update((all) => all.map((task) => (task.id === saved.id ? saved : task)));
  }

  async function createTask(draft: TaskDraft) {
    const created = await api.createTask(draft);
    update((all) => [...all, created]);
    toast(`Created ${quote(created.title)}`);
  }

  async function saveTask(task: Task, draft: TaskDraft) {
    const saved = await api.updateTask(task.id, draft);
    replace(saved);
    toast(`Saved ${quote(saved.title)}`);
  }

  async function moveTask(task: Task, status: Status) {
    replace(await api.updateTask(task.id, { status }));
    toast(`Moved ${quote(task.title)} to ${STATUSES[status].name}`);
  }

  async function removeTask(task: Task) {
    await api.removeTask(task.id);
    update((all) => all.filter(({ id }) => id !== task.id));
    toast(`Removed ${quote(task.title)}`);
  }

  /** Mirrors what the server does to tasks when a label is removed. */
  function detachLabel(labelId: string) {
    update((all) =>
      all.map((task) => ({ ...task, labelIds: task.labelIds.filter((id) => id !== labelId) })),
    );
  }

  return { tasks, problem, reload, createTask, saveTask, moveTask, removeTask, detachLabel };
}

const TasksContext = createContext<ReturnType<typeof useTasksStore> | null>(null);

export const useTasks = () => useRequiredContext(TasksContext);

export function TasksProvider({ children }: { children: ReactNode }) {
  const store = useTasksStore();
  return <TasksContext value={store}>{children}</TasksContext>;
}
