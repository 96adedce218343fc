// The page's collections of data, read whole as rows of cells.

const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
const NOT_DATA = 'nav, thead, tfoot, select, [role=navigation], [role=menu], [role=tablist], [role=listbox], [role=radiogroup]';
const TICKS = 'input[type=checkbox], [role=checkbox], [role=switch]';
const MOST_READ = 1000;

const isDrawn = (element) => isShown(element) || styleOf(element).display === 'contents' || childrenOf(element).some(isShown);

// With a line for each block, and for a field what it holds.
function shownText(node) {
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? node.data.replace(/\s+/g, ' ') : '';
  if (node.localName === 'br') return '\n';
  if (!isDrawn(node) || node.matches('svg, style, script, [role=menu], [role=tooltip]')) return '';
  if (node.matches('select')) return `\n${node.selectedOptions[0]?.label ?? ''}\n`;
  if (node.matches('input, textarea')) return NOT_TEXT.test(node.type) ? '' : `\n${node.value}\n`;
  const text = nodesIn(node).map(shownText).join('');
  return styleOf(node).display === 'inline' ? text : `\n${text}\n`;
}
// "3. Name" is the same row as "2. Name", one place on. "3. März 2025" is a date.
const withoutRank = (line) => line.replace(/^\d{1,3}[.)] (?=\p{L})(?!.*\d{4})/u, '');
const cellText = (node) => shownText(node).split('\n').map(tidy).filter(Boolean).map(withoutRank).join('\n').slice(0, 300);

// Each cell's text by its column. A card's columns are the places of its texts.
const cellsOf = remembered((row) => {
  const declared = childrenOf(row).filter((child) => child.matches(CELLS));
  if (declared.length) return new Map(declared.map((cell, index) => [`${index}`, cellText(cell)]));
  const cells = new Map();
  (function walk(node, place) {
    const parts = childrenOf(node);
    const isLeaf = ownText(node) || node.matches('input, select, textarea') || parts.some((part) => part.matches('mark'));
    if (isLeaf && cellText(node)) cells.set(place, cellText(node));
    for (const part of isLeaf ? [] : parts.filter(isDrawn)) walk(part, `${place}>${part.localName}${twinsOf(part).indexOf(part)}`);
  })(row, '');
  return cells;
});

const shapeOf = (node) => (node.matches(ROWS) ? node.localName : `${node.localName}.${node.classList[0] ?? ''}`);
const isHeading = (row) => childrenOf(row).length > 0 && childrenOf(row).every((cell) => cell.matches('th, [role=columnheader]'));
// A message, a group's heading or a total.
const spans = (row) => childrenOf(row).some((cell) => cell.colSpan > 1);

// A row with no actions may be one in its last state. A total lacks data as well.
function withoutTotal(rows) {
  const [others, last] = [rows.slice(0, -1), rows.at(-1)];
  if (others.length < 2 || holds(last, NATIVE) || !others.every((row) => holds(row, NATIVE))) return rows;
  const isData = (cell) => cell && cellText(cell) && !holds(cell, NATIVE);
  const lacksData = childrenOf(last).some((cell, index) => !cellText(cell) && others.every((row) => isData(childrenOf(row)[index])));
  return lacksData ? others : rows;
}

function headerCellsOf(parent) {
  const table = closest(parent, 'table, [role=table], [role=grid]');
  const row = table?.querySelector('thead tr:last-child') ?? table?.querySelector('tr, [role=row]');
  return row && (closest(row, 'thead') || isHeading(row)) ? childrenOf(row) : [];
}

// Headings are part of it, since two tables may stand in like places.
function keyOf(parent, row) {
  const headings = (row.matches('tr, [role=row]') ? headerCellsOf(parent) : []).map((cell) => textOf(cell).match(/\p{L}+/u)?.[0]);
  const place = ancestry(parent).filter((node) => node.localName !== 'form').map((node) => node.localName);
  return hash(headings.length ? `${headings}` : `${place}|${parent.classList[0]}|${shapeOf(row)}`);
}

// A collection that was seen before is known by its key, however few rows it has left.
function dataRowsIn(parent, seen) {
  const children = childrenOf(parent).filter(isDrawn);
  if (!children.length || parent.matches('tr, [role=row]') || closest(parent, NOT_DATA)) return [];
  const [alike] = [...Map.groupBy(children, shapeOf).values()].sort((a, b) => b.length - a.length);
  if (alike[0].matches('tr, [role=row]')) return withoutTotal(alike.filter((row) => !isHeading(row) && !spans(row)));
  const isDeclared = alike[0].matches(ROWS);
  if (alike.length < 3 && !isDeclared && !(keyOf(parent, alike[0]) in seen)) return [];
  if (placeOf(parent, '') === 'chrome' && !closest(parent, 'main, [role=main]')) return [];
  const isPageNumber = (row) => /^\W*\d*\W*$/.test(textOf(row));
  const isField = (row) => !isDeclared && holds(row, 'label') && holds(row, `input:not(${TICKS}, [type=hidden]), select, textarea`);
  if (alike.filter(isPageNumber).length * 2 >= alike.length || alike.every(isField)) return [];
  if (isDeclared) return alike;
  // The sections of a page are like siblings too, but differ within.
  const [commonest] = [...Map.groupBy(alike, (row) => [...cellsOf(row).keys()][0]).values()].sort((a, b) => b.length - a.length);
  const isCard = (row) => cellsOf(row).size > 1 && !holds(row, 'table');
  return alike.every(isCard) && commonest.length * 3 >= alike.length * 2 ? alike : [];
}

// Of runs within runs, the outer one is only a grouping if the inner ones hold most of its words,
// or are `grouped`: seen in several groups before, as the cards of a board that a search has nearly emptied.
function withoutNesting(runs, grouped) {
  const rows = new Map(runs.flatMap((run) => run.map((row) => [row, run])));
  const outerOf = (run) => rows.get(ancestry(run[0]).slice(1).find((node) => rows.has(node)));
  const size = (some) => some.reduce((sum, row) => sum + tidy(textOf(row)).length, 0);
  const inner = Map.groupBy(runs, outerOf);
  const isGrouping = (run, within = inner.get(run) ?? []) =>
    size(within.flat()) > 0.6 * size(run) || within.some(([row]) => grouped.includes(keyOf(parentOf(row), row)));
  return runs.filter((run) => !isGrouping(run) && (!outerOf(run) || isGrouping(outerOf(run))));
}

function labelsOf(cells) {
  const counts = new Map();
  const lines = cells.map((row) => [...new Set(row.flatMap((cell) => cell.split('\n')))].filter(Boolean));
  for (const line of lines.flat()) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.map((own) => {
    const unique = own.filter((line) => counts.get(line) === 1);
    return unique.find((line) => /\p{L}{3}|\p{Lo}/u.test(line)) ?? unique[0] ?? own[0] ?? '';
  });
}

function readTable(key, runs, known, controls, texts) {
  const rows = runs.flat().slice(0, MOST_READ);
  const columns = [...new Set([...known, ...rows.flatMap((row) => [...cellsOf(row).keys()])])];
  const cells = rows.map((row) => columns.map((column) => cellsOf(row).get(column) ?? ''));
  const [labels, headers] = [labelsOf(cells), headerCellsOf(parentOf(rows[0]))];
  const marked = headers.findIndex((cell) => /ending/.test(cell.ariaSort));
  const within = new Set(rows);
  const follows = (element) => rows.at(-1).compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING;
  for (const control of controls) {
    const nodes = ancestry(numbered[control.id]);
    const [row, column] = [nodes.find((node) => within.has(node)), headers.findIndex((cell) => nodes.includes(cell))];
    if (row) control.row = idOf(row);
    if (column >= 0) control.column = column;
  }
  for (const text of texts) {
    const row = ancestry(numbered[text.id]).find((node) => within.has(node));
    if (row) text.row = idOf(row);
  }
  return {
    key,
    columns,
    headers: headers.map(cellText),
    groups: Math.max(runs.length, childrenOf(parentOf(rows[0])).filter(spans).length),
    marked_order: marked < 0 ? null : [marked, headers[marked].ariaSort],
    controls_before_end: controls.findLastIndex(({ id }) => isShown(numbered[id]) && !follows(numbered[id])) + 1,
    new: rows.every((row) => fresh.has(row) || inside(row).some((node) => fresh.has(node))),
    rows: rows.map((row, index) => ({
      id: idOf(row),
      cells: cells[index],
      label: labels[index],
      ticked: inside(row).find((node) => node.matches(TICKS))?.matches(':checked, [aria-checked=true]') ?? null,
      draggable: row.getAttribute('draggable') === 'true' || holds(row, '[draggable=true]'),
      focusable: row.tabIndex >= 0 || holds(row, `${NATIVE}, [tabindex]`),
    })),
  };
}

// `seen` holds the columns of each collection so far, so that a cell keeps its place from state to state.
function readTables(shown, controls, texts, seen, grouped) {
  const runs = withoutNesting([document.body, ...shown].filter(Boolean).map((parent) => dataRowsIn(parent, seen)).filter((run) => run.length), grouped);
  const byKey = Map.groupBy(runs, (run) => keyOf(parentOf(run[0]), run[0]));
  return [...byKey].map(([key, own]) => readTable(key, own, seen[key] ?? [], controls, texts));
}
