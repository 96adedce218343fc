import { Avatar } from '../../kit/avatar';
import { Chip } from '../../kit/chip';
import { Icon } from '../../kit/icon';
import { formatDate } from '../../lib/format';
import type { Task } from '../../lib/types';
import { useSession } from '../account/session-store';
import { useLabels } from '../labels/labels-store';
import { NO_OWNER, PRIORITIES, STATUSES } from './task-options';
import './task-facts.css';

// The small read-only pieces that rows, cards and the palette share.

interface FactProps {
  task: Task;
}

export function TaskKey({ task }: FactProps) {
  return <span className="task-key">{task.key}</span>;
}

export function TaskStatus({ task }: FactProps) {
  const { name, tint } = STATUSES[task.status];
  return (
    <span className="task-fact task-status" role="img" aria-label={`Status: ${name}`} title={name}>
      <Icon name={task.status} tint={tint} />
    </span>
  );
}

export function TaskPriority({ task }: FactProps) {
  const { name, tint } = PRIORITIES[task.priority];
  return (
    <span className="task-fact task-priority">
      <Icon name={task.priority} tint={tint} />
      {name}
      <span className="visually-hidden"> priority</span>
    </span>
  );
}

export function TaskOwner({ task }: FactProps) {
  const owner = useSession().workspace.members.find(({ id }) => id === task.ownerId);
  const name = owner ? `Owner: ${owner.name}` : NO_OWNER.name;
  return (
    <span className="task-fact task-owner" role="img" aria-label={name} title={name}>
      <Avatar member={owner} />
    </span>
  );
}

export function TaskDue({ task }: FactProps) {
  const { today } = useSession().workspace;
  if (!task.due) return null;

  const isOverdue = task.due < today && task.status !== 'shipped';
  return (
    <span
      className="task-fact task-due"
      data-overdue={isOverdue}
      title={isOverdue ? 'Overdue' : undefined}
    >
      <Icon name={isOverdue ? 'alert' : 'calendar'} />
      <span className="visually-hidden">{isOverdue ? 'Overdue since' : 'Due'}</span>
      <time dateTime={task.due}>{formatDate(task.due, today)}</time>
    </span>
  );
}

export function TaskLabels({ task }: FactProps) {
  const { labels = [] } = useLabels();
  const applied = labels.filter(({ id }) => task.labelIds.includes(id));
  if (applied.length === 0) return null;

  return (
    <span className="task-labels">
      {applied.map(({ id, name, colour }) => (
        <Chip key={id} label={name} tint={colour} />
      ))}
    </span>
  );
}
