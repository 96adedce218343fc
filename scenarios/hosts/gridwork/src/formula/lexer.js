import { FormulaError } from '../errors.js';

const RULES = [
  ['space', /\s+/y],
  ['sheet', /(?:'(?:[^']|'')+'|[A-Za-z_][\w.]*)!/y],
  ['cell', /\$?[A-Za-z]{1,3}\$?\d+(?![\w.(])/y],
  ['word', /[A-Za-z_][\w.]*/y],
  ['number', /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy],
  ['text', /"(?:[^"]|"")*"/y],
  ['error', /#(?:DIV\/0!|VALUE!|REF!|NAME\?|NUM!|N\/A)/iy],
  ['symbol', /<>|<=|>=|[-+*/^&%=<>(),:]/y],
];

function tokenAt(source, at) {
  for (const [kind, pattern] of RULES) {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match) return { kind, text: match[0], at };
  }
  throw new FormulaError(`unexpected ${source[at]} at ${at + 1}`);
}

export function tokenize(source) {
  const tokens = [];
  for (let at = 0; at < source.length; ) {
    const token = tokenAt(source, at);
    if (token.kind !== 'space') tokens.push(token);
    at += token.text.length;
  }
  tokens.push({ kind: 'end', text: '', at: source.length });
  return tokens;
}
