// A value is a finite number, a string, a boolean, null (blank) or a CellError.

import { NUM, VALUE, isError } from './errors.js';

const NUMERIC = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%?)$/i;

/** The number that a text spells, or null. */
export function parseNumber(text) {
  const match = NUMERIC.exec(text.trim());
  if (!match) return null;
  const number = match[2] ? match[1] / 100 : Number(match[1]);
  return Number.isFinite(number) ? number + 0 : null;
}

export function finite(number) {
  return Number.isFinite(number) ? number + 0 : NUM;
}

export function toNumber(value) {
  if (typeof value === 'number' || isError(value)) return value;
  if (typeof value === 'string') return parseNumber(value) ?? VALUE;
  return value ? 1 : 0;
}

export function toText(value) {
  if (typeof value === 'string' || isError(value)) return value;
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  return value === null ? '' : String(Number(value.toPrecision(15)));
}

export function toBoolean(value) {
  if (isError(value)) return value;
  if (typeof value !== 'string') return Boolean(value);
  const word = value.toUpperCase();
  return word === 'TRUE' || word === 'FALSE' ? word === 'TRUE' : VALUE;
}

const RANK = { number: 0, string: 1, boolean: 2 };
const BLANK_AS = { number: 0, string: '', boolean: false, object: 0 };

/** Orders two values that are not errors: numbers, then text without regard to case, then booleans. */
export function compare(left, right) {
  let a = left ?? BLANK_AS[typeof right];
  let b = right ?? BLANK_AS[typeof left];
  if (typeof a !== typeof b) return RANK[typeof a] - RANK[typeof b];
  if (typeof a === 'string') [a, b] = [a.toLowerCase(), b.toLowerCase()];
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export const COMPARISONS = {
  '=': (order) => order === 0,
  '<>': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};
