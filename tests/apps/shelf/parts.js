import design from './design.js';
import words from './words.js';

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(await (await fetch('/shelf.css')).text());
export const added = new CSSStyleSheet();
document.adoptedStyleSheets = [added];

// In a design with shadow roots, each part of the page has a root of its own.
export function part(...children) {
  const holder = make('div');
  const root = design.shadow ? holder.attachShadow({ mode: design.shadow }) : holder;
  root.adoptedStyleSheets = [sheet, added];
  root.append(...children);
  return holder;
}

// No button submits a form, and the way out comes first, so that only their effects tell them apart.
export function dialog(title, content, label, act) {
  const problem = make('p', { role: 'alert' });
  const box = make('dialog', { ariaLabel: title, onclose: () => holder.remove() }, make('h2', {}, title), content, problem);
  const go = make('button', {}, label);
  go.onclick = async () => {
    problem.textContent = words.saving;
    await act().then(() => box.close(), () => (problem.textContent = words.notSaved));
  };
  box.append(make('button', { onclick: () => box.close() }, words.cancel), go);
  const holder = part(box);
  document.body.append(holder);
  box.showModal();
}

export function editor(title, value, save) {
  const input = make('input', { value });
  dialog(title, make('label', {}, `${words.name} `, input), words.save, () => save(input.value));
}
