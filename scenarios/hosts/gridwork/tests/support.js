import { CellError, Workbook } from '../src/index.js';

/** A workbook with the sheets Main and Data, filled from an object by address. */
export function bookWith(cells = {}) {
  const book = new Workbook(['Main', 'Data']);
  for (const [address, input] of Object.entries(cells)) book.set(address, input);
  return book;
}

/** Values, with errors as their codes. */
export function values(book, ...addresses) {
  const found = addresses.map((address) => book.get(address));
  return found.map((value) => (value instanceof CellError ? value.code : value));
}

export const inputs = (book, ...addresses) => addresses.map((address) => book.input(address));

export const calculate = (formula, cells = {}) => values(bookWith({ ...cells, Z99: formula }), 'Z99')[0];

export const reopen = (book) => Workbook.parse(book.serialize());

/** How many cells were evaluated while action ran. */
export function evaluations(book, action) {
  const before = book.stats.evaluations;
  action();
  return book.stats.evaluations - before;
}
