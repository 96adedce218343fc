import { GroupHeading } from '../tasks/group-heading';
import type { TaskGroup } from '../toolbar/arrange';
import { TaskCard } from './task-card';
import './board.css';

interface BoardProps {
  groups: TaskGroup[];
  /** Cards show their status only when the columns do not. */
  showStatus: boolean;
}

export function Board({ groups, showStatus }: BoardProps) {
  return (
    <div className="board">
      {groups.map((group) => (
        <section key={group.value} className="board__column" aria-label={group.name}>
          <GroupHeading group={group} />
          {group.tasks.length > 0 ? (
            <ul className="board__cards">
              {group.tasks.map((task) => (
                <TaskCard key={task.id} task={task} showStatus={showStatus} />
              ))}
            </ul>
          ) : (
            <p className="board__empty">No tasks here</p>
          )}
        </section>
      ))}
    </div>
  );
}
