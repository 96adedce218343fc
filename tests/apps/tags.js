const list = make('ul');
const add = make('button', { onclick: () => edit('New tag', '', create) }, 'Create label');
const section = make('section', { className: 'tags' }, make('h2', {}, 'Team tags'), list, add);
const styled = (css) => document.head.append(make('style', {}, css));
document.querySelector('main').append(section);

async function create(name) {
  show(await api('POST', 'tags', { name }));
  toast('The tag was added.');
}

function row(tag) {
  const save = async (name) => show(await api('PATCH', `tags/${tag.id}`, { name }));
  const remove = async () => confirm('Delete this tag?') && show(await api('DELETE', `tags/${tag.id}`));
  const name = make('span', { textContent: tag.name });
  const rename = make('button', { onclick: () => edit('Edit tag', tag.name, save) }, 'Rename');
  return make('li', {}, name, rename, make('button', { onclick: remove }, 'Delete'));
}

function show(tags) {
  list.replaceChildren(...(tags.length ? tags.map(row) : [make('li', {}, 'No tags yet')]));
}

addEventListener('unhandledrejection', (event) => {
  if (!event.reason.message.startsWith('HTTP')) return;
  event.preventDefault();
  toast('That did not work.');
});
api('GET', 'tags').then(show, () => list.replaceWith(make('p', {}, 'Tags could not load.')));
