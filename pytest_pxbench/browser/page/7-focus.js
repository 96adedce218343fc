// What a keyboard user meets, and the run of axe-core over the new elements.

// All that could show focus, on the element, its parts, and the boxes and labels that may show it instead.
function focusPaint(element) {
  finishAnimations();
  const nodes = [...[...ancestry(element)].slice(0, 4), ...element.querySelectorAll('*'), element.nextElementSibling];
  return nodes
    .filter(Boolean)
    .slice(0, 20)
    .flatMap((node) => [null, '::before', '::after'].map((pseudo) => styleOf(node, pseudo)))
    .map((style) => {
      const outlined = style.outlineStyle !== 'none' && parseFloat(style.outlineWidth) > 0 && hexOf(style.outlineColor);
      const shadow = style.boxShadow.replace(/rgba\(\d+, \d+, \d+, 0\)( -?[\d.]+px)+,? ?|none/g, '');
      return [outlined && style.outline, shadow, style.border, style.backgroundColor, style.color, style.textDecorationLine, style.content];
    })
    .join();
}

const paints = new Map();
let lastStop = null;

// Called after each key: notes how the focused element looks, and how the one before it looks now.
api.focusStop = () => {
  const element = document.activeElement === document.body ? null : document.activeElement;
  if (lastStop?.isConnected && lastStop !== element) paints.get(lastStop).blurred = focusPaint(lastStop);
  if (element?.matches(':focus-visible')) paints.set(element, { ...paints.get(element), focused: focusPaint(element) });
  lastStop = paints.has(element) ? element : null;
  return element && idOf(element);
};

api.showsNoFocus = (id) => {
  const paint = paints.get(numbered[id]);
  return paint?.blurred !== undefined && paint.blurred === paint.focused;
};

// Whether the keyboard has another way to the same action: through a wrapper, a part or a managed list.
api.hasStandIn = (id) => {
  const element = numbered[id];
  const managed = /^(menuitem.*|option|tab|radio|treeitem)$/.test(roleOf(element));
  if (managed && (element.matches(`${NATIVE}, [tabindex]`) || document.querySelector('[aria-activedescendant]'))) return true;
  const twins = element.href ? [...document.links].filter((link) => link !== element && link.href === element.href) : [];
  const clickable = roleOf(element) === 'clickable';
  const wrapper = element.parentElement.closest(`${NATIVE}, [role=button], [role=option], [role^=menuitem]`);
  return twins.some((link) => link.tabIndex >= 0) || (clickable && Boolean(wrapper || element.querySelector(NATIVE)));
};

api.focus = (id) => numbered[id].focus();
api.holdsFocus = (id) => numbered[id].contains(document.activeElement);
api.isShown = (id) => numbered[id].isConnected && isShown(numbered[id]);
api.hasAxe = () => Boolean(window.axe);

api.axe = async (components) => {
  const chosen = [...fresh].filter((element) => element.isConnected && (!components || components.includes(componentOf(element))));
  const roots = chosen.filter((element) => !chosen.some((other) => other !== element && other.contains(element)));
  if (!roots.length) return [];
  const { violations } = await window.axe.run(
    { include: roots },
    {
      runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'],
      resultTypes: ['violations'],
      elementRef: true,
      iframes: false,
      preload: false,
    },
  );
  const inFeature = (element) => fresh.has(element) || fresh.has(element.parentElement);
  return violations.flatMap(({ id, help, nodes }) =>
    nodes.filter(({ element }) => element && inFeature(element)).map(({ element }) => blame(element, `axe:${id}`, `${help} (axe: ${id})`)),
  );
};
