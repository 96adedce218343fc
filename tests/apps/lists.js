// A feature for Shelf, with one defect each of contrast, scale, focus, width, silence and double saving.
import data from './data.js';
import { added, dialog, editor, make, part } from './parts.js';
import words from './words.js';

added.replaceSync(`.lists { width: 600px } .lists > h2 { font-size: 19px } .lists > button { outline: none }
  .lists .note { color: #f2f2f2 }`);

export default (main) => {
  const list = make('ul', {}, make('li', {}, words.loading));
  const change = (action, thing) => data('lists', action, thing).then(show);
  const row = (thing) =>
    part(
      make('div', { role: 'listitem', className: 'row' },
        make('span', { style: 'overflow-wrap: anywhere' }, thing.name),
        make('button', { onclick: () => editor(words.rename, thing.name, (name) => change('put', { ...thing, name })) }, words.rename),
        make('button', { onclick: () => dialog(words.remove, words.sure, words.remove, () => change('remove', thing)) }, words.remove)),
    );
  const rows = make('div');
  function show(things) {
    list.remove();
    rows.role = things.length ? 'list' : null;
    rows.replaceChildren(...(things.length ? things.map(row) : [make('p', {}, words.none)]));
  }
  const add = make('button', { onclick: () => editor(words.addList, '', (name) => change('add', { name })) }, words.addList);
  const note = make('p', { className: 'note' }, words.shared);
  main.append(part(make('section', { className: 'lists' }, make('h2', {}, words.lists), note, list, rows, add)));
  data('lists', 'list').then(show, () => {});
};
