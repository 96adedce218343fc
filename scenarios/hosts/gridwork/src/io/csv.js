import { WHOLE_SHEET, columnIndex, entriesIn, keyOf, onGrid } from '../address.js';
import { parseInput } from '../content.js';
import { EditError, FileError, isError } from '../errors.js';
import { requireUnlocked } from '../model.js';
import { COMPARISONS, compare, parseNumber, toText } from '../values.js';
import { display } from './display.js';

function parseRows(text) {
  const field = /(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r?\n|$)/y;
  const rows = [];
  for (let row = []; field.lastIndex < text.length || row.length; ) {
    const match = field.exec(text);
    if (!match) throw new FileError(`bad CSV in row ${rows.length + 1}`);
    row.push(match[1]?.replaceAll('""', '"') ?? match[2]);
    if (match[3] === ',') continue;
    rows.push(row);
    row = [];
  }
  return rows;
}

/** Fields are read as typed input, except that none becomes a formula. */
export function importCsv(model, { sheet, rect }, text) {
  requireUnlocked(sheet);
  for (const [down, fields] of parseRows(text).entries()) {
    for (const [across, field] of fields.entries()) {
      const [row, col] = [rect.top + down, rect.left + across];
      if (!onGrid(row, col)) throw new EditError('the data would not fit on the sheet');
      model.put(sheet, 'cells', row, col, field.startsWith('=') ? { value: field } : parseInput(field));
    }
  }
}

function filterMatcher(filter) {
  const [, op = '=', rest] = /^(<>|<=|>=|<|>|=)?(.*)$/s.exec(filter);
  const number = parseNumber(rest);
  if (op !== '=' && op !== '<>') {
    return (value) => {
      const candidate = typeof value === 'string' ? parseNumber(value) : value;
      return number !== null && typeof candidate === 'number' && COMPARISONS[op](compare(candidate, number));
    };
  }
  const source = rest.replace(/[\\^$.*+?()[\]{}|]/g, (char) => ({ '*': '.*', '?': '.' })[char] ?? `\\${char}`);
  const pattern = new RegExp(`^${source}$`, 'su');
  const equal = (value) => {
    if (number !== null && typeof value === 'number') return value === number;
    return pattern.test(isError(value) ? value.code : toText(value));
  };
  return (value) => equal(value) === (op === '=');
}

const quote = (field) => (/[",\r\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field);

/** The sheet from A1 to its last filled row and column. `where` maps column letters to filters. */
export function exportCsv(calculator, sheet, where = {}) {
  const filters = Object.entries(where).map(([letters, filter]) => {
    if (!/^[A-Z]{1,3}$/i.test(letters)) throw new EditError(`${letters} is not a column`);
    return { col: columnIndex(letters), matches: filterMatcher(String(filter)) };
  });
  const filled = entriesIn(sheet.cells, WHOLE_SHEET);
  const height = filled.length ? filled.at(-1).row + 1 : 0;
  const width = filled.reduce((most, { col }) => Math.max(most, col + 1), 0);

  let text = '';
  for (let row = 0; row < height; row++) {
    if (!filters.every(({ col, matches }) => matches(calculator.value(sheet, row, col)))) continue;
    const field = (_, col) => quote(display(calculator.value(sheet, row, col), sheet.formats.get(keyOf(row, col))));
    text += `${Array.from({ length: width }, field).join(',')}\n`;
  }
  return text;
}
