const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const button = (name, onclick, more) => make('button', { type: 'button', onclick, ...more }, name);
const labelled = (name, field) => make('label', {}, `${name} `, field);
const select = (options, properties) =>
  Object.assign(make('select', {}, ...options.map((name) => make('option', { value: name }, name || 'Any kind'))), properties);
const toast = (...parts) => document.querySelector('#toast').replaceChildren(...parts);
const KINDS = ['Herb', 'Leaf', 'Pod'];

async function api(list, rows) {
  const response = await fetch(`/api/${list}`, rows && { method: 'PUT', body: JSON.stringify(rows) });
  if (!response.ok) throw new Error('The server did not answer.');
  return response.json();
}

const main = document.querySelector('main');
const state = { kind: '', ...Object.fromEntries(new URLSearchParams(location.search)) };
const [tools, count, head, body, foot] = ['div', 'p', 'tr', 'tbody', 'div'].map((tag) => make(tag));
const box = make('div', {}, make('table', {}, make('thead', {}, head), body));
let packets = [];

// What a feature may replace.
const app = {
  columns: [
    ['Name', (packet) => make('a', { href: `/packets/${packet.id}` }, packet.name)],
    ['Kind', (packet) => packet.kind],
    ['Seeds', (packet) => `${packet.seeds}`],
    ['Packed', (packet) => packet.packed],
  ],
  heading: (name) => make('th', {}, name),
  matching: () => packets.filter((packet) => !state.kind || packet.kind === state.kind),
  onPage: (rows) => rows,
  address: () => state,
  onPacket: () => [],
  pages: {},
};

function draw() {
  const rows = app.matching();
  count.textContent = `${rows.length} packets`;
  head.replaceChildren(...app.columns.map(([name]) => app.heading(name)));
  body.replaceChildren(...app.onPage(rows).map((row, place) => make('tr', {}, ...app.columns.map(([, cell]) => make('td', {}, cell(row, place))))));
  history.replaceState(null, '', `/?${new URLSearchParams(Object.entries(app.address()).filter(([, value]) => value))}`);
}

function change(values) {
  Object.assign(state, { page: '' }, values);
  draw();
}

async function start() {
  const [, page, id] = location.pathname.split('/');
  if (app.pages[page]) return app.pages[page]();
  if (page === 'about') return main.append(make('h1', {}, 'About us'), button('Show hours', () => toast('Open on Sundays.')));
  packets = await api('packets').catch((error) => (toast(error.message), []));
  const packet = packets.find((each) => `${each.id}` === id);
  if (packet) return main.append(make('h1', {}, packet.name), make('p', {}, packet.note), ...app.onPacket(packet));
  tools.prepend(labelled('Kind', select(['', ...KINDS], { value: state.kind, onchange: (event) => change({ kind: event.target.value }) })));
  main.append(make('h1', {}, 'Seed packets'), tools, count, box, foot);
  return draw();
}
