// What a user can operate, by its role, its click listeners or the pointer's shape.

const NATIVE = 'a[href], button, input:not([type=hidden]), select, textarea, summary, [contenteditable=true], [contenteditable=""]';
const WIDGETS = /^(button|link|menuitem.*|option|tab|switch|checkbox|radio|combobox|textbox|searchbox|slider|treeitem)$/;
const ROWS = 'li, tr, article, [role=row], [role=listitem]';
const NOT_TEXT = /^(button|submit|reset|image|checkbox|radio|file|range|color)$/;

const isDeclared = (element) => element.matches(NATIVE) || WIDGETS.test(element.getAttribute('role') ?? '');

const points = remembered((node) => styleOf(node).cursor === 'pointer');

function isClickableBox(element) {
  if (element.matches('label, dialog, form, svg, body') || closest(element, `${NATIVE}, label`)) return false;
  // A custom element that wraps a real control is not a second one.
  if (element.shadowRoot && holds(element, NATIVE)) return false;
  if (points(element)) return !points(parentOf(element));
  if (!element.onclick && !windowOf(element).__px?.listens(element)) return false;
  // Backdrops and the roots of delegated events listen too.
  const box = element.getBoundingClientRect();
  return box.height < 200 && !holds(element, NATIVE) && !closest(element, LIVE);
}

function roleOf(element) {
  return isDeclared(element) ? declaredRole(element) : isClickableBox(element) ? 'clickable' : '';
}

function nameOf(element) {
  const nearby = () => element.closest('div, p, li, td')?.querySelector('label')?.textContent;
  const fallback = () => (element.matches('input, select, textarea') ? nearby() : element.isContentEditable ? '' : element.innerText || textOf(element));
  return tidy(accessibleName(element) || fallback()).slice(0, 200).toWellFormed();
}

function fieldTypeOf(element) {
  if (element.matches('select, textarea')) return element.localName;
  if (element.isContentEditable) return 'textarea';
  return element.matches('input') && !/^(button|submit|reset|image)$/.test(element.type) ? element.type : '';
}

const leavesOf = remembered((row) => [row, ...inside(row)].map(ownText).filter(Boolean));
const childrenByTag = remembered((parent) => Map.groupBy(childrenOf(parent), (child) => child.localName));
const twinsOf = (node) => (parentOf(node) && childrenByTag(parentOf(node)).get(node.localName)) ?? [];
const isOneOfSeveral = remembered(
  (node) =>
    Boolean(node.className || node.shadowRoot) && !closest(node, 'form') &&
    twinsOf(node).filter((other) => other.className === node.className).length >= 3,
);

// A row of data: one of several like siblings, which holds more than this control.
function rowOf(element) {
  for (const node of ancestry(element).slice(1, 7)) {
    if (!node.matches(ROWS) && !isOneOfSeveral(node)) continue;
    const others = inside(node).filter((other) => other !== element && other.matches(NATIVE));
    const beside = leavesOf(node).length - leavesOf(element).length - others.flatMap(leavesOf).length;
    if (beside > 0 || (others.length && node.matches(ROWS))) return node;
  }
  return null;
}

// The control's name with its row's own data blanked, so that all rows' controls are of one kind.
function blankedName(name, row) {
  const other = twinsOf(row).find((twin) => twin !== row && twin.childElementCount === row.childElementCount);
  if (!other) return name;
  const shared = new Set(leavesOf(other));
  const data = leavesOf(row).filter((leaf) => !shared.has(leaf) && leaf.length > 2);
  return data.sort((a, b) => b.length - a.length).reduce((text, leaf) => text.replace(leaf, '*'), name);
}

const tokensHeldBy = remembered((node) => tokensIn(textOf(node)));

// Which of our created things the control belongs to: the one that its nearest container shows.
function ownerOf(element, name) {
  if (tokensIn(name).length === 1) return tokensIn(name)[0];
  for (const node of ancestry(element)) {
    if (isBody(node) || node.matches(LANDMARKS)) break;
    const tokens = tokensHeldBy(node);
    if (tokens.length) return tokens.length === 1 ? tokens[0] : '';
    if (node.matches(`${ROWS}, ${DIALOGS}`)) break;
  }
  return '';
}

const hasFieldAndButton = remembered((node) => holds(node, 'button, [role=button]') && holds(node, 'input, textarea'));

// The fields and buttons that are filled and sent together.
function groupOf(element, overlay) {
  const form = element.form ?? closest(element, 'form');
  if (form || overlay) return form ?? overlay;
  // Each custom element on the way adds a level that its author does not think of.
  const levels = ancestry(element).slice(1).filter((node) => !node.shadowRoot || childrenOf(node).length > 1);
  return levels.slice(0, 4).find(hasFieldAndButton) ?? parentOf(element);
}

function usableElements(shown) {
  const modal = everywhere('dialog:modal').at(-1);
  const corner = elementAt(1, innerHeight - 2);
  const backdrop = !modal && corner && ancestry(corner).find(
    (node) => positionOf(node) === 'fixed' && fillsViewport(node) && !furniture.elements.has(node),
  );
  const labelled = shown.filter((element) => element.localName === 'label').map((label) => label.control);
  const styledInputs = new Set(labelled.filter((input) => input?.localName === 'input' && !isShown(input)));
  return [...shown, ...styledInputs].filter(
    (element) =>
      !closest(element, '[inert], [aria-hidden=true]') &&
      (modal ? contains(modal, element) : !backdrop || overlayOf(element)),
  );
}

// A link has no attribute for being disabled, so styles and its tabindex stand for one.
const isDeadLink = (element) => element.matches('a[tabindex="-1"]') && styleOf(element).pointerEvents === 'none';

function readControl(element, role) {
  const name = nameOf(element);
  const overlay = overlayOf(element);
  const container = containerOf(element, overlay);
  const href = element.matches('a[href]') ? URL.parse(element.href) : null;
  const field = fieldTypeOf(element);
  const leadsTo = href ? `${maskAddress(href)}?${[...new Set(href.searchParams.keys())].sort()}` : '';
  const row = field && !NOT_TEXT.test(field) ? null : rowOf(element);
  const blanked = row ? blankedName(name, row) : name;
  const literal = `${role}|${maskDigits(name)}|${leadsTo.split('?')[0]}`;
  const group = groupOf(element, overlay);
  return {
    id: idOf(element),
    role,
    name,
    literal: hash(literal),
    kind: hash(blanked === name ? literal : `${role}|${maskDigits(blanked)}|${componentOf(element)}|${leadsTo.split(/[/?]/)[1]}`),
    component: componentOf(element),
    siblings: idOf(parentOf(closest(element, 'li') ?? element)),
    in_row: Boolean(row),
    owner: ownerOf(element, name),
    leads_to: leadsTo,
    leaves_app: Boolean(href && href.origin !== location.origin && href.protocol !== 'javascript:'),
    overlay: overlay && idOf(overlay),
    container,
    place: placeOf(element, container),
    group: idOf(group),
    live: Boolean(closest(element, LIVE)),
    native: element.matches(NATIVE),
    disabled: element.matches(':disabled, [aria-disabled=true]') || isDeadLink(element) || (Boolean(element.readOnly) && role !== 'combobox'),
    chosen: element.matches(':checked, [aria-checked=true], [aria-pressed=true], [aria-current]:not([aria-current=false]), [aria-selected=true]:not([role=option])'),
    submits: Boolean(element.form) && element.type === 'submit',
    field: field ? readField(element, field) : null,
  };
}

function readField(element, type) {
  const searches = type === 'text' && closest(element, 'search, [role=search], [role=searchbox]');
  const attribute = (name) => element.getAttribute(name) ?? '';
  const options = [...(element.options ?? [])].filter((option) => option.value && !option.disabled && !option.hidden);
  return {
    type: searches ? 'search' : type,
    value: element.isContentEditable ? tidy(element.innerText) : element.value,
    shown: tidy(element.selectedOptions?.[0]?.label),
    placeholder: attribute('placeholder'),
    description: tidy(element.ariaDescribedByElements?.map(textOf).join(' ')).slice(0, 200).toWellFormed(),
    pattern: attribute('pattern'),
    step: attribute('step'),
    choice: type === 'radio' ? `:${attribute('name')}` : '',
    hint: ['placeholder', 'inputmode', 'autocomplete'].map(attribute).join(' '),
    required: element.matches('[required], [aria-required=true]'),
    invalid: element.matches('[aria-invalid=true]') || (!element.form?.noValidate && element.matches(':invalid')),
    min: attribute('min'),
    max: attribute('max'),
    min_length: Math.max(element.minLength ?? 0, 0),
    options: options.slice(0, 200).map((option) => tidy(option.label)),
  };
}

// Focuses a plain text field and selects what it holds. False for any other kind of field.
api.selectText = (id) => {
  const field = numbered[id];
  if (!/^(text|textarea|password|search|email|url|tel)$/.test(field.type ?? '')) return false;
  field.focus();
  field.select();
  return focused() === field;
};

api.acceptedFiles = (id) => (numbered[id].type === 'file' ? numbered[id].accept : null);
// A label may have gained or lost an addition, such as a count.
api.optionIndex = (id, label) => {
  const labels = [...(numbered[id].options ?? [])].map((option) => tidy(option.label));
  const stem = (text) => text.split(/ [(–·-]/)[0];
  return labels.includes(label) ? labels.indexOf(label) : labels.findIndex((own) => stem(own) === stem(label));
};
api.idOfControl = (element) => idOf(ancestry(element).find(roleOf) ?? element);
api.pressable = (id) => (isShown(numbered[id]) ? numbered[id] : numbered[id].labels[0]);
