// Defects of geometry among the new elements: overlap, misalignment and overflow.

const TOLERANCE = 2;
const clips = (node) => styleOf(node).overflowX !== 'visible' && !isBody(node);
const scrolls = (node) => /auto|scroll/.test(styleOf(node).overflowX) && !isBody(node);
const isSeen = (element) => element.checkVisibility({ opacityProperty: true });

function intersection(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return new DOMRect(left, top, Math.max(Math.min(a.right, b.right) - left, 0), Math.max(Math.min(a.bottom, b.bottom) - top, 0));
}

function clipped(box, element) {
  for (const node of ancestry(element)) {
    if (clips(node) && styleOf(node).display !== 'inline') box = intersection(box, node.getBoundingClientRect());
    if (positionOf(node) === 'fixed' || isBody(node)) break;
  }
  return box;
}

// Where an element's own glyphs or picture land, as opposed to its box.
function inkOf(element) {
  if (element.matches('svg, img')) return [clipped(element.getBoundingClientRect(), element)];
  if (!ownText(element)) return [];
  const size = parseFloat(styleOf(element).fontSize);
  const range = element.ownerDocument.createRange();
  return nodesIn(element)
    .filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())
    .flatMap((node) => (range.selectNodeContents(node), [...range.getClientRects()]))
    .map((line) => clipped(new DOMRect(line.left, line.top + (line.height - size * 0.7) / 2, line.width, size * 0.7), element));
}

// Things on different sheets are meant to pass over one another.
const sheetOf = (element) =>
  ancestry(element).find((node) => {
    const position = positionOf(node);
    return isBody(node) || position === 'fixed' || position === 'sticky' || (position === 'absolute' && isOpaque(node));
  });

api.overlaps = () => {
  const inked = shownElements()
    .filter(isSeen)
    .map((element) => ({ element, ink: inkOf(element) }))
    .filter(({ ink }) => ink.length)
    .map((one) => ({ ...one, sheet: sheetOf(one.element), picture: one.element.matches('svg, img') }));
  const collide = (a, b) => a.ink.some((x) => b.ink.some((y) => {
    const shared = intersection(x, y);
    return shared.width > TOLERANCE && shared.height > TOLERANCE;
  }));
  const found = [];
  const blamed = new Set();
  for (const one of inked.filter(({ element, picture }) => !picture && fresh.has(element))) {
    const other = inked.find(
      (two) => two !== one && two.sheet === one.sheet && !two.element.matches('img') && !blamed.has(two.element) &&
        !(two.picture && two.ink[0].height > 48) && collide(one, two) &&
        !contains(two.element, one.element) && !contains(one.element, two.element),
    );
    if (!other) continue;
    blamed.add(one.element);
    found.push(blame(one.element, 'overlap', `overlaps ${other.picture ? 'an icon' : describe(other.element)}`));
  }
  return found;
};

// Many buttons rise a little under the pointer, or with focus.
const isLifted = (element) => element.matches(':hover, :focus') && [styleOf(element).transform, styleOf(element).translate].some((value) => value !== 'none');

api.misalignments = () => {
  const found = [];
  for (const element of fresh) {
    if (!element.matches('button, a, input, select, li') || floats(element) || !isShown(element)) continue;
    const box = element.getBoundingClientRect();
    for (const other of [element.previousElementSibling, element.nextElementSibling]) {
      if (!other || other.localName !== element.localName || !isShown(other) || floats(other) || isLifted(element) || isLifted(other)) continue;
      const beside = other.getBoundingClientRect();
      const drop = Math.abs(box.top - beside.top);
      if (Math.abs(box.height - beside.height) > 1 || drop <= TOLERANCE || drop >= box.height / 2) continue;
      if (found.some(({ id }) => id === idOf(other))) continue;
      found.push(blame(element, 'misaligned', `sits ${Math.round(drop)} px out of line with ${describe(other)}`));
    }
  }
  return found;
};

const scrollOf = ({ documentElement: root }) => Math.max(root.scrollWidth - root.clientWidth, 0);
api.sidewaysScroll = () => Math.max(...allWindows().map((view) => scrollOf(view.document)));

// Strips, tables and boards may scroll sideways. A whole dialog or form may not.
function scrollsByDesign(box, element) {
  const { width, height } = box.getBoundingClientRect();
  if (!scrolls(box) || box.scrollWidth <= box.clientWidth || width > innerWidth + TOLERANCE) return false;
  const isEditor = overlayOf(element) || element.matches('form input, form select, form textarea');
  return !isEditor || height < innerHeight / 2 || Boolean(closest(element, 'table, [role=grid]'));
}

// The element's box, widened to any of its text that runs out of it.
function extentOf(element) {
  const [box, ink] = [element.getBoundingClientRect(), inkOf(element)];
  const left = Math.min(box.left, ...ink.map((line) => line.left));
  return new DOMRect(left, box.top, Math.max(box.right, ...ink.map((line) => line.right)) - left, box.height);
}

function losesOnlyPadding(control, isOut) {
  const ink = control.matches('a, button') ? [control, ...inside(control)].flatMap(inkOf) : [];
  return ink.length > 0 && !ink.some(isOut) && !isOpaque(control);
}

// New things that stick out of the screen.
api.offScreen = () => {
  const sticksOut = (element) => {
    const { scrollX, document: page } = windowOf(element);
    const width = page.documentElement.clientWidth;
    const isOut = (box) => box.left + scrollX < -TOLERANCE || box.right + scrollX > width + TOLERANCE;
    const extent = extentOf(element);
    // A tooltip keeps the place that it was given on the wide screen, and a phone shows none.
    if (!isOut(extent) || closest(element, '[role=tooltip]')) return false;
    const outer = ancestry(element).slice(1);
    if (outer.some((node) => scrollsByDesign(node, element))) return false;
    const isAway = ({ left, right }) => left >= width - 1 || right <= 1;
    const parked = outer.some((node) => floats(node) && isAway(node.getBoundingClientRect()) && !fresh.has(node));
    const seen = clipped(extent, parentOf(element));
    const pastTheEnd = styleOf(page.body).direction === 'rtl' ? seen.left + scrollX < 0 : seen.right + scrollX > width;
    return !parked && ((scrollOf(page) > 1 && pastTheEnd) || (element.matches(NATIVE) && !losesOnlyPadding(element, isOut)));
  };
  const out = [...fresh].find((element) => isShown(element) && sticksOut(element));
  const problem = api.sidewaysScroll() > 1 ? 'makes the page scroll sideways' : 'is cut off at the edge of the screen';
  return out ? [blame(out, 'overflow', problem)] : [];
};

// Text that runs out of the box drawn around it, or over its neighbours.
api.spills = (ids) =>
  ids.map((id) => numbered[id]).flatMap((element) => {
    const drawn = (node) => isOpaque(node) || parseFloat(styleOf(node).borderInlineEndWidth) > 0 || node.matches(LANDMARKS);
    const leaves = ({ left, right }) => inkOf(element).some((ink) => ink.right > right + TOLERANCE || ink.left < left - TOLERANCE);
    for (const node of ancestry(element)) {
      if (drawn(node) && leaves(node.getBoundingClientRect())) return [blame(element, 'spill', 'runs out of its box')];
      if (isBody(node) || floats(node) || (node !== element && scrolls(node))) break;
    }
    return [];
  });

// Whether a control that is now hidden was hidden by the feature's own rules, not with a part of the host.
api.hiddenByFeature = (id) => {
  const element = numbered[id];
  const hider = ancestry(element).findLast((node) => styleOf(node).display === 'none');
  return element.isConnected && Boolean(hider) && (hider === element || !known.elements.has(markOf(hider)));
};

// Those of which a box that the user cannot scroll hides half or more.
api.cutOff = (ids) =>
  ids.map((id) => numbered[id]).flatMap((element) => {
    const whole = element.getBoundingClientRect();
    let [seen, escapes] = [whole, positionOf(element) === 'absolute'];
    for (const node of ancestry(element).slice(1)) {
      if (isBody(node) || /auto|scroll/.test(styleOf(node).overflowY)) break;
      // What is absolutely placed is clipped only from its containing block outwards.
      escapes &&= positionOf(node) === 'static';
      if (clips(node) && !escapes) seen = intersection(seen, node.getBoundingClientRect());
      if (positionOf(node) === 'fixed' || node.matches(':popover-open, :modal')) {
        seen = intersection(seen, new DOMRect(0, 0, windowOf(node).innerWidth, windowOf(node).innerHeight));
        break;
      }
      escapes ||= positionOf(node) === 'absolute';
    }
    return seen.width * seen.height * 2 < whole.width * whole.height ? [blame(element, 'cut off', 'is cut off')] : [];
  });

api.blame = (id, rule, problem) => blame(numbered[id], rule, problem);
