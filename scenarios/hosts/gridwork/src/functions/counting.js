import { ERRORS, VALUE, isError } from '../errors.js';
import { COMPARISONS, compare, parseNumber } from '../values.js';
import { areaOf, flatten, valueOf, variadic } from './args.js';

function wildcard(operand) {
  let source = '';
  for (let at = 0; at < operand.length; at++) {
    const escaped = operand[at] === '~' && at + 1 < operand.length;
    const char = operand[escaped ? ++at : at];
    if (!escaped && char === '*') source += '.*';
    else if (!escaped && char === '?') source += '.';
    else source += char.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  }
  return new RegExp(`^${source}$`, 'is');
}

function operandFrom(text) {
  const word = text.toUpperCase();
  if (word === 'TRUE' || word === 'FALSE') return word === 'TRUE';
  return ERRORS.get(word) ?? parseNumber(text) ?? text;
}

function equalTo(operand) {
  if (typeof operand === 'number') {
    return (value) => (typeof value === 'string' ? parseNumber(value) : value) === operand;
  }
  if (typeof operand !== 'string') return (value) => value === operand;
  const pattern = wildcard(operand);
  return (value) => typeof value === 'string' && pattern.test(value);
}

function criterionMatcher(criterion) {
  if (typeof criterion !== 'string') return equalTo(criterion ?? 0);
  if (criterion === '') return (value) => value === null || value === '';
  const [, op = '=', rest] = /^(<>|<=|>=|<|>|=)?(.*)$/s.exec(criterion);
  const operand = operandFrom(rest);
  if (op === '=') return rest === '' ? (value) => value === null : equalTo(operand);
  if (op === '<>') {
    if (rest === '') return (value) => value !== null;
    if (typeof operand === 'number') return (value) => value !== operand;
    const equal = equalTo(operand);
    return (value) => !equal(value);
  }
  if (isError(operand)) return () => false;
  return (value) => typeof value === typeof operand && COMPARISONS[op](compare(value, operand));
}

function countIfs(args) {
  if (args.length % 2) return VALUE;
  const tests = [];
  for (let at = 0; at < args.length; at += 2) {
    const area = areaOf(args[at]);
    if (isError(area)) return area;
    tests.push({ area, matches: criterionMatcher(valueOf(args[at + 1])) });
  }
  const [first, ...others] = tests;
  if (others.some(({ area }) => area.height !== first.area.height || area.width !== first.area.width)) return VALUE;
  let count = 0;
  for (const [value, row, col] of first.area.entries()) {
    if (first.matches(value) && others.every(({ area, matches }) => matches(area.at(row, col)))) count++;
  }
  return count;
}

function counter(counts) {
  return variadic((args) => {
    let count = 0;
    for (const [value] of flatten(args)) if (counts(value)) count++;
    return count;
  });
}

export const counting = {
  COUNT: counter((value) => typeof value === 'number'),
  COUNTA: counter((value) => value !== null),
  COUNTIF: { min: 2, max: 2, call: countIfs },
  COUNTIFS: { min: 2, max: Infinity, call: countIfs },
};
