// Roles and names as a screen reader gives them. Chromium's own would keep an accessibility tree of the whole page
// up to date, which costs a third of the time on a long one.

const INPUT_ROLES = {
  checkbox: 'checkbox', radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox',
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button',
};

function declaredRole(element) {
  const [written] = (element.getAttribute('role') ?? '').trim().split(/\s+/);
  if (written && !/^(none|presentation|generic)$/.test(written)) return written;
  if (element.matches('select')) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  if (element.matches('input')) return element.list ? 'combobox' : INPUT_ROLES[element.type] ?? 'textbox';
  return element.matches('button, summary') ? 'button' : element.matches('a') ? 'link' : 'textbox';
}

// `named` is left out, since a label may hold its own field.
function spokenText(node, named) {
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? node.data : '';
  const { display, visibility } = styleOf(node);
  if (node === named || node.ariaHidden === 'true' || display === 'none' || visibility === 'hidden') return '';
  const given = node.ariaLabel || node.getAttribute('alt') || (node.localName === 'svg' && node.querySelector('title')?.textContent);
  if (given || node.matches('svg, br, select, textarea')) return ` ${given || ''} `;
  const text = spokenContent(node, named) || node.title;
  return display === 'inline' ? text : ` ${text} `;
}
const spokenContent = (element, named) => nodesIn(element).map((node) => spokenText(node, named)).join('');

function accessibleName(element) {
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const sources = ids.map((id) => element.getRootNode().getElementById?.(id)).filter(Boolean);
  const drawn = (pseudo) => styleOf(element, pseudo).content.match(/^"([^"]*)"$/)?.[1] ?? '';
  const isField = element.matches('input, select, textarea') || element.isContentEditable;
  const ways = [
    () => sources.map((source) => source.ariaLabel || spokenContent(source)).join(' '),
    () => element.ariaLabel,
    () => [...(element.labels ?? [])].map((label) => spokenContent(label, element)).join(' '),
    () => (element.matches('input') && /^(button|submit|reset|image)$/.test(element.type) ? element.alt || element.value || element.type : ''),
    () => (isField ? '' : spokenContent(element)),
    () => element.title,
    () => element.placeholder ?? element.ariaPlaceholder,
    () => (isField ? '' : drawn('::before') + drawn('::after')),
  ];
  for (const way of ways) {
    const name = tidy(way());
    if (name) return name;
  }
  return '';
}
