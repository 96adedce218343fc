// Rows and columns count from 0 here. A rect is { top, left, bottom, right }, edges included.

export const MAX_ROWS = 1048576;
export const MAX_COLS = 16384;

export function columnIndex(letters) {
  let index = 0;
  for (const letter of letters.toUpperCase()) index = index * 26 + letter.charCodeAt(0) - 64;
  return index - 1;
}

export function columnName(index) {
  let name = '';
  for (let rest = index + 1; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    name = String.fromCharCode(65 + ((rest - 1) % 26)) + name;
  }
  return name;
}

export const onGrid = (row, col) => row >= 0 && row < MAX_ROWS && col >= 0 && col < MAX_COLS;

/** Reads "B7" or "$B$7". Returns null for anything else. */
export function parsePoint(text) {
  const match = /^(\$?)([A-Za-z]{1,3})(\$?)(\d+)$/.exec(text);
  if (!match) return null;
  const point = { row: match[4] - 1, col: columnIndex(match[2]), rowAbs: !!match[3], colAbs: !!match[1] };
  return onGrid(point.row, point.col) ? point : null;
}

export function printPoint({ row, col, rowAbs, colAbs }) {
  return `${colAbs ? '$' : ''}${columnName(col)}${rowAbs ? '$' : ''}${row + 1}`;
}

export function printSheet(name) {
  return /^[A-Za-z_][\w.]*$/.test(name) ? name : `'${name.replaceAll("'", "''")}'`;
}

export const keyOf = (row, col) => `${row},${col}`;

export function positionOf(key) {
  const [row, col] = key.split(',');
  return { row: Number(row), col: Number(col) };
}

export function rectOf({ from, to }) {
  const end = to ?? from;
  return { top: from.row, left: from.col, bottom: end.row, right: end.col };
}

export const heightOf = (rect) => rect.bottom - rect.top + 1;
export const widthOf = (rect) => rect.right - rect.left + 1;

export function contains(rect, row, col) {
  return row >= rect.top && row <= rect.bottom && col >= rect.left && col <= rect.right;
}

export function* positionsIn(rect) {
  for (let row = rect.top; row <= rect.bottom; row++) {
    for (let col = rect.left; col <= rect.right; col++) yield { row, col };
  }
}

/** The entries of a map by cell key that lie in rect, row by row. Costs the smaller of the two sizes. */
export function entriesIn(map, rect) {
  const found = [];
  if (heightOf(rect) * widthOf(rect) <= map.size) {
    for (const { row, col } of positionsIn(rect)) {
      const item = map.get(keyOf(row, col));
      if (item !== undefined) found.push({ row, col, item });
    }
    return found;
  }
  for (const [key, item] of map) {
    const { row, col } = positionOf(key);
    if (contains(rect, row, col)) found.push({ row, col, item });
  }
  return found.sort((a, b) => a.row - b.row || a.col - b.col);
}

export const WHOLE_SHEET = Object.freeze({ top: 0, left: 0, bottom: MAX_ROWS - 1, right: MAX_COLS - 1 });
