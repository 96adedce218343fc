// What a keyboard user meets.

const SHOWS_FOCUS = [
  ...['border', 'backgroundColor', 'backgroundImage', 'color', 'textDecorationLine', 'content'],
  ...['fill', 'stroke', 'opacity', 'filter', 'transform', 'translate', 'scale', 'fontWeight'],
];

const followingSiblings = (element, most = 3) =>
  element.nextElementSibling && most ? [element.nextElementSibling, ...followingSiblings(element.nextElementSibling, most - 1)] : [];

// All that could show focus, on the element, its parts, and the boxes and labels that may show it instead.
function focusPaint(element) {
  finishAnimations();
  const nodes = [...ancestry(element).slice(0, 4), ...followingSiblings(element), ...element.querySelectorAll('*')];
  return nodes
    .slice(0, 20)
    .flatMap((node) => [null, '::before', '::after'].map((pseudo) => styleOf(node, pseudo)))
    .map((style) => {
      const outlined = style.outlineStyle !== 'none' && parseFloat(style.outlineWidth) > 0 && hexOf(style.outlineColor);
      const shadow = style.boxShadow.replace(/rgba\(\d+, \d+, \d+, 0\)( -?[\d.]+px)+,? ?|none/g, '');
      return [outlined && style.outline, shadow, ...SHOWS_FOCUS.map((property) => style[property])];
    })
    .join();
}

const paints = new Map();
let lastStop = null;

// Called after each key: notes how the focused element looks, and how the one before it looks now.
api.focusStop = () => {
  const element = focused();
  if (lastStop?.isConnected && lastStop !== element) paints.get(lastStop).blurred = focusPaint(lastStop);
  if (element?.matches(':focus-visible')) paints.set(element, { ...paints.get(element), focused: focusPaint(element) });
  lastStop = paints.has(element) ? element : null;
  return element && idOf(element);
};

api.showingNoFocus = (ids) =>
  ids.filter((id) => {
    const paint = paints.get(numbered[id]);
    return paint?.blurred !== undefined && paint.blurred === paint.focused;
  });

// Whether the keyboard has another way to the same action: through a twin, a wrapper, a part, a badge or a managed list.
function hasStandIn(id) {
  const element = numbered[id];
  const managed = /^(menuitem.*|option|tab|radio|treeitem)$/.test(roleOf(element));
  if (managed && (element.matches(`${NATIVE}, [tabindex]`) || everywhere('[aria-activedescendant]').length)) return true;
  if (roleOf(element) === 'option' && focused()?.matches('[role=combobox]')) return true;
  const isLeftOut = element.matches('button[tabindex="-1"]') && nameOf(element);
  const isTwin = (other) => other !== element && (element.href ? other.href === element.href : nameOf(other) === nameOf(element));
  const twins = everywhere(element.href ? 'a[href]' : isLeftOut ? 'button' : ':not(*)').filter(isTwin);
  const clickable = roleOf(element) === 'clickable';
  const wrapper = closest(parentOf(element), `${NATIVE}, [role=button], [role=option], [role^=menuitem]`);
  const liesOnIt = (other) => {
    const { width, height } = intersection(other.getBoundingClientRect(), element.getBoundingClientRect());
    return Math.min(width, height) > TOLERANCE;
  };
  const badge = clickable && inside(parentOf(element)).some((other) => other !== element && other.tabIndex >= 0 && liesOnIt(other));
  return twins.some((twin) => twin.tabIndex >= 0) || badge || (clickable && Boolean(wrapper || holds(element, NATIVE)));
}
api.withoutStandIn = (ids) => ids.filter((id) => !hasStandIn(id));

// Puts focus on the stop before the first of these, to spare a Tab for every control on the way.
api.approach = (ids) => {
  const stops = drawnElements(sampling).filter((element) => element.tabIndex >= 0 && !element.matches(':disabled, iframe'));
  const next = stops.findIndex((element) => ids.includes(numbers.get(element)));
  if (next > 0) stops[next - 1].focus();
  return api.focusStop();
};

api.countStops = (within) => everywhere(`${NATIVE}, [tabindex]`).filter((stop) => within === null || contains(numbered[within], stop)).length;
api.focus = (id) => numbered[id].focus();
// Some libraries focus the sheet on which the dialog lies.
const isItsSheet = (element, dialog) => contains(element, dialog) && ancestry(element).some((node) => positionOf(node) === 'fixed') && !holds(element, 'main');
api.holdsFocus = (id) => contains(numbered[id], focused()) || isItsSheet(focused(), numbered[id]);
api.whichShow = (ids) => ids.filter((id) => numbered[id].isConnected && isShown(numbered[id]));
