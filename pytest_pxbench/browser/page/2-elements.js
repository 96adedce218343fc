// Questions about one element: is it shown, what is it an instance of, and where does it sit?

const LANDMARKS = 'nav, header, aside, main, footer, [role=navigation], [role=banner], [role=main]';
const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const LIVE = '[aria-live]:not([aria-live=off]), [role=status], [role=alert], [role=log], output';

const numbered = [];
const numbers = new WeakMap();
function idOf(element) {
  if (!numbers.has(element)) numbers.set(element, numbered.push(element) - 1);
  return numbers.get(element);
}

// A key or a link of invitation is another one in each copy of the app.
const maskKeys = (text) => text.replace(/[\w-]{16,}/g, (word) => (/\d.*[a-z].*\d|[a-z][A-Z].*[a-z][A-Z]{2}/.test(word.slice(0, 64)) ? '#' : word));
const maskDigits = (text) => maskKeys(text).replace(/\p{Nd}+/gu, '#');
const isOpaque = (element) => !/^rgba\(.*, 0(\.[0-7]\d*)?\)$/.test(styleOf(element).backgroundColor);
function tokensIn(text) {
  const lower = text.toLowerCase();
  return settings.tokens.filter((token) => lower.includes(token.toLowerCase()));
}

// A closed panel may only have no height, and cut off what it holds. What floats may lie outside of that cut.
const hasNoRoom = remembered((element) => styleOf(element).overflowY !== 'visible' && styleOf(element).height === '0px');
const isFoldedAway = remembered((element) => {
  const parent = parentOf(element);
  if (!parent || parent === parent.ownerDocument.body || parent.ownerDocument !== element.ownerDocument || floats(element)) return false;
  return hasNoRoom(parent) || isFoldedAway(parent);
});
// A link around a floated card has no box of its own, and is drawn as that card.
function drawnAs(element) {
  const isEmpty = element.localName === 'a' && element.getBoundingClientRect().height === 0;
  return (isEmpty && childrenOf(element).find((child) => styleOf(child).float !== 'none')) || element;
}

const isShown = remembered((element) => {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const box = drawnAs(element).getBoundingClientRect();
  const view = windowOf(element);
  const beforeStart = view.document.dir === 'rtl' ? box.left + view.scrollX >= view.innerWidth : box.right + view.scrollX <= 0;
  return box.width > 1 && box.height > 1 && !beforeStart && !(box.bottom <= 0 && positionOf(element) === 'fixed') && !isFoldedAway(element);
});

const ownText = remembered((element) => {
  if (/^(textarea|select|script|style)$/.test(element.localName) || element.isContentEditable) return '';
  return tidy(nodesIn(element).map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : ' ')).join(''));
});

// Equal for all instances of one component. Class names are only ever compared, never read.
const componentOf = remembered((element) => {
  const own = (node) => [node.localName, ...[...node.classList].sort()].join('.');
  const styled = [...(element.hasAttribute('style') ? element.style : [])].filter((name) => !/^(left|top|max-height|transform|--)/.test(name));
  const context = element.classList.length || !parentOf(element) ? '' : own(parentOf(element));
  return hash(`${context}>${own(element)}[${element.getAttribute('type') ?? ''}]${styled.sort()}`);
});

function maskAddress(url) {
  const isId = (part) => /\d/.test(part) || tokensIn(part).length || /^(?=.*[A-Z])[\w-]{16,}$/.test(part);
  const route = url.hash.startsWith('#/') ? url.hash.split('?')[0] : '';
  const parts = (url.pathname + route).split('/');
  return parts.map((part) => (isId(part.replace(/%[\dA-F]{2}/g, '')) ? ':id' : part)).join('/');
}

function fillsViewport(element) {
  const [box, view] = [element.getBoundingClientRect(), windowOf(element)];
  return box.width >= view.innerWidth * 0.97 && box.height >= view.innerHeight * 0.97;
}
const positionOf = remembered((element) => styleOf(element).position);
const floats = (element) => ['fixed', 'absolute'].includes(positionOf(element));

// What floats when a page arrives is its furniture, not an overlay.
let furniture = { page: null, elements: new WeakSet() };
function noteFurniture() {
  const page = location.pathname + location.hash;
  if (furniture.page !== page) furniture = { page, elements: new WeakSet(shownElements().filter(floats)) };
}

const saysItFloats = remembered(
  (node) =>
    !node.matches(LIVE) &&
    (node.matches(DIALOGS) || (node.matches('[role=menu], :popover-open') && ancestry(node).some(floats))),
);
const looksLikeAPanel = remembered(
  (node) =>
    floats(node) && (isOpaque(node) || positionOf(node) === 'fixed') && !furniture.elements.has(node) &&
    !holds(node, 'main') && !closest(node, LIVE),
);

function overlayOf(element) {
  const nodes = ancestry(element);
  return nodes.find(saysItFloats) ?? nodes.slice(1).find(looksLikeAPanel) ?? null;
}

function containerOf(element, overlay) {
  if (!overlay) return '';
  if (overlay.matches('[role=menu]')) return 'menu';
  if (overlay.matches('[role=toolbar]')) return 'popover';
  const panels = ancestry(element).filter((node) => contains(overlay, node) && isOpaque(node) && !fillsViewport(node));
  const box = (fillsViewport(overlay) && panels.length ? panels.at(-1) : overlay).getBoundingClientRect();
  const [width, height] = [overlay.ownerDocument.documentElement.clientWidth, windowOf(overlay).innerHeight];
  const centred = Math.abs(box.left - (width - box.right)) <= 20;
  if (box.height >= height * 0.85 && !centred) return box.left > width - box.right ? 'right drawer' : 'left drawer';
  if (box.width >= width * 0.9 && box.bottom >= height - 2 && box.top > 2) return 'bottom sheet';
  return centred && ancestry(overlay).some((node) => positionOf(node) === 'fixed') ? 'dialog' : 'popover';
}

// It belongs to the navigation though it stands before it, and only a keyboard can reach it.
const isSkipLink = (element) =>
  element.matches('a[href^="#"]') && /absolute|fixed/.test(positionOf(element)) &&
  element === document.querySelector('a[href]') && Boolean(document.getElementById(element.hash.slice(1)));

function placeOf(element, container) {
  if (container) return container;
  if (isSkipLink(element)) return 'chrome';
  const box = ancestry(element).find((node) => positionOf(node) === 'fixed')?.getBoundingClientRect();
  if (box && box.width < innerWidth / 2 && box.height < innerHeight / 2) return 'floating';
  const landmark = closest(element, LANDMARKS);
  return landmark && !closest(landmark, 'main, [role=main]') ? 'chrome' : 'content';
}

function describe(element) {
  const role = roleOf(element) || (element.matches(HEADINGS) ? 'heading' : '');
  const name = role ? nameOf(element) : ownText(element) || tidy((isFlat(document) && element.innerText) || textOf(element));
  const short = name.length > 60 ? `${name.slice(0, 59)}…` : name;
  if (role) return short ? `${role} “${short}”` : `unnamed ${role}`;
  return short ? `${ownText(element) ? 'text' : 'the box around'} “${short}”` : `<${element.localName}>`;
}

// Equal for the same element in every row of a list, and otherwise one element's own.
function slotOf(element) {
  const row = closest(element, ROWS) ?? rowOf(element);
  if (!row?.isConnected) return `${idOf(element)}`;
  const inner = ancestry(element).slice(0, ancestry(element).indexOf(row));
  const way = inner.map((node) => `${node.localName}${twinsOf(node).indexOf(node)}`);
  // A toolbar may be a list too. Its items differ by their icons, as rows of data do not.
  const icons = inside(element).filter((node) => node.matches('svg, i')).map((icon) => icon.outerHTML);
  return hash([idOf(parentOf(row)), componentOf(element), maskDigits(element.getAttribute('id') ?? ''), ...way, ...icons].join());
}

const classesOf = (element) => [...element.classList, element.getAttribute('id')].filter(Boolean);
const markupOf = (element) => ({
  tag: element.localName,
  words: tidy(element.textContent).slice(0, 60).toWellFormed(),
  classes: classesOf(element),
  around: [...new Set(ancestry(element).slice(1).flatMap(classesOf))].slice(0, 40),
  tags: [...new Set(ancestry(element).map((node) => node.localName))],
});

const blame = (element, rule, problem) => ({
  id: idOf(element),
  rule,
  problem,
  component: componentOf(element),
  element: describe(element),
  slot: slotOf(element),
  markup: markupOf(element),
});

api.element = (id) => numbered[id];
// A key may have led to another page, which has none of the old one's elements.
api.reveal = (id, block = 'nearest') => numbered[id]?.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });

// Where each of these elements is, if any of it is in the window.
api.boxes = (ids) =>
  Object.fromEntries(
    ids
      .filter((id) => numbered[id])
      .map((id) => [id, screenBox(numbered[id])])
      .filter(([, box]) => box.width + box.height > 0 && box.bottom > 0 && box.top < innerHeight)
      .map(([id, box]) => [id, [box.left, box.top, box.right, box.bottom].map(Math.round)]),
  );

// A point where a pointer would land on the element, or null if something covers it.
api.aim = (id) => {
  const target = numbered[id];
  const element = isShown(target) ? drawnAs(target) : target.labels?.[0];
  for (const block of element ? ['nearest', 'center'] : []) {
    element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    const box = element.getClientRects()[0] && screenBox(element, element.getClientRects()[0]);
    for (const across of box ? [0.5, 0.15, 0.85] : []) {
      const point = [box.left + box.width * across, box.top + box.height / 2];
      const hit = elementAt(...point);
      if (!hit) continue;
      // A control that waits for a hover lets the pointer through to its own row.
      const waiting = contains(hit, element) && !isBody(hit) && styleOf(element).pointerEvents === 'none';
      // Text that is slotted into a control is hit as the element that holds the control.
      const slotted = hit.shadowRoot && contains(hit, element) && textOf(hit).trim() === textOf(element).trim();
      if (waiting || slotted || contains(element, hit) || closest(hit, 'label')?.control === target) return point;
    }
  }
  return null;
};

// Scrolls the end of the longest list into view, for lists that grow as one reads.
api.scrollToEnd = () => {
  const [longest] = runsOfRows().sort((a, b) => b.length - a.length);
  longest?.at(-1).scrollIntoView({ block: 'start', behavior: 'instant' });
};
