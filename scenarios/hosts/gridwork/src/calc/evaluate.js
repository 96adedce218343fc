import { rectOf } from '../address.js';
import { CYCLE, CycleSignal, DIV0, NAME, REF, VALUE, isError } from '../errors.js';
import { BUILTINS } from '../functions/index.js';
import { COMPARISONS, compare, finite, toNumber, toText } from '../values.js';
import { Area, scalar } from './area.js';
import { Sources, cellToken, functionToken, nameToken, sheetToken } from './graph.js';
import { callHost } from './host.js';

const ARITHMETIC = {
  '+': (a, b) => finite(a + b),
  '-': (a, b) => finite(a - b),
  '*': (a, b) => finite(a * b),
  '/': (a, b) => (b === 0 ? DIV0 : finite(a / b)),
  '^': (a, b) => finite(a ** b),
};

function applyBinary(op, left, right) {
  if (isError(left)) return left;
  if (isError(right)) return right;
  if (op === '&') return toText(left) + toText(right);
  if (op in COMPARISONS) return COMPARISONS[op](compare(left, right));
  const [a, b] = [toNumber(left), toNumber(right)];
  return [a, b].find(isError) ?? ARITHMETIC[op](a, b);
}

/** One evaluation of one formula. It notes everything it looks at, found or not, in `sources`. */
export class Evaluation {
  sources = new Sources();
  #openNames = new Set();

  constructor(calculator, home) {
    this.calculator = calculator;
    this.model = calculator.model;
    this.home = home;
  }

  run(ast) {
    try {
      return scalar(this.evaluate(ast)) ?? 0;
    } catch (error) {
      if (error instanceof CycleSignal) return CYCLE;
      throw error;
    }
  }

  valueAt(sheet, row, col) {
    const value = this.calculator.value(sheet, row, col);
    if (value === CYCLE) throw new CycleSignal();
    return value;
  }

  readCell(sheet, row, col) {
    this.sources.tokens.add(cellToken(sheet, row, col));
    return this.valueAt(sheet, row, col);
  }

  useRange(sheet, rect) {
    this.sources.ranges.push({ sheet, rect });
  }

  /** A value or an Area. */
  evaluate(node) {
    const value = (index) => scalar(this.evaluate(node.args[index]));
    switch (node.type) {
      case 'literal':
        return node.value;
      case 'ref':
        return this.#reference(node);
      case 'name':
        return this.#name(node);
      case 'group':
        return this.evaluate(node.args[0]);
      case 'prefix':
        return applyBinary(node.op, 0, value(0));
      case 'percent':
        return applyBinary('/', value(0), 100);
      case 'binary':
        return applyBinary(node.op, value(0), value(1));
      default:
        return this.#call(node);
    }
  }

  #reference(node) {
    if (node.sheet !== null) this.sources.tokens.add(sheetToken(node.sheet));
    const sheet = this.model.sheetOf(node, this.home);
    return sheet ? new Area(this, sheet, rectOf(node)) : REF;
  }

  #name(node) {
    const token = nameToken(node.name);
    this.sources.tokens.add(token);
    const definition = this.model.findName(node.name);
    if (!definition) return NAME;
    if (this.#openNames.has(token)) throw new CycleSignal();
    this.#openNames.add(token);
    const result = this.evaluate(definition.formula.ast);
    this.#openNames.delete(token);
    return result;
  }

  #call(node) {
    const args = node.args.map((arg) => () => this.evaluate(arg));
    const builtin = BUILTINS.get(node.name);
    if (builtin) return args.length < builtin.min || args.length > builtin.max ? VALUE : builtin.call(args);
    this.sources.tokens.add(functionToken(node.name));
    const host = this.calculator.hostFunctions.get(node.name);
    return host ? callHost(host, args) : NAME;
  }
}
