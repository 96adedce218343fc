import type { Task } from '../../lib/types';
import { useOverlay } from '../shell/overlay-store';
import './task-title.css';

/** Opens the editor. The id lets focus find the task again after it moves to another group. */
export function TaskTitle({ task }: { task: Task }) {
  const { open } = useOverlay();

  return (
    <button
      id={`${task.id}-title`}
      type="button"
      className="task-title"
      onClick={() => open({ kind: 'task-editor', task })}
    >
      {task.title}
    </button>
  );
}
