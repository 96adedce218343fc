import { NA, VALUE, isError } from '../errors.js';
import { toBoolean } from '../values.js';
import { fixed, flatten, integerOf, valueOf, variadic } from './args.js';

const booleanOf = (arg) => toBoolean(valueOf(arg));

/** AND and OR stop at the first value that settles the answer. */
function until(decisive) {
  return variadic((args) => {
    for (const [value, fromCell] of flatten(args)) {
      if (fromCell && typeof value === 'string') continue;
      const truth = toBoolean(value);
      if (isError(truth) || truth === decisive) return truth;
    }
    return !decisive;
  });
}

const test = (predicate) => ({ min: 1, max: 1, call: ([arg]) => predicate(valueOf(arg)) });

export const logic = {
  IF: {
    min: 2,
    max: 3,
    call([condition, then, otherwise]) {
      const truth = booleanOf(condition);
      if (isError(truth)) return truth;
      if (truth) return then();
      return otherwise ? otherwise() : false;
    },
  },
  IFERROR: {
    min: 2,
    max: 2,
    call([attempt, fallback]) {
      const value = valueOf(attempt);
      return isError(value) ? fallback() : value;
    },
  },
  CHOOSE: {
    min: 2,
    max: Infinity,
    call([which, ...options]) {
      const index = integerOf(which);
      if (isError(index)) return index;
      return options[index - 1] ? options[index - 1]() : VALUE;
    },
  },
  AND: until(false),
  OR: until(true),
  NOT: fixed([booleanOf], (truth) => !truth),
  NA: fixed([], () => NA),
  ISBLANK: test((value) => value === null),
  ISERROR: test(isError),
  ISNUMBER: test((value) => typeof value === 'number'),
};
