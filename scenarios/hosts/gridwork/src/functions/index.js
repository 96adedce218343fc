// A built-in is { min, max, call }. It gets its arguments as functions, and evaluates only those it needs.
// `roams` marks one whose result is a reference that may lie outside its arguments.

import { conditional } from './conditional.js';
import { counting } from './counting.js';
import { logic } from './logic.js';
import { lookup } from './lookup.js';
import { math } from './math.js';
import { text } from './text.js';

export const BUILTINS = new Map(Object.entries({ ...math, ...logic, ...text, ...lookup, ...counting, ...conditional }));
