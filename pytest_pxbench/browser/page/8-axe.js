// The run of axe-core over the new elements. Each frame has its own copy of axe.

const JOINED = /[\p{sc=Arabic}\p{sc=Syriac}\p{sc=Devanagari}\p{sc=Bengali}]/u;
const AXE_OPTIONS = {
  runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'],
  resultTypes: ['violations'],
  elementRef: true,
  selectors: false,
  iframes: false,
  preload: false,
};

// Gives `owner` another property until the function that is returned is called.
function overridden(owner, name, value) {
  const before = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value, configurable: true, writable: true });
  return () => (before ? Object.defineProperty(owner, name, before) : delete owner[name]);
}

// axe takes text that is narrower than its letters for an icon font, and so skips all scripts that join letters.
function measuringLetters(view) {
  const pen = view.CanvasRenderingContext2D.prototype;
  const measure = pen.measureText;
  return overridden(pen, 'measureText', function (text) {
    if (text.length < 2 || !JOINED.test(text)) return measure.call(this, text);
    return { width: text.split('').reduce((sum, letter) => sum + measure.call(this, letter).width, 0) };
  });
}

// axe walks the whole page twice, whatever it is asked to judge.
function skippingSpareRows({ document: page }) {
  const spare = new Set(spareRows());
  const walk = page.createTreeWalker.bind(page);
  const filter = (node) => (spare.has(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT);
  const lists = [...new Set([...spare].map((row) => row.parentNode))];
  return [
    overridden(page, 'createTreeWalker', (root, show, own) => walk(root, show, own ?? filter)),
    ...lists.map((list) => overridden(list, 'childNodes', [...list.childNodes].filter((node) => !spare.has(node)))),
  ];
}

function runAxe(view, roots) {
  const restorers = [measuringLetters(view), ...skippingSpareRows(view)];
  return view.axe.run({ include: roots }, AXE_OPTIONS).finally(() => restorers.forEach((restore) => restore()));
}

// Equal for elements that axe would judge alike: the same words and states, in the same place and colours.
function lookOf(element) {
  const states = element.getAttributeNames().filter((name) => !/^(id|style|href|value|data-)/.test(name));
  const { color, backgroundColor } = styleOf(element);
  const around = ancestry(element).slice(0, 4).map(componentOf);
  const marked = states.map((name) => (/^aria-(label$|controls|describedby|labelledby)|^for$/.test(name) ? name : `${name}=${element.getAttribute(name)}`));
  const { width, height } = element.getBoundingClientRect();
  const named = Boolean(element.matches(`${NATIVE}, [role]`) ? accessibleName(element) : textOf(element).trim());
  return hash([markOf(element), named, Math.min(width, height) < 24, element.childElementCount, color, backgroundColor, ...around, ...marked].join());
}

// WCAG asks no contrast or size of what is disabled, and axe cannot tell that a link is.
const isInert = (node) => node.matches('a') && styleOf(node).pointerEvents === 'none';
// What lies behind a modal menu or dialog is hidden on purpose, and focus is kept from it by other means.
const isBehindAModal = () => Boolean(focused() && overlayOf(focused())) && styleOf(document.body).pointerEvents === 'none';
const isDisabled = (element) => ancestry(element).some(isInert);
// What the scroll has left under a bar, or next to one, has room again after a little more.
function passesUnderABar(element) {
  const barOf = (node) => ancestry(node).find((each) => /fixed|sticky/.test(positionOf(each)));
  const { left, top, width, height } = element.getBoundingClientRect();
  const near = [-24, 0, 24].map((offset) => element.ownerDocument.elementFromPoint(left + width / 2, top + height / 2 + offset));
  return near.some((node) => node && barOf(node) && !contains(barOf(node), element));
}
const EXEMPTIONS = {
  'color-contrast': isDisabled,
  'target-size': (element) => isDisabled(element) || passesUnderABar(element),
  'aria-hidden-focus': isBehindAModal,
  // The arrows scroll a combobox's list.
  'scrollable-region-focusable': (element) => holds(element, '[role=option]') && focused()?.matches('[role=combobox]'),
};

function contrastOf(node, rule) {
  const { fgColor, bgColor, contrastRatio, expectedContrastRatio } = node.any[0]?.data ?? {};
  return rule === 'color-contrast' && fgColor && bgColor ? `: ${fgColor} on ${bgColor} is ${contrastRatio}:1, and needs ${expectedContrastRatio}` : '';
}

// Returns null if axe is not loaded yet. `judged` holds the looks that need no second run.
api.axe = async (components, judged) => {
  const suspects = [...fresh].filter((element) => element.isConnected && (!components || components.includes(componentOf(element))));
  const chosen = suspects.filter((element) => !judged.includes(lookOf(element)));
  // axe passes over what a modal dialog covers.
  const looks = usableElements(chosen).map(lookOf);
  const found = [];
  for (const [view, elements] of Map.groupBy(chosen, windowOf)) {
    if (!view.axe) return null;
    const within = new Set(elements);
    const roots = elements.filter((element) => !ancestry(element).slice(1).some((outer) => within.has(outer)));
    const { violations } = await runAxe(view, roots);
    for (const { id, help, nodes } of violations) {
      const ours = nodes.filter(({ element }) => element && (fresh.has(element) || fresh.has(parentOf(element))) && !EXEMPTIONS[id]?.(element));
      found.push(...ours.map((node) => blame(node.element, `axe:${id}`, `${help} (axe: ${id})${contrastOf(node, id)}`)));
    }
  }
  return { found, looks };
};
