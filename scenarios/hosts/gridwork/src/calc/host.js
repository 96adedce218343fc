// Functions that the embedding program registers.

import { CycleSignal, VALUE } from '../errors.js';
import { finite } from '../values.js';
import { Area, scalar } from './area.js';

/** A value, or an array of rows for a range of several cells. */
function plain(operand) {
  if (!(operand instanceof Area) || operand.height * operand.width === 1) return scalar(operand);
  const rows = Array.from({ length: operand.height }, () => []);
  for (const [value, row] of operand.entries()) rows[row].push(value);
  return rows;
}

function accept(result) {
  if (typeof result === 'number') return finite(result);
  return typeof result === 'string' || typeof result === 'boolean' ? result : VALUE;
}

export function callHost(host, args) {
  try {
    return accept(host(...args.map((arg) => plain(arg()))));
  } catch (error) {
    if (error instanceof CycleSignal) throw error;
    return VALUE;
  }
}
