import { Count } from '../../kit/count';
import type { TaskGroup } from '../toolbar/arrange';
import './group-heading.css';

export function GroupHeading({ group }: { group: TaskGroup }) {
  return (
    <h2 className="group-heading">
      {group.icon}
      <span className="truncate">{group.name}</span>
      <Count value={group.tasks.length} />
    </h2>
  );
}
