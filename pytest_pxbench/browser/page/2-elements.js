// Questions about one element: is it shown, what is it an instance of, and where does it sit?

const LANDMARKS = 'nav, header, aside, main, footer, [role=navigation], [role=banner], [role=main]';
const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';
const LIVE = '[aria-live]:not([aria-live=off]), [role=status], [role=alert], [role=log], output';

const numbered = [];
const numbers = new WeakMap();
function idOf(element) {
  if (!numbers.has(element)) numbers.set(element, numbered.push(element) - 1);
  return numbers.get(element);
}

// A reading asks the same of each ancestor many times. Answers last until the script that asked returns.
function remembered(question) {
  const answers = new Map();
  return (element) => {
    if (!answers.size) queueMicrotask(() => answers.clear());
    if (!answers.has(element)) answers.set(element, question(element));
    return answers.get(element);
  };
}

const tidy = (text) => (text ?? '').replace(/\s+/g, ' ').trim().toWellFormed();
// Python's parsers refuse half an emoji, which a page or our own cutting of a text may leave.
const asJson = (value) => JSON.stringify(value, (_, part) => (typeof part === 'string' ? part.toWellFormed() : part));
const styleOf = (element, pseudo) => getComputedStyle(element, pseudo);
const maskDigits = (text) => text.replace(/\d+/g, '#');
const isOpaque = (element) => !/^rgba\(.*, 0(\.[0-7]\d*)?\)$/.test(styleOf(element).backgroundColor);
const tokensIn = (text) => settings.tokens.filter((token) => text.toLowerCase().includes(token.toLowerCase()));

function hash(text) {
  let value = 0;
  for (let index = 0; index < text.length; index++) value = (value * 131 + text.charCodeAt(index)) % 35184372088777;
  return value.toString(36);
}

function* ancestry(element) {
  for (let node = element; node && node !== document.documentElement; node = node.parentElement) yield node;
}

function isShown(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const box = element.getBoundingClientRect();
  const parked = box.right + scrollX <= 0 || (box.bottom <= 0 && styleOf(element).position === 'fixed');
  return box.width > 1 && box.height > 1 && !parked;
}

const shownElements = () => [...(document.body?.querySelectorAll('*:not(svg *)') ?? [])].filter(isShown);

const ownText = remembered((element) => {
  if (element.matches('textarea, select, script, style') || element.isContentEditable) return '';
  return tidy([...element.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : ' ')).join(''));
});

// Equal for all instances of one component. Class names are only ever compared, never read.
const componentOf = remembered((element) => {
  const own = (node) => [node.localName, ...[...node.classList].sort()].join('.');
  const styled = [...(element.style ?? [])].filter((name) => !/^(left|top|max-height|transform|--)/.test(name));
  const context = element.classList.length || !element.parentElement ? '' : own(element.parentElement);
  return hash(`${context}>${own(element)}[${element.getAttribute('type') ?? ''}]${styled.sort()}`);
});

function maskAddress(url) {
  const isId = (part) => /\d/.test(part) || tokensIn(part).length || /^(?=.*[A-Z])[\w-]{16,}$/.test(part);
  const route = url.hash.startsWith('#/') ? url.hash.split('?')[0] : '';
  return (url.pathname + route).split('/').map((part) => (isId(part) ? ':id' : part)).join('/');
}

const fillsViewport = (box) => box.width >= innerWidth * 0.97 && box.height >= innerHeight * 0.97;
const positionOf = remembered((element) => styleOf(element).position);
const floats = (element) => ['fixed', 'absolute'].includes(positionOf(element));

// What floats when a page arrives is its furniture, not an overlay.
let furniture = { page: null, elements: new WeakSet() };
function noteFurniture() {
  const page = location.pathname + location.hash;
  if (furniture.page !== page) furniture = { page, elements: new WeakSet([...document.querySelectorAll('body *:not(svg *)')].filter(floats).filter(isShown)) };
}

const saysItFloats = remembered(
  (node) =>
    !node.matches(LIVE) &&
    (node.matches(DIALOGS) || (node.matches('[role=menu], :popover-open') && [...ancestry(node)].some(floats))),
);
const looksLikeAPanel = remembered(
  (node) =>
    floats(node) && (isOpaque(node) || positionOf(node) === 'fixed') && !furniture.elements.has(node) &&
    !node.querySelector('main') && !node.closest(LIVE),
);

function overlayOf(element) {
  const nodes = [...ancestry(element)];
  return nodes.find(saysItFloats) ?? nodes.slice(1).find(looksLikeAPanel) ?? null;
}

function containerOf(element, overlay) {
  if (!overlay) return '';
  if (overlay.matches('[role=menu]')) return 'menu';
  const panels = [...ancestry(element)].filter(
    (node) => overlay.contains(node) && isOpaque(node) && !fillsViewport(node.getBoundingClientRect()),
  );
  const whole = overlay.getBoundingClientRect();
  const box = fillsViewport(whole) && panels.length ? panels.at(-1).getBoundingClientRect() : whole;
  const width = document.documentElement.clientWidth;
  const centred = Math.abs(box.left - (width - box.right)) <= 20;
  if (box.height >= innerHeight * 0.85 && !centred) return box.left > width - box.right ? 'right drawer' : 'left drawer';
  if (box.width >= width * 0.9 && box.bottom >= innerHeight - 2 && box.top > 2) return 'bottom sheet';
  return centred && [...ancestry(overlay)].some((node) => positionOf(node) === 'fixed') ? 'dialog' : 'popover';
}

function placeOf(element, container) {
  if (container) return container;
  const pinned = [...ancestry(element)].find((node) => positionOf(node) === 'fixed');
  const box = pinned?.getBoundingClientRect();
  if (box && box.width < innerWidth / 2 && box.height < innerHeight / 2) return 'floating';
  const landmark = element.closest(LANDMARKS);
  return landmark && !landmark.closest('main, [role=main]') ? 'chrome' : 'content';
}

function describe(element) {
  const role = roleOf(element) || (element.computedRole === 'heading' ? 'heading' : '');
  const name = role ? nameOf(element) : ownText(element) || tidy(element.textContent);
  const short = name.length > 60 ? `${name.slice(0, 59)}…` : name;
  if (role) return short ? `${role} “${short}”` : `unnamed ${role}`;
  return short ? `${ownText(element) ? 'text' : 'the box around'} “${short}”` : `<${element.localName}>`;
}

// Equal for the same element in every row of a list, and otherwise one element's own.
function slotOf(element) {
  const row = element.closest(ROWS) ?? rowOf(element);
  if (!row) return `${idOf(element)}`;
  const inner = [...ancestry(element)].filter((node) => node !== row && row.contains(node));
  const way = inner.map((node) => `${node.localName}${twinsOf(node).indexOf(node)}`);
  // A toolbar may be a list too. Its items differ by their icons, as rows of data do not.
  const icons = [...element.querySelectorAll('svg, i')].map((icon) => icon.outerHTML);
  return hash([idOf(row.parentElement), componentOf(element), maskDigits(element.id), ...way, ...icons].join());
}

const blame = (element, rule, problem) => ({
  id: idOf(element),
  rule,
  problem,
  component: componentOf(element),
  element: describe(element),
  slot: slotOf(element),
});

api.element = (id) => numbered[id];

api.box = (id) => {
  numbered[id].scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { left, top, right, bottom } = numbered[id].getBoundingClientRect();
  return [left, top, right, bottom];
};

// A point where a pointer would land on the element, or null if something covers it.
api.aim = (id) => {
  const target = numbered[id];
  const element = isShown(target) ? target : target.labels?.[0];
  for (const block of element ? ['nearest', 'center'] : []) {
    element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    const box = element.getClientRects()[0];
    for (const across of box ? [0.5, 0.15, 0.85] : []) {
      const point = [box.left + box.width * across, box.top + box.height / 2];
      const hit = document.elementFromPoint(...point);
      // A control that waits for a hover lets the pointer through to its own row.
      const waiting = hit?.contains(element) && hit !== document.body && styleOf(element).pointerEvents === 'none';
      if (hit && (waiting || element.contains(hit) || hit.closest('label')?.control === target)) return point;
    }
  }
  return null;
};
