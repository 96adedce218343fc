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
import './task-row.css';

export function TaskRow({ task }: { task: Task }) {
  return (
    <li className="task-row">
      <TaskStatus task={task} />
      <TaskTitle task={task} />
      <div className="task-row__facts">
        <TaskKey task={task} />
        <TaskLabels task={task} />
        <TaskPriority task={task} />
        <TaskDue task={task} />
      </div>
      <TaskOwner task={task} />
      <TaskMenu task={task} />
    </li>
  );
}
