import { GroupHeading } from '../tasks/group-heading';
import type { TaskGroup } from '../toolbar/arrange';
import { TaskRow } from './task-row';
import './task-list.css';

export function TaskList({ groups }: { groups: TaskGroup[] }) {
  const filled = groups.filter(({ tasks }) => tasks.length > 0);

  return (
    <div className="task-list">
      {filled.map((group) => (
        <section key={group.value} aria-label={group.name}>
          <GroupHeading group={group} />
          <ul>
            {group.tasks.map((task) => (
              <TaskRow key={task.id} task={task} />
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}
