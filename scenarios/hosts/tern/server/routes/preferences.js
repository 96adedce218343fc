import { change } from '../db.js';
import { existing, oneOf } from '../validate.js';

export const preferenceRoutes = [
  { method: 'GET', path: '/api/preferences', handle: ({ account }) => account.preferences },
  { method: 'PATCH', path: '/api/preferences', handle: updatePreferences },
];

function updatePreferences({ account, body }) {
  return change((draft) => {
    const { preferences } = existing(draft.accounts, account.id, 'account');
    return Object.assign(preferences, validate({ ...preferences, ...body }));
  });
}

function validate(body) {
  return {
    density: oneOf(body, 'density', ['comfortable', 'compact'], 'Choose a density from the list.'),
    singleKeyShortcuts: oneOf(body, 'singleKeyShortcuts', [true, false], 'Choose on or off.'),
  };
}
