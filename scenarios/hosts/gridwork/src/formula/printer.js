import { printPoint, printSheet } from '../address.js';

function printLiteral(value) {
  if (typeof value === 'string') return `"${value.replaceAll('"', '""')}"`;
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  return String(value);
}

/** The standard text of a tree, without the leading "=". Brackets are nodes, so none are added or lost. */
export function print(node) {
  const args = node.args?.map(print);
  switch (node.type) {
    case 'literal':
      return printLiteral(node.value);
    case 'ref': {
      const prefix = node.sheet === null ? '' : `${printSheet(node.sheet)}!`;
      return prefix + printPoint(node.from) + (node.to ? `:${printPoint(node.to)}` : '');
    }
    case 'name':
      return node.name;
    case 'group':
      return `(${args[0]})`;
    case 'prefix':
      return node.op + args[0];
    case 'percent':
      return `${args[0]}%`;
    case 'binary':
      return args.join(node.op);
    default:
      return `${node.name}(${args.join(',')})`;
  }
}
