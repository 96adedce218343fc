import { contains } from '../address.js';
import { fold } from '../model.js';

// Whatever a formula can depend on, other than a range, is known by a token.
export const cellToken = (sheet, row, col) => `${sheet.id}:${row},${col}`;
export const nameToken = (name) => `name:${fold(name)}`;
export const sheetToken = (name) => `sheet:${fold(name)}`;
export const functionToken = (name) => `function:${name}`;

/** What one formula's value was made from. */
export class Sources {
  tokens = new Set();
  /** { sheet, rect } */
  ranges = [];
}

// Ranges are filed under each band of rows that they touch, so an edit need not test them all.
const BAND = 128;

const bandKey = (sheet, row) => `${sheet.id}:${Math.floor(row / BAND)}`;

function* bandsOf({ sheet, rect }) {
  for (let row = rect.top; row <= rect.bottom; row += BAND) yield bandKey(sheet, row);
}

function link(index, key, item) {
  if (!index.has(key)) index.set(key, new Set());
  index.get(key).add(item);
}

function unlink(index, key, item) {
  const items = index.get(key);
  if (items?.delete(item) && items.size === 0) index.delete(key);
}

/** Finds the results that were made from something. A result is { sheet, row, col, value, sources }. */
export class Graph {
  #byToken = new Map();
  #byBand = new Map();

  add(result) {
    for (const token of result.sources.tokens) link(this.#byToken, token, result);
    for (const range of result.sources.ranges) {
      for (const band of bandsOf(range)) link(this.#byBand, band, result);
    }
  }

  remove(result) {
    for (const token of result.sources.tokens) unlink(this.#byToken, token, result);
    for (const range of result.sources.ranges) {
      for (const band of bandsOf(range)) unlink(this.#byBand, band, result);
    }
  }

  usersOfToken(token) {
    return [...(this.#byToken.get(token) ?? [])];
  }

  usersOfCell(sheet, row, col) {
    const users = this.usersOfToken(cellToken(sheet, row, col));
    for (const result of this.#byBand.get(bandKey(sheet, row)) ?? []) {
      if (result.sources.ranges.some((range) => range.sheet === sheet && contains(range.rect, row, col))) {
        users.push(result);
      }
    }
    return users;
  }
}
