import { parsePoint } from '../address.js';
import { ERRORS, FormulaError } from '../errors.js';
import { makeRef } from './ast.js';
import { tokenize } from './lexer.js';

const LEVELS = [['=', '<>', '<', '<=', '>', '>='], ['&'], ['+', '-'], ['*', '/'], ['^']];

class Parser {
  constructor(source) {
    this.tokens = tokenize(source);
    this.index = 0;
  }

  get next() {
    return this.tokens[this.index];
  }

  fail(token = this.next) {
    if (token.kind === 'end') throw new FormulaError('the formula ends early');
    throw new FormulaError(`unexpected ${token.text} at ${token.at + 1}`);
  }

  /** Takes the next token if it is one of these symbols. */
  accept(...symbols) {
    if (this.next.kind !== 'symbol' || !symbols.includes(this.next.text)) return null;
    return this.tokens[this.index++].text;
  }

  expression(level = 0) {
    if (level === LEVELS.length) return this.unary();
    let node = this.expression(level + 1);
    for (let op; (op = this.accept(...LEVELS[level])); ) {
      node = { type: 'binary', op, args: [node, this.expression(level + 1)] };
    }
    return node;
  }

  unary() {
    const op = this.accept('-', '+');
    if (op) return { type: 'prefix', op, args: [this.unary()] };
    let node = this.primary();
    while (this.accept('%')) node = { type: 'percent', args: [node] };
    return node;
  }

  primary() {
    if (this.accept('(')) {
      const inner = this.expression();
      if (!this.accept(')')) this.fail();
      return { type: 'group', args: [inner] };
    }
    if (this.next.kind === 'cell') return this.reference(null);
    const token = this.tokens[this.index++];
    switch (token.kind) {
      case 'number':
        if (!Number.isFinite(Number(token.text))) this.fail(token);
        return { type: 'literal', value: Number(token.text) };
      case 'text':
        return { type: 'literal', value: unquote(token.text) };
      case 'error':
        return { type: 'literal', value: ERRORS.get(token.text.toUpperCase()) };
      case 'sheet': {
        const sheet = token.text.slice(0, -1);
        return this.reference(sheet.startsWith("'") ? unquote(sheet) : sheet);
      }
      case 'word':
        return this.word(token.text);
      default:
        return this.fail(token);
    }
  }

  reference(sheet) {
    const from = this.point();
    return makeRef(sheet, from, this.accept(':') ? this.point() : null);
  }

  point() {
    const point = this.next.kind === 'cell' ? parsePoint(this.next.text) : null;
    if (!point) this.fail();
    this.index++;
    return point;
  }

  word(text) {
    const upper = text.toUpperCase();
    if (this.accept('(')) return { type: 'call', name: upper, args: this.argumentList() };
    if (upper === 'TRUE' || upper === 'FALSE') return { type: 'literal', value: upper === 'TRUE' };
    return { type: 'name', name: text };
  }

  argumentList() {
    const args = [];
    if (this.accept(')')) return args;
    do args.push(this.expression());
    while (this.accept(','));
    if (!this.accept(')')) this.fail();
    return args;
  }
}

function unquote(text) {
  return text.slice(1, -1).replaceAll(text[0] + text[0], text[0]);
}

/** Parses a formula without its leading "=". */
export function parse(source) {
  const parser = new Parser(source);
  const tree = parser.expression();
  if (parser.next.kind !== 'end') parser.fail();
  return tree;
}
