// The values that a host's styles use, and the ones that a build's own rules bring in.

const KINDS = [
  ['font-size', /^font-size$/],
  ['font-family', /^font-family$/],
  ['spacing', /^(padding|margin)|(^|-)gap$/],
  ['radius', /radius$/],
  ['colour', /^(color|background(-color)?|border.*|outline.*|fill|stroke)$/],
];
const MEASURED = [
  'font-size', 'font-family', 'color', 'background-color', 'row-gap', 'column-gap', 'border-top-left-radius',
  ...['top', 'right', 'bottom', 'left'].flatMap((side) => [`padding-${side}`, `margin-${side}`, `border-${side}-color`]),
];
const COLOURS = /#[\da-f]{3,8}\b|(?:rgb|hsl|hwb|(?:ok)?l(?:ab|ch))a?\([^()]*\)|\b[a-z]{3,}\b/gi;
const kindOf = (property) => KINDS.find(([, pattern]) => pattern.test(property))?.[0];

let pen;
const painted = new Map();
// As #rrggbb: a tint of one of the host's colours is still its colour.
function hexOf(colour) {
  if (!painted.has(colour)) {
    pen ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const paint = (fill) => {
      pen.clearRect(0, 0, 1, 1);
      pen.fillStyle = 'transparent';
      pen.fillStyle = fill;
      pen.fillRect(0, 0, 1, 1);
      return [...pen.getImageData(0, 0, 1, 1).data];
    };
    const rgb = paint(colour)[3] && paint(`rgb(from ${colour} r g b / 1)`).slice(0, 3);
    painted.set(colour, rgb ? `#${rgb.map((part) => part.toString(16).padStart(2, '0')).join('')}` : null);
  }
  return painted.get(colour);
}

function normalised(kind, value) {
  if (kind === 'colour') return hexOf(value);
  if (kind === 'font-family') return value.split(',')[0].replace(/["']/g, '').trim().toLowerCase();
  const [, number, unit] = value.match(/^-?([\d.]+)(px|rem)$/) ?? [];
  const scale = unit === 'rem' ? parseFloat(styleOf(document.documentElement).fontSize) : 1;
  return number ? `${Math.round(number * scale * 10) / 10}px` : null;
}

function computedValue(element, property) {
  const kind = kindOf(property);
  // The typed map keeps `auto` and percentages, which the usual one turns into chance pixel counts.
  const value = kind === 'spacing' ? element.computedStyleMap().get(property) : styleOf(element).getPropertyValue(property);
  return normalised(kind, String(value));
}

function* styleRules(holder, selector = '') {
  let rules = [];
  try {
    rules = holder.cssRules ?? [];
  } catch {
    // Another origin's sheet cannot be read.
  }
  for (const rule of rules) {
    const own = rule.selectorText ? (selector ? rule.selectorText.replaceAll('&', `:is(${selector})`) : rule.selectorText) : selector;
    if (rule.style && own) yield { selector: own, style: rule.style, id: hash(own + rule.style.cssText) };
    yield* styleRules(rule.styleSheet ?? rule, own);
  }
}

const rulesOfSheet = remembered((sheet) => [...styleRules(sheet)]);
const rulesOf = remembered((root) => [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(rulesOfSheet));
const allRules = () => allRoots().flatMap(rulesOf);
const declarations = (style) => [...style.cssText.matchAll(/([\w-]+): ([^;]+)/g)].map(([, name, value]) => [name, value]);
const isBare = (element) => element.matches('button, input') && /^(outset|inset)$/.test(styleOf(element).borderTopStyle) && parseFloat(styleOf(element).borderTopWidth) > 0;

api.vocabulary = () => {
  const found = { rules: new Set(), variables: new Set(), bare: new Set(), written: new Set() };
  const add = (kind, value) => value && (found[kind] ??= new Set()).add(value);
  const root = styleOf(document.documentElement);
  for (const rule of allRules()) {
    add('rules', rule.id);
    for (const [name, written] of declarations(rule.style)) {
      const kind = name.startsWith('--') ? (add('variables', name), 'colour') : kindOf(name);
      if (!kind) continue;
      add('written', `${kind} ${written}`);
      const value = written.replace(/var\((--[\w-]+)[^()]*\)/g, (_, variable) => root.getPropertyValue(variable));
      const parts = kind === 'colour' ? value.match(COLOURS) : kind === 'font-family' ? [value] : value.split(' ');
      for (const part of parts ?? []) add(kind, normalised(kind, part));
    }
  }
  const instances = new Map(shownElements().map((element) => [componentOf(element), element]));
  for (const element of [document.body, ...instances.values()].filter(Boolean)) {
    for (const property of MEASURED) add(kindOf(property), computedValue(element, property));
    if (element.matches('button, input')) add(isBare(element) ? 'bare' : 'styled', element.localName);
  }
  return Object.fromEntries(Object.entries(found).map(([kind, values]) => [kind, [...values]]));
};

function isVisibleProperty(element, property) {
  const style = styleOf(element);
  if (/^(font|color)/.test(property)) return Boolean(tidy(textOf(element))) || element.matches('input, svg, :has(svg)');
  if (!/^(border|outline)/.test(property) || property.endsWith('radius')) return !/^background$/.test(property);
  return property.endsWith('-color') && style.getPropertyValue(property.replace('-color', '-style')) !== 'none';
}

function matches(element, selector) {
  try {
    return element.matches(selector);
  } catch {
    return false;
  }
}

// A rule for a state, such as focus, counts for every element that could be in it.
api.appliedRules = () => {
  const stateless = (selector) => selector.replace(/(?<!\\)(::[\w-]+|:(hover|focus[\w-]*|active|checked|before|after))/g, ':is(*)');
  const applies = (root, selector) => {
    try {
      return Boolean(root.querySelector(stateless(selector)));
    } catch {
      return true;
    }
  };
  const applied = allRoots().flatMap((root) => rulesOf(root).filter((rule) => applies(root, rule.selector)));
  // A framework gains a variable for each new class, wherever that is used, so only those that are read count.
  const read = new Set(applied.flatMap((rule) => rule.style.cssText.match(/(?<=var\()--[\w-]+/g) ?? []));
  const counting = (rule) => declarations(rule.style).filter(([name]) => !name.startsWith('--') || read.has(name));
  return [...new Set(applied.map((rule) => hash(rule.selector + counting(rule))))];
};

// Each element and style rule as a hash, and each element's size, so that a difference can be recognised in every state that shows it.
api.traits = () => {
  const counts = new Map();
  const attribute = (element, { name, value }) => {
    if (/^(for|aria-(labelledby|describedby|controls|owns))$/.test(name)) {
      return [name, value.split(' ').map((id) => Boolean(element.getRootNode().getElementById?.(id)))];
    }
    return /^(id|style|data-.*)$/.test(name) || element.type === 'hidden' ? name : [name, value];
  };
  const elements = [document.documentElement, ...everywhere('body, body *, :host *')].filter((element) => !/^(script|style)$/.test(element.localName));
  const traits = elements.map((element) => {
    const { color, backgroundColor } = styleOf(element);
    const place = [element.parentElement, element.previousElementSibling, element].map((node) => node && componentOf(node));
    const attributes = [...element.attributes].map((each) => attribute(element, each));
    const trait = hash([place, attributes, ownText(element), color, backgroundColor].join());
    counts.set(trait, (counts.get(trait) ?? 0) + 1);
    return `${trait}.${counts.get(trait)} ${element.offsetWidth}x${element.offsetHeight}`;
  });
  return [...traits, ...api.appliedRules()];
};

// Values that the build wrote out for its new elements, rather than took from the host's variables.
api.authored = () => {
  const newRulesOf = remembered((root) => rulesOf(root).filter((rule) => !known.rules.has(rule.id)));
  const found = new Map();
  const note = (element, kind, value, source = {}) => {
    const key = `${componentOf(element)}|${kind}|${value}`;
    const in_a_widget = element.getRootNode() !== document && Boolean(document.querySelector(NATIVE));
    if (!found.has(key)) found.set(key, { ...blame(element, kind, ''), value, ...source, control: element.matches(NATIVE), in_a_widget });
  };
  for (const element of shownElements()) {
    if (!ancestry(element).some((node) => fresh.has(node))) continue;
    if (fresh.has(element) && isBare(element)) note(element, 'bare', element.localName);
    const rules = newRulesOf(element.getRootNode()).filter((rule) => matches(element, rule.selector));
    if (fresh.has(element) && element.hasAttribute('style')) rules.push({ style: element.style, selector: '' });
    for (const { style, selector } of rules) {
      for (const property of style) {
        const kind = kindOf(property);
        if (!kind || !isVisibleProperty(element, property)) continue;
        const shorthand = declarations(style).findLast(([name]) => property.startsWith(name.split('-')[0]));
        const written = style.getPropertyValue(property) || shorthand?.[1] || '';
        const value = computedValue(element, property);
        // A shorthand may spell one part out, and take another from a variable.
        const isSpelt = written.replace(/var\([^()]*\)/g, '').split(/[\s/]+/).some((part) => part && normalised(kind, part) === value);
        const borrowed = !isSpelt && [...written.matchAll(/--[\w-]+/g)].some(([name]) => known.variables.has(name));
        if (!value || borrowed || /^(inherit|initial|unset|currentcolor)$/i.test(written)) continue;
        note(element, kind, value, { written, property, selector, computed: styleOf(element).getPropertyValue(property) });
      }
    }
  }
  return [...found.values()];
};
