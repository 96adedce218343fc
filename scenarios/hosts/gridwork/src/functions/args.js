import { Area, scalar } from '../calc/area.js';
import { VALUE, isError } from '../errors.js';
import { toNumber, toText } from '../values.js';

export const valueOf = (arg) => scalar(arg());
export const numberOf = (arg) => toNumber(valueOf(arg));
export const textOf = (arg) => toText(valueOf(arg));

export function integerOf(arg) {
  const number = numberOf(arg);
  return isError(number) ? number : Math.trunc(number);
}

export function areaOf(arg) {
  const operand = arg();
  return operand instanceof Area || isError(operand) ? operand : VALUE;
}

/** A built-in that reads its arguments in order, each with its own reader, and stops at the first error. */
export function fixed(readers, body, min = readers.length) {
  return {
    min,
    max: readers.length,
    call(args) {
      const values = [];
      for (const [index, arg] of args.entries()) {
        const value = readers[index](arg);
        if (isError(value)) return value;
        values.push(value);
      }
      return body(...values);
    },
  };
}

/** [value, fromCell] for each plain argument and each filled cell of a reference. */
export function* flatten(args) {
  for (const arg of args) {
    const operand = arg();
    if (operand instanceof Area) for (const value of operand.filled()) yield [value, true];
    else yield [operand, false];
  }
}

export const variadic = (call) => ({ min: 1, max: Infinity, call });
