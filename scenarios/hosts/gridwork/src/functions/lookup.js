import { NA, REF, VALUE, isError } from '../errors.js';
import { compare } from '../values.js';
import { areaOf, fixed, integerOf, valueOf } from './args.js';

function keyMatcher(key) {
  if (key === null) return () => false;
  if (typeof key !== 'string' || !/[*?]/.test(key)) {
    return (value) => typeof value === typeof key && compare(value, key) === 0;
  }
  const source = key.replace(/~[*?~]|[^\w\s]/g, (part) => {
    if (part === '*') return '.*';
    if (part === '?') return '.';
    return part.at(-1).replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  });
  const pattern = new RegExp(`^${source}$`, 'isu');
  return (value) => typeof value === 'string' && pattern.test(value);
}

/** The offset of the first match in a single row or column, or -1. Cells after it are not read. */
function search(line, key) {
  const matches = keyMatcher(key);
  for (const [value, row, col] of line.entries()) {
    if (!isError(value) && matches(value)) return row + col;
  }
  return -1;
}

function match(key, line) {
  if (line.height > 1 && line.width > 1) return VALUE;
  const offset = search(line, key);
  return offset < 0 ? NA : offset + 1;
}

function vlookup(key, table, column) {
  if (column < 1 || column > table.width) return REF;
  const row = search(table.block(0, 0, table.height, 1), key);
  return row < 0 ? NA : table.at(row, column - 1);
}

function index(area, row, col = 1) {
  if (row < 1 || row > area.height || col < 1 || col > area.width) return REF;
  return area.block(row - 1, col - 1, 1, 1);
}

function offset(area, rows, cols, height = area.height, width = area.width) {
  if (height < 1 || width < 1) return REF;
  return area.block(rows, cols, height, width) ?? REF;
}

export const lookup = {
  MATCH: fixed([valueOf, areaOf], match),
  VLOOKUP: fixed([valueOf, areaOf, integerOf], vlookup),
  INDEX: fixed([areaOf, integerOf, integerOf], index, 2),
  OFFSET: { ...fixed([areaOf, integerOf, integerOf, integerOf, integerOf], offset, 3), roams: true },
  ROWS: fixed([areaOf], (area) => area.height),
  COLUMNS: fixed([areaOf], (area) => area.width),
};
