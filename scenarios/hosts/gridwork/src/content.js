// What a cell holds: { value } for a constant, { text, ast } for a formula. Contents are never changed in place.

import { EditError, FormulaError } from './errors.js';
import { parse } from './formula/parser.js';
import { print } from './formula/printer.js';
import { parseNumber } from './values.js';

export function parseFormula(text) {
  if (typeof text !== 'string' || !text.startsWith('=')) throw new FormulaError('a formula starts with =');
  return { text, ast: parse(text.slice(1)) };
}

/** The formula with another tree. It keeps its text as typed if the tree is the same. */
export function withTree(formula, ast) {
  return ast === formula.ast ? formula : { text: `=${print(ast)}`, ast };
}

function constantFrom(text) {
  if (text.startsWith("'")) return text.slice(1);
  if (/^(true|false)$/i.test(text)) return text.length === 4;
  return parseNumber(text) ?? text;
}

/** The content for what a user typed, or undefined for an empty cell. */
export function parseInput(input) {
  if (input === null || input === '') return undefined;
  if (typeof input === 'boolean') return { value: input };
  if (Number.isFinite(input)) return { value: input + 0 };
  if (typeof input !== 'string') throw new EditError(`a cell cannot hold ${String(input)}`);
  return input.startsWith('=') ? parseFormula(input) : { value: constantFrom(input) };
}

/** What to type to get this content. */
export function inputOf(content) {
  if (!content) return '';
  if (content.ast) return content.text;
  const { value } = content;
  if (typeof value !== 'string') return typeof value === 'boolean' ? String(value).toUpperCase() : String(value);
  const misread = value === '' || value.startsWith('=') || constantFrom(value) !== value;
  return misread ? `'${value}` : value;
}
