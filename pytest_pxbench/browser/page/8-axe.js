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

// axe takes text that is narrower than its letters for an icon font, and so skips all scripts that join letters.
async function runAxe(view, roots) {
  const pen = view.CanvasRenderingContext2D.prototype;
  const measure = pen.measureText;
  pen.measureText = function (text) {
    if (text.length < 2 || !JOINED.test(text)) return measure.call(this, text);
    return { width: text.split('').reduce((sum, letter) => sum + measure.call(this, letter).width, 0) };
  };
  return view.axe.run({ include: roots }, AXE_OPTIONS).finally(() => (pen.measureText = measure));
}

// Equal for elements that axe would judge alike: the same words and states, in the same place and colours.
function lookOf(element) {
  const states = element.getAttributeNames().filter((name) => !/^(id|style|href|value|data-)/.test(name));
  const { color, backgroundColor } = styleOf(element);
  const around = ancestry(element).slice(0, 4).map(componentOf);
  const marked = states.map((name) => (/^aria-(label$|controls|describedby|labelledby)|^for$/.test(name) ? name : `${name}=${element.getAttribute(name)}`));
  const { width, height } = element.getBoundingClientRect();
  const named = Boolean(element.matches(`${NATIVE}, [role]`) ? element.computedName : textOf(element).trim());
  return hash([markOf(element), named, Math.min(width, height) < 24, element.childElementCount, color, backgroundColor, ...around, ...marked].join());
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
      const ours = nodes.map(({ element }) => element).filter((element) => element && (fresh.has(element) || fresh.has(parentOf(element))));
      found.push(...ours.map((element) => blame(element, `axe:${id}`, `${help} (axe: ${id})`)));
    }
  }
  return { found, looks };
};
