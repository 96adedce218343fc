// One reading of the page, with everything that the untouched host lacks marked as new.

const LONGEST_MENU = 20;
const MOST_ROWS = 30;

const known = {
  elements: new Set(settings.known.elements),
  controls: Object.fromEntries(Object.entries(settings.known.controls).map(([page, keys]) => [page, new Set(keys)])),
  anywhere: new Set(Object.values(settings.known.controls).flat()),
  rows: new Set(settings.known.rows),
  volatile: new Set(settings.known.volatile),
  rules: new Set(settings.known.rules),
  variables: new Set(settings.known.variables),
  elsewhere: new Set(settings.known.elsewhere),
};

const markOf = remembered((element) => {
  const text = settings.tokens.reduce((all, token) => all.replaceAll(token, '*'), ownText(element));
  return hash(`${componentOf(element)}|${maskDigits(text)}|${element.getAttribute('alt')}`);
});

const rowsIn = remembered((parent) => {
  const children = childrenOf(parent);
  if (children.length < 2 || closest(parent, 'tr, [role=row], select')) return [];
  const [run] = [...childrenByTag(parent).values()].sort((a, b) => b.length - a.length);
  return run[0].matches(ROWS) || isOneOfSeveral(run.at(-1)) ? run : [];
});

const rowMark = (row) => hash(`${row.className}|${row.getElementsByTagName('*').length}|${textOf(row)}`);

// A few rows that hold only a word or a link are a menu, of which every item counts.
const isPlain = (row) => !row.shadowRoot && row.getElementsByTagName('*').length < 3;
const isSpare = (row, among) =>
  (among > LONGEST_MENU || !isPlain(row)) && !tokensIn(textOf(row)).length && !contains(row, focused());
const isHosts = remembered((row) => known.rows.has(rowMark(row)));

// So that a page costs what is new on it: of a list, the rows that the host had are left out, but for the first.
function withoutSpareRows(parent) {
  const rows = childrenOf(parent).length > 2 ? rowsIn(parent).slice(1) : [];
  if (!rows.length) return childrenOf(parent);
  const spare = new Set(rows.filter((row, index) => (index >= MOST_ROWS || isHosts(row)) && isSpare(row, rows.length)));
  return childrenOf(parent).filter((child) => !spare.has(child));
}

// Its place in the page, which stays the same while an advert or a quote of the day changes in it.
const lineageOf = remembered((node) => (node ? hash(`${lineageOf(parentOf(node))}>${node.localName}`) : ''));
function spotsOf(elements) {
  const counts = new Map();
  return elements.map((element) => {
    const lineage = `${lineageOf(element)}|${parentOf(element).className}`;
    counts.set(lineage, (counts.get(lineage) ?? 0) + 1);
    return hash(`${lineage}|${counts.get(lineage)}`);
  });
}

function withoutVolatile(elements) {
  if (!known.volatile.size) return elements;
  const spots = spotsOf(elements);
  const isOurs = (element) => tokensHeldBy(closest(element, ROWS) ?? element).length;
  const changes = (element, spot) => known.volatile.has(spot) || known.volatile.has(`${spot}|${componentOf(element)}`);
  return elements.filter((element, index) => !changes(element, spots[index]) || isOurs(element));
}

function drawnElements(sampled) {
  const found = [];
  (function walk(parent) {
    for (const child of sampled ? withoutSpareRows(parent) : childrenOf(parent)) {
      if (isShown(child)) found.push(child);
      else if (!child.checkVisibility() && styleOf(child).display !== 'contents') continue;
      walk(child);
    }
  })(document.body ?? document.createElement('body'));
  return found;
}

let sampling = settings.sampleRows;
const shownElements = () => withoutVolatile(drawnElements(sampling));
const runsOfRows = (shown = shownElements()) => shown.map(rowsIn).filter((rows) => rows.length && isShown(rows[0]));

function spareRows() {
  const leftOut = (parent, kept = new Set(withoutSpareRows(parent))) => childrenOf(parent).filter((row) => !kept.has(row));
  return sampling ? [document.body, ...drawnElements(true)].filter(Boolean).flatMap((parent) => leftOut(parent)) : [];
}

let silenced = [];
// For a reading of the accessibility tree, which has no use for the host's own rows either.
api.silenceSpareRows = (silent) => {
  if (silent) silenced = spareRows().filter((row) => !row.hasAttribute('aria-hidden'));
  for (const row of silenced) row.ariaHidden = silent ? 'true' : null;
};

let fresh = new Set();

const isTypedIn = remembered((row) => [...row.querySelectorAll('input:is([type=text], :not([type]))')].some(isShown));

function readText(element, text) {
  const control = closest(element, `${NATIVE}, [role=button], [role^=menuitem], [role=tab], [role=option]`);
  const kind = closest(element, HEADINGS) ? 'heading'
    : closest(element, 'label, legend, th[scope=col], thead th') ? 'label'
    : control ? 'control' : 'text';
  const overlay = overlayOf(element);
  const row = closest(element, 'tbody tr, article') ?? rowOf(control ?? element);
  return {
    id: idOf(element),
    text: text.slice(0, 1000),
    kind,
    component: componentOf(element),
    new: fresh.has(element),
    live: Boolean(closest(element, LIVE)),
    // A row in which one types is a form, and what it says is no data.
    in_row: Boolean(row) && !closest(element, LIVE) && !isTypedIn(row),
    overlay: overlay && idOf(overlay),
    in_code: Boolean(closest(element, 'code, pre, samp')),
  };
}

const readCollection = (rows) => ({
  component: componentOf(parentOf(rows[0])),
  size: rows.length,
  // The host's own rows need only be told apart.
  rows: rows.slice(0, MOST_ROWS).map((row) => (isHosts(row) ? [rowMark(row)] : leavesOf(row).slice(0, 12).map((cell) => cell.slice(0, 100)))),
  new: rows.some((row) => fresh.has(row)),
});

function whyInoperable(element) {
  if (element.localName === 'canvas') return 'a canvas';
  if (element.localName === 'iframe' && !element.contentDocument) return 'a frame of another origin';
  if (element.matches('input[type=file][accept]:not([accept*=csv], [accept*=text])')) return 'an upload that takes no CSV file';
  return element.getAttribute('draggable') === 'true' ? 'something to drag' : '';
}

// Equal for two pages that show the same markup under the same styles.
api.signature = () => {
  const styles = allRules().map((rule) => rule.id);
  const markup = allRoots().map((root) => (root.body?.outerHTML ?? root.innerHTML ?? '').replace(/<script.*?<\/script>/gs, ''));
  return hash(styles.join() + markup.join());
};

// What the host's own explorer compares between loads.
api.spots = () => {
  const shown = drawnElements(false);
  const target = (element) => (element.matches('a[href]') && URL.parse(element.href) ? maskAddress(new URL(element.href)) : '');
  return spotsOf(shown).map((spot, index) => [spot, componentOf(shown[index]), markOf(shown[index]) + target(shown[index])]);
};
api.rowMarks = () => runsOfRows().flat().map(rowMark);

// With `columns`, which are those of the tables so far, nothing is left out and tables are read.
api.look = (columns, grouped) => {
  sampling = settings.sampleRows && !columns;
  const shown = shownElements();
  const page = maskAddress(location);
  // The page around a picture that a link opens is the browser's own.
  const isElsewhere = known.elsewhere.has(page) || document.contentType.startsWith('image/');
  const hostControls = known.controls[page] ?? known.anywhere;
  fresh = new Set(shown.filter((element) => !known.elements.has(markOf(element)) && (!isElsewhere || tokensIn(ownText(element)).length)));
  const controls = [];
  for (const element of usableElements(shown)) {
    const role = roleOf(element);
    if (!role) continue;
    const control = readControl(element, role);
    // The host's dialogs and menus are mapped from one page, and may open on any.
    const hosts = control.overlay === null ? hostControls : known.anywhere;
    const inHost = isElsewhere || hosts.has(control.literal) || hosts.has(control.kind);
    control.new = !inHost || (control.owner !== '' && (control.in_row || tokensIn(control.name).length > 0));
    if (control.new) fresh.add(element);
    controls.push(control);
  }
  const texts = shown.filter(ownText).map((element) => readText(element, ownText(element)));
  const focus = focused();
  const isContent = (element) => placeOf(element, '') === 'content' && !overlayOf(element);
  const links = controls.filter((control) => control.leads_to && !control.leaves_app && !control.in_row);
  return asJson({
    tables: columns ? readTables(shown, controls, texts, columns, grouped) : [],
    links: [...new Set(links.map((control) => control.leads_to.split('?')[0]))],
    content_size: shown.filter((element) => (ownText(element) || element.matches(`${NATIVE}, img, canvas`)) && isContent(element)).length,
    longest_list: Math.max(0, ...runsOfRows(shown).filter((rows) => rows[0].matches(ROWS) && isContent(rows[0])).map((rows) => rows.length)),
    address: location.pathname + location.search + location.hash,
    page,
    language: document.documentElement.lang,
    controls,
    texts,
    collections: runsOfRows(shown).map(readCollection),
    inoperable: [...new Set([...fresh].map(whyInoperable).filter(Boolean))],
    marks: [...new Set([...fresh].map(markOf))].sort(),
    components: [...new Set([...fresh].map(componentOf))].sort(),
    backdrop: [document.documentElement, document.body].map((node) => node && styleOf(node).backgroundColor).join(),
    focus: focus && idOf(focus),
  });
};
api.hasElement = (selector) => everywhere(selector).length > 0;
