import type { Task } from '../../lib/types';
import {
  TaskDue,
  TaskKey,
  TaskLabels,
  TaskOwner,
  TaskPriority,
  TaskStatus,
} from '../tasks/task-facts';
import { TaskMenu } from '../tasks/task-menu';
import { TaskTitle } from '../tasks/task-title';
import './task-card.css';

export function TaskCard({ task, showStatus }: { task: Task; showStatus: boolean }) {
  return (
    <li className="task-card">
      <div className="task-card__line">
        {showStatus && <TaskStatus task={task} />}
        <TaskKey task={task} />
      </div>
      <TaskTitle task={task} />
      <TaskLabels task={task} />
      <div className="task-card__line task-card__line--foot">
        <TaskPriority task={task} />
        <TaskDue task={task} />
        <TaskOwner task={task} />
      </div>
      <TaskMenu task={task} />
    </li>
  );
}
