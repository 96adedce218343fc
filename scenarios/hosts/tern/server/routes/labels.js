import { change, db } from '../db.js';
import { Problem } from '../problem.js';
import { existing, oneOf, text } from '../validate.js';

const COLOURS = ['teal', 'blue', 'plum', 'rose', 'rust', 'amber', 'moss', 'slate'];

export const labelRoutes = [
  { method: 'GET', path: '/api/labels', handle: () => db.labels },
  { method: 'POST', path: '/api/labels', status: 201, handle: createLabel },
  { method: 'PATCH', path: '/api/labels/:id', handle: updateLabel },
  { method: 'DELETE', path: '/api/labels/:id', handle: removeLabel },
];

function createLabel({ body }) {
  const fields = validate(body);
  return change((draft) => {
    const label = { id: `label-${++draft.counters.label}`, ...fields };
    draft.labels.push(label);
    return label;
  });
}

function updateLabel({ id, body }) {
  return change((draft) => {
    const label = existing(draft.labels, id, 'label');
    return Object.assign(label, validate({ ...label, ...body }, id));
  });
}

function removeLabel({ id }) {
  const label = existing(db.labels, id, 'label');
  change((draft) => {
    draft.labels = draft.labels.filter((other) => other.id !== id);
    for (const task of draft.tasks) {
      task.labelIds = task.labelIds.filter((labelId) => labelId !== id);
    }
  });
  return label;
}

function validate(body, ownId) {
  const name = text(body, 'name', { max: 40 });
  const twin = db.labels.find((label) => label.name.toLowerCase() === name.toLowerCase());
  if (twin && twin.id !== ownId) {
    throw new Problem(409, 'name-taken', `“${twin.name}” is taken. Choose another name.`, 'name');
  }
  return { name, colour: oneOf(body, 'colour', COLOURS, 'Choose a colour from the list.') };
}
