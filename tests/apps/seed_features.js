// Features for the seed bank. A build sets FEATURES and FAULTS before this.
const has = (fault) => FAULTS.includes(fault);
const SIZE = 6;

async function save(rows, ...message) {
  try {
    packets = await api('packets', rows);
  } catch (error) {
    if (!has('silent failure')) toast(error.message);
    return false;
  }
  const said = count.textContent;
  draw();
  if (has('stale count')) count.textContent = said;
  toast(...message);
  return true;
}

function dialog(title, parts, submit, ...more) {
  const send = make('button', {}, submit.name);
  const form = make('form', {}, make('h2', {}, title), ...parts, ...more, send, button('Cancel', () => shown.close()));
  const shown = make('dialog', { ariaLabel: title, onclose: () => shown.remove() }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    send.disabled = true;
    if (await submit.run()) shown.close();
    send.disabled = has('refusal locks the form');
  };
  document.body.append(shown);
  shown.showModal();
}

function paging() {
  app.onPage = (rows) => {
    const pages = Math.ceil(rows.length / SIZE);
    const page = has('stranded') ? Number(state.page) || 1 : Math.max(Math.min(Number(state.page) || 1, pages), 1);
    const turn = (by) => () => change({ page: page + by });
    foot.replaceChildren(button('Previous', turn(-1), { disabled: page < 2 }), button('Next', turn(1), { disabled: page >= pages }));
    return rows.slice((page - 1) * SIZE, page * SIZE + (has('repeated row') ? 1 : 0));
  };
}

function browsing() {
  const { matching } = app;
  const sought = () => (state.q ?? '').split(has('cut at ampersand') ? '&' : '\n')[0].trim();
  const finds = ({ name }) => (has('case counts') ? name.includes(sought()) : name.toLowerCase().includes(sought().toLowerCase()));
  const key = () => (state.sort || 'Name').toLowerCase();
  const compare = (a, b) => (typeof a === 'number' && !has('numbers as text') ? a - b : `${a}`.localeCompare(b));
  const isLarge = ({ seeds }) => seeds > 50;
  app.matching = () => {
    const large = has('filters widen') && state.large ? packets : matching();
    return large.filter((row) => finds(row) && (!state.large || isLarge(row))).sort((a, b) => compare(a[key()], b[key()]));
  };
  app.heading = (name) => make('th', {}, button(name, () => change({ sort: name })));
  if (has('back loses search')) app.address = () => ({ ...state, q: '' });
  const search = make('input', { type: 'search', autocomplete: 'off', value: state.q ?? '', oninput: () => change({ q: search.value }) });
  const large = make('input', { type: 'checkbox', checked: Boolean(state.large), onchange: () => change({ large: large.checked ? '1' : '' }) });
  tools.append(labelled('Search', search), labelled('Large only', large));
  paging();
}

function asking() {
  const { matching } = app;
  let asked = 0;
  app.matching = () => matching().filter(({ seeds }) => seeds >= (state.least || 0));
  const size = select(['0', '30', '60'], { value: state.least || '0' });
  size.onchange = async () => {
    const [own, least] = [++asked, size.value];
    const answer = await api(`packets?least=${least}`).catch((error) => toast(error.message));
    if (answer && (own === asked || has('late reply wins'))) change({ least });
    if (answer && has('field forgets')) size.value = '0';
  };
  tools.append(labelled('At least', size));
}

function transfer() {
  const FIELDS = ['name', 'kind', 'seeds', 'packed'];
  const cell = (value) => (/[",]/.test(value) && !has('no quoting') ? `"${value.replaceAll('"', '""')}"` : value);
  const write = () => {
    const rows = (has('export ignores filter') ? packets : app.matching()).map((row) => FIELDS.map((field) => `${row[field]}`));
    const text = [FIELDS, ...rows].map((row) => `${row.map(cell)}\n`).join('');
    make('a', { href: URL.createObjectURL(new Blob([text])), download: 'packets.csv' }).click();
  };
  const file = make('input', { type: 'file', required: true });
  const read = async () => {
    const text = new TextDecoder('utf-8', { ignoreBOM: has('refuses mark') }).decode(await file.files[0].arrayBuffer());
    const cells = (line) => [...line.matchAll(/(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(([, quoted, plain]) => quoted?.replaceAll('""', '"') ?? plain);
    const [header, ...rows] = text.split(/\r?\n/).filter(Boolean).map(cells);
    const bad = rows.findIndex((row) => !/^\d+$/.test(row[2]));
    if (header[0] !== 'name' || bad >= 0) return toast(bad < 0 ? 'The file has no column of names.' : `Row ${bad + 2} has no number of seeds.`);
    const added = rows.map(([name, kind, seeds, packed], n) => ({ id: 100 + n, name, kind, seeds: Number(seeds), packed, note: '' }));
    return save([...packets, ...added.slice(has('drops first row') ? 1 : 0)], 'The file was read.');
  };
  tools.append(button('Save a list', write), button('Read a list', () => dialog('Read a list', [labelled('File', file)], { name: 'Read', run: read })));
}

function editing() {
  const edit = (packet) => {
    const fields = {
      name: make('input', { value: packet.name, required: true }),
      seeds: make('input', { type: 'number', min: 0, value: packet.seeds, required: true }),
      packed: make('input', { type: 'date', value: packet.packed, required: true }),
    };
    const run = () => {
      if (!fields.name.value.trim()) return toast('A packet needs a name.');
      const isTaken = packets.some((each) => each.name === fields.name.value && (each !== packet || has('own name is taken')));
      const isTheSame = Object.entries(fields).every(([key, field]) => field.value === `${packet[key]}`);
      const refusal = isTaken ? 'That name is taken.' : isTheSame && has('asks for a change') && 'Change something first.';
      fields.name.ariaInvalid = Boolean(refusal);
      if (refusal) return toast(refusal);
      const name = has('escaped twice') ? fields.name.value.replaceAll('&', '&amp;') : fields.name.value;
      const seeds = has('zero is lost') ? fields.seeds.valueAsNumber || packet.seeds : fields.seeds.valueAsNumber;
      const packed = has('day slips') ? new Date(fields.packed.value).toLocaleDateString('sv') : fields.packed.value;
      const edited = { ...packet, name, seeds, packed, note: has('note is wiped') ? '' : packet.note };
      return save(packets.map((each) => (each === packet ? edited : each)), 'The packet was saved.');
    };
    dialog('Edit packet', [labelled('Name', fields.name), labelled('Seeds', fields.seeds), labelled('Packed', fields.packed)], { name: 'Save', run });
  };
  const remove = (packet, place) => {
    const doomed = has('deletes by place') ? packets[((state.page || 1) - 1) * SIZE + place] : packet;
    if (confirm('Delete this packet?')) save(packets.filter((each) => each !== doomed), 'The packet was deleted.');
  };
  app.columns.push(['Actions', (packet, place) => {
    const menu = make('div', { className: 'menu' }, button('Edit', () => (menu.remove(), edit(packet))), button('Delete', () => (menu.remove(), remove(packet, place))));
    const opener = button('More', () => (menu.isConnected ? menu.remove() : opener.after(menu)));
    return make('div', { className: 'box' }, opener);
  }]);
  if (has('menu is clipped')) box.style.overflow = 'hidden';
  paging();
}

function picking() {
  const ticked = new Set();
  const flip = (packet) => () => (ticked.has(packet.id) ? ticked.delete(packet.id) : ticked.add(packet.id));
  const star = (packet) => () => {
    const starred = has('star sticks') || !packet.starred;
    save(packets.map((each) => (each === packet ? { ...packet, starred } : each)), 'The packet was saved.');
  };
  app.columns.unshift(['Pick', (packet) => make('input', { type: 'checkbox', ariaLabel: 'Pick', checked: ticked.has(packet.id), onchange: flip(packet) })]);
  app.columns.push(['Star', (packet) => make('input', { type: 'checkbox', ariaLabel: 'Star', checked: packet.starred, onchange: star(packet) })]);
  tools.append(button('Throw out', async () => {
    const ids = app.matching().map(({ id }) => id).filter((id) => ticked.has(id)).slice(has('one is skipped') ? 1 : 0);
    const before = has('undo is partial') ? packets.filter(({ id }) => id !== ids[0]) : packets;
    const undo = button('Undo', () => save(before, 'They are back.'));
    if (ids.length) save(packets.filter(({ id }) => !ids.includes(id)), 'They were thrown out.', undo);
  }));
}

function annotating() {
  app.onPacket = (packet) => {
    const path = `remarks/${has('remarks are shared') ? 0 : packet.id}`;
    const [list, kind, text] = [make('ul'), make('p', {}, packet.kind), make('input', { required: true })];
    const complain = (error) => toast(error.message);
    let remarks = [];
    const show = (rows) => list.replaceChildren(...(remarks = rows).map((remark) => make('li', {}, remark)));
    const onsubmit = (event) => {
      event.preventDefault();
      if (text.value.trim()) api(path, [...remarks, text.value]).then((rows) => (show(rows), (text.value = '')), complain);
    };
    const rekind = async () => {
      const next = KINDS[(KINDS.indexOf(packet.kind) + 1) % KINDS.length];
      await api('packets', packets.map((each) => (each === packet ? { ...packet, kind: next } : each)));
      packet.kind = next;
      if (!has('kind is stale')) kind.textContent = next;
    };
    api(path).then(show, complain);
    const form = make('form', { onsubmit }, labelled('Remark', text), make('button', {}, 'Add'));
    const note = make('input', { value: packet.note });
    const keep = (event) => (event.preventDefault(), api('packets', packets.map((each) => (each === packet ? { ...packet, note: note.value } : each))).catch(complain));
    const editor = make('form', { onsubmit: keep }, labelled('Note', note), make('button', {}, 'Keep the note'));
    return [editor, kind, button('Next kind', () => rekind().catch(complain)), form, list];
  };
}

function moving() {
  const ticked = new Set();
  const { matching } = app;
  const day = (text) => text?.split('/').reverse().join('-');
  const isUntil = (packed) => (has('range lacks its end') ? packed < day(state.until) : packed <= day(state.until));
  app.matching = () => matching().filter(({ packed }) => (!state.from || packed >= day(state.from)) && (!state.until || isUntil(packed)));
  for (const end of ['from', 'until']) {
    const field = make('input', { placeholder: 'dd/mm/yyyy', value: state[end] ?? '', oninput: () => change({ [end]: field.value }) });
    tools.append(labelled(end, field));
  }
  paging();
  const flip = ({ id }) => () => (ticked.has(id) ? ticked.delete(id) : ticked.add(id));
  app.columns.unshift(['Pick', (packet) => make('input', { type: 'checkbox', ariaLabel: 'Pick', checked: ticked.has(packet.id), onchange: flip(packet) })]);
  const shown = () => app.onPage(app.matching());
  const all = make('input', { type: 'checkbox', onchange: () => (shown().forEach(({ id }) => ticked[all.checked ? 'add' : 'delete'](id)), draw()) });
  const move = () => {
    const kind = select(['', ...KINDS], { required: true });
    const isMeant = ({ id }) => ticked.has(id) || (has('all means every page') && shown().every((row) => ticked.has(row.id)));
    const run = () => save(packets.map((each) => (isMeant(each) ? { ...each, kind: kind.value } : each)), 'They were moved.');
    if (ticked.size) dialog('Move packets', [labelled('New kind', kind)], { name: 'Move', run });
  };
  tools.append(labelled('Whole page', all), button('Move them', move));
}

// Each packet's sales, in a dialog. A sale has no name, and the list starts empty.
function selling() {
  const open = async (packet) => {
    const [path, list, price] = [`sales/${packet.id}`, make('ul'), make('input', { type: 'number', step: 0.01, required: true })];
    const complain = (error) => toast(error.message);
    const drop = (place) => api(path, sales.toSpliced(has('drops from the end') ? -1 - place : place, 1)).then(show, complain);
    function show(rows) {
      sales = rows;
      list.replaceChildren(...rows.map((sale, place) => make('li', {}, make('b', {}, `$${sale.toFixed(2)}`), button('Drop', () => drop(place)))));
    }
    let sales = await api(path);
    const run = () => api(path, [...sales, has('cents are cut') ? parseInt(price.value) : price.valueAsNumber]).then(show, complain);
    show(sales);
    dialog(`Sales of ${packet.name}`, [labelled('Price', price)], { name: 'Add', run }, list);
  };
  app.columns.push(['Sales', (packet) => button('Sales', () => open(packet).catch((error) => toast(error.message)))]);
}

function previewing() {
  const preview = (packet, place) => {
    const { name, note } = has('opens by place') ? packets[place] : packet;
    dialog(name, [make('p', {}, note)], { name: 'Done', run: () => true });
  };
  app.columns.push(['Preview', (packet, place) => button('Preview', () => preview(packet, place))]);
}

function planning() {
  document.querySelector('nav').append(make('a', { href: '/jobs' }, 'Jobs'));
  app.pages.jobs = async () => {
    const list = make('ol');
    let jobs = await api('jobs');
    let dragged;
    const keep = (rows) => api('jobs', rows).then(show, (error) => toast(error.message));
    const move = (from, to) => (has('order is lost') ? show : keep)(jobs.toSpliced(from, 1).toSpliced(to, 0, jobs[from]));
    function show(rows) {
      jobs = rows;
      list.replaceChildren(...jobs.map((job, place) => {
        const dragging = { draggable: true, ondragstart: () => (dragged = place), ondragover: (event) => event.preventDefault(), ondrop: () => move(dragged, place) };
        const up = has('pointer only') ? '' : button('Up', () => move(place, place - 1), { disabled: !place });
        return make('li', dragging, make('span', {}, job.name), up);
      }));
      return true;
    }
    const add = () => {
      const fields = [make('input', { required: true }), make('input')];
      const [page, labels] = [make('p'), ['Name', 'Tool']];
      let step = 0;
      let summary;
      const turn = (to) => {
        step = to;
        if (to === 2 && !(summary && has('stale summary'))) summary = `${fields[0].value}, with ${fields[1].value}`;
        page.replaceChildren(to < 2 ? labelled(labels[to], fields[to]) : summary);
        back.hidden = !to;
        fields[to]?.focus();
      };
      const back = button('Back', () => (has('back forgets') && step === 1 && (fields[1].value = ''), turn(step - 1)));
      turn(0);
      dialog('New job', [page], { name: 'Go on', run: () => (step === 2 ? keep([...jobs, { id: jobs.length, name: fields[0].value }]) : turn(step + 1)) }, back);
    };
    main.append(make('h1', {}, 'Jobs in order'), button('Add a job', add), list);
    show(jobs);
  };
}

// A list of its own that comes with rows, and asks the server before each change.
function tidying() {
  document.querySelector('nav').append(make('a', { href: '/jobs' }, 'Jobs'));
  app.pages.jobs = async () => {
    const [list, total] = [make('ul'), make('p')];
    const change = async (alter) => {
      await api('packets', await api('packets'));
      show((jobs = alter(jobs)));
      return api('jobs', jobs);
    };
    const attempt = (alter) => change(alter).catch((error) => toast(error.message));
    const drop = (job, place) => attempt((rows) => rows.filter((each, n) => (has('drops twice') ? n !== place : each.id !== job.id)));
    function show(rows) {
      total.textContent = `${rows.length} ${rows.length === 1 && !has('one jobs') ? 'job' : 'jobs'}`;
      list.replaceChildren(...rows.map((job, place) => make('li', {}, make('b', {}, job.name), button('Drop', () => drop(job, place)))));
    }
    let jobs = await api('jobs');
    main.append(make('h1', {}, 'Jobs to do'), total, list);
    show(jobs);
  };
}

for (const feature of FEATURES) ({ browsing, asking, transfer, editing, picking, previewing, planning, tidying, annotating, moving, selling })[feature]();
