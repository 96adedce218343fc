// The page as its user sees it: one tree, through shadow roots, slots and same-origin frames.
// Nodes of a frame belong to another realm, so nothing here uses `instanceof`.

// An app may declare globals of its own with these names.
const { Map, Node, URL, navigation, scheduler } = window;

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
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
const isBody = (node) => node.localName === 'body';
const windowOf = (element) => element.ownerDocument.defaultView;

function hash(text) {
  let [low, high] = [0, 0];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 2654435761) ^ (low >>> 15);
    high = Math.imul(high, 131) + text.charCodeAt(index) | 0;
  }
  return ((high & 0xffff) * 2 ** 32 + (low >>> 0)).toString(36);
}

// Closed roots are made open, so that axe and Playwright see into them too.
const shadowRoots = new Set();
const realAttachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  return noteRoot(realAttachShadow.call(this, { ...options, mode: 'open' }));
};
function noteRoot(root) {
  if (!shadowRoots.has(root)) watchChanges(root);
  shadowRoots.add(root);
  return root;
}
api.ownRoots = () => [document, ...[...shadowRoots].filter((root) => root.host.isConnected)];

function windowsUnder(view) {
  const frames = view.__px.ownRoots().flatMap((root) => [...root.querySelectorAll('iframe')]);
  return [view, ...frames.filter((frame) => frame.contentDocument?.defaultView.__px).flatMap((frame) => windowsUnder(frame.contentWindow))];
}
const allWindows = () => windowsUnder(window);
const allRoots = () => allWindows().flatMap((view) => view.__px.ownRoots());
const everywhere = (selector) => allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);

const isSlot = (node) => node.localName === 'slot' && Boolean(node.getRootNode().host);

const nodesIn = remembered((element) => {
  if (element.localName === 'iframe') return [element.contentDocument?.body].filter(Boolean);
  const root = element.shadowRoot && (element.ownerDocument === document ? noteRoot(element.shadowRoot) : element.shadowRoot);
  const nodes = [];
  for (let node = (root ?? element).firstChild; node; node = node.nextSibling) {
    if (isSlot(node)) nodes.push(...node.assignedNodes({ flatten: true }));
    else nodes.push(node);
  }
  return nodes;
});
const childrenOf = remembered((element) => (element.localName === 'svg' ? [] : nodesIn(element).filter(isElement)));

function parentOf(node) {
  if (isBody(node)) return node.ownerDocument === document ? null : windowOf(node)?.frameElement ?? null;
  const parent = node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
  return parent && isSlot(parent) ? parentOf(parent) : parent;
}

// The element itself, then outwards to the body.
const ancestry = remembered((element) => (element ? [element, ...ancestry(parentOf(element))] : []));
const inside = remembered((element) => childrenOf(element).flatMap((child) => [child, ...inside(child)]));
const contains = (outer, inner) => ancestry(inner).includes(outer);
const isFlat = remembered(() => allRoots().length === 1);
const holds = (element, selector) =>
  isFlat(document) ? Boolean(element.querySelector(selector)) : inside(element).some((node) => node.matches(selector));

const nearest = new Map();
function closest(element, selector) {
  if (!nearest.has(selector)) {
    nearest.set(selector, remembered((node) => (!node || node.matches(selector) ? node : closest(parentOf(node), selector))));
  }
  return nearest.get(selector)(element);
}

const textOf = remembered((node) => {
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? node.data : '';
  if (isFlat(document)) return node.textContent;
  return /^(script|style)$/.test(node.localName) ? '' : nodesIn(node).map(textOf).join('');
});

// The element's box in the top window. All other geometry stays within the element's own frame.
function screenBox(element, box = element.getBoundingClientRect()) {
  const frame = element.ownerDocument !== document && windowOf(element)?.frameElement;
  if (!frame) return box;
  const { left, top } = screenBox(frame);
  return new DOMRect(box.left + left + frame.clientLeft, box.top + top + frame.clientTop, box.width, box.height);
}

function elementAt(x, y, root = document) {
  const hit = root.elementFromPoint(x, y);
  if (hit?.contentDocument) {
    const { left, top } = hit.getBoundingClientRect();
    return elementAt(x - left - hit.clientLeft, y - top - hit.clientTop, hit.contentDocument) ?? hit;
  }
  return hit?.shadowRoot && hit.shadowRoot !== root ? elementAt(x, y, hit.shadowRoot) ?? hit : hit;
}

function focused(root = document) {
  const element = root.activeElement;
  if (!element || isBody(element)) return null;
  return element.contentDocument ? focused(element.contentDocument) : (element.shadowRoot && focused(element.shadowRoot)) ?? element;
}
