import { DIV0, isError } from '../errors.js';
import { finite, toNumber } from '../values.js';
import { fixed, flatten, integerOf, numberOf, variadic } from './args.js';

/** Text and booleans count when they are given directly, and are skipped in cells. */
function aggregate(body) {
  return variadic((args) => {
    const numbers = [];
    for (const [value, fromCell] of flatten(args)) {
      const number = fromCell ? value : toNumber(value);
      if (isError(number)) return number;
      if (typeof number === 'number') numbers.push(number);
    }
    return body(numbers);
  });
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const extreme = (pick) => aggregate((numbers) => (numbers.length ? numbers.reduce((a, b) => pick(a, b)) : 0));

function round(number, digits = 0) {
  const scale = 10 ** digits;
  const scaled = Number((Math.abs(number) * scale).toPrecision(15));
  return finite((Math.sign(number) * Math.round(scaled)) / scale);
}

export const math = {
  SUM: aggregate((numbers) => finite(sum(numbers))),
  AVERAGE: aggregate((numbers) => (numbers.length ? finite(sum(numbers) / numbers.length) : DIV0)),
  MIN: extreme(Math.min),
  MAX: extreme(Math.max),
  ABS: fixed([numberOf], Math.abs),
  INT: fixed([numberOf], Math.floor),
  SQRT: fixed([numberOf], (number) => finite(Math.sqrt(number))),
  MOD: fixed([numberOf, numberOf], (a, b) => (b === 0 ? DIV0 : finite(a - b * Math.floor(a / b)))),
  ROUND: fixed([numberOf, integerOf], round, 1),
};
