import { ConfirmDialog } from '../../kit/confirm-dialog';
import type { Task } from '../../lib/types';
import { useTasks } from './tasks-store';

export function RemoveTaskDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const { removeTask } = useTasks();

  return (
    <ConfirmDialog
      noun="task"
      name={task.title}
      onConfirm={() => removeTask(task)}
      onClose={onClose}
    >
      This removes {task.key} for the whole team, and can’t be undone.
    </ConfirmDialog>
  );
}
