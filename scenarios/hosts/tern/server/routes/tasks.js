import { change, db } from '../db.js';
import { existing, oneOf, optionalDate, someOf, text } from '../validate.js';

const STATUSES = ['backlog', 'up-next', 'underway', 'shipped'];
const PRIORITIES = ['urgent', 'high', 'medium', 'low'];
const DEFAULTS = { status: 'backlog', priority: 'medium', ownerId: null, labelIds: [], due: null };

export const taskRoutes = [
  { method: 'GET', path: '/api/tasks', handle: () => db.tasks },
  { method: 'POST', path: '/api/tasks', status: 201, handle: createTask },
  { method: 'PATCH', path: '/api/tasks/:id', handle: updateTask },
  { method: 'DELETE', path: '/api/tasks/:id', handle: removeTask },
];

function createTask({ body }) {
  const fields = validate({ ...DEFAULTS, ...body });
  return change((draft) => {
    const number = ++draft.counters.task;
    const task = { id: `task-${number}`, key: `TRN-${number}`, ...fields };
    draft.tasks.push(task);
    return task;
  });
}

function updateTask({ id, body }) {
  return change((draft) => {
    const task = existing(draft.tasks, id, 'task');
    return Object.assign(task, validate({ ...task, ...body }));
  });
}

function removeTask({ id }) {
  const task = existing(db.tasks, id, 'task');
  change((draft) => {
    draft.tasks = draft.tasks.filter((other) => other.id !== id);
  });
  return task;
}

function validate(body) {
  const ownerIds = [null, ...db.accounts.map(({ id }) => id)];
  const labelIds = db.labels.map(({ id }) => id);

  return {
    title: text(body, 'title', { max: 200 }),
    notes: text(body, 'notes', { max: 5000, optional: true }),
    status: oneOf(body, 'status', STATUSES, 'Choose a status from the list.'),
    priority: oneOf(body, 'priority', PRIORITIES, 'Choose a priority from the list.'),
    ownerId: oneOf(body, 'ownerId', ownerIds, 'Choose an owner from the team.'),
    labelIds: someOf(body, 'labelIds', labelIds, 'Choose only labels that still exist.'),
    due: optionalDate(body, 'due'),
  };
}
