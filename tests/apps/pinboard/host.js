const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

async function api(method, path, body) {
  const response = await fetch(`/api/${path}`, { method, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

function toast(text) {
  const line = document.querySelector('#toast');
  line.textContent = text;
  setTimeout(() => (line.textContent = ''), 2000);
}

function edit(title, value, save) {
  const input = make('input', { value });
  const problem = make('p', { role: 'alert' });
  const submit = make('button', {}, 'Save changes');
  const cancel = make('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel');
  const hint = make('p', { className: 'faint' }, `${title} takes a moment.`);
  const form = make('form', {}, make('h2', {}, title), make('label', {}, 'Name ', input), hint, problem, submit, cancel);
  const dialog = make('dialog', { ariaLabel: title, onclose: () => dialog.remove() }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      await save(input.value);
      dialog.close();
    } catch {
      problem.textContent = 'That could not be saved.';
      submit.disabled = false;
    }
  };
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, form, input, submit, cancel, problem };
}

const showNotes = (notes) =>
  document.querySelector('#notes').replaceChildren(...notes.map(({ name }) => make('li', {}, make('span', {}, name))));
api('GET', 'notes').then(showNotes);
document.querySelector('#add').onclick = () =>
  edit('New note', '', async (name) => showNotes(await api('POST', 'notes', { name })));
