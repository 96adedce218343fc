import { VALUE, isError } from '../errors.js';
import { parseNumber, toText } from '../values.js';
import { fixed, flatten, integerOf, textOf, variadic } from './args.js';

function slice(string, start, count) {
  return start < 0 || count < 0 ? VALUE : [...string].slice(start, start + count).join('');
}

export const text = {
  CONCAT: variadic((args) => {
    let joined = '';
    for (const [value] of flatten(args)) {
      if (isError(value)) return value;
      joined += toText(value);
    }
    return joined;
  }),
  LEN: fixed([textOf], (string) => [...string].length),
  LEFT: fixed([textOf, integerOf], (string, count = 1) => slice(string, 0, count), 1),
  MID: fixed([textOf, integerOf, integerOf], (string, start, count) => slice(string, start - 1, count)),
  UPPER: fixed([textOf], (string) => string.toUpperCase()),
  LOWER: fixed([textOf], (string) => string.toLowerCase()),
  TRIM: fixed([textOf], (string) => string.trim().replace(/ +/g, ' ')),
  VALUE: fixed([textOf], (string) => parseNumber(string) ?? VALUE),
};
