import { DIV0, REF, isError } from '../errors.js';
import { COMPARISONS, compare, finite, parseNumber } from '../values.js';
import { areaOf, fixed, valueOf } from './args.js';

function wildcard(operand) {
  const source = operand
    .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
    .replaceAll('?', '.')
    .replaceAll('*', '.*');
  return new RegExp(`^${source}$`, 'i');
}

function conditionMatcher(condition) {
  if (typeof condition !== 'string') return (value) => value === condition;
  const [, op = '=', rest] = /^(<>|<=|>=|<|>|=)?(.*)$/s.exec(condition.trim());
  const text = rest.trim();
  const operand = parseNumber(text) ?? text;
  if (op !== '=' && op !== '<>') {
    return (value) => typeof value === typeof operand && COMPARISONS[op](compare(value, operand));
  }
  const pattern = typeof operand === 'string' ? wildcard(operand) : null;
  const equal = (value) => {
    if (!pattern) return value === operand;
    return (value === null || typeof value === 'string') && pattern.test(value ?? '');
  };
  return (value) => !isError(value) && equal(value) === (op === '=');
}

/** SUMIF and AVERAGEIF. An amount is read only where the condition holds. */
function overMatches(body) {
  const call = (tested, condition, amounts = tested) => {
    const source = amounts.block(0, 0, tested.height, tested.width);
    if (!source) return REF;
    const matches = conditionMatcher(condition);
    let total = 0;
    let count = 0;
    for (const [value, row, col] of tested.entries()) {
      if (!matches(value)) continue;
      const amount = source.at(row, col);
      if (isError(amount)) return amount;
      if (typeof amount !== 'number') continue;
      total += amount;
      count++;
    }
    return body(total, count);
  };
  return fixed([areaOf, valueOf, areaOf], call, 2);
}

export const conditional = {
  SUMIF: overMatches((total) => finite(total)),
  AVERAGEIF: overMatches((total, count) => (count ? finite(total / count) : DIV0)),
};
