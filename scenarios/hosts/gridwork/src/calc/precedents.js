import { rectOf } from '../address.js';
import { nodesIn, refsIn } from '../formula/ast.js';
import { BUILTINS } from '../functions/index.js';
import { Sources, cellToken, nameToken, sheetToken } from './graph.js';

/**
 * What a formula may depend on, told from its text without evaluating it.
 * `cells` lists the blocks referred to; `complete` is false if evaluation could look at anything else.
 */
export function precedents(model, ast, home) {
  const sources = new Sources();
  const cells = [];
  let complete = true;

  function addRef(ref) {
    const sheet = model.sheetOf(ref, home);
    if (!sheet) return;
    if (ref.sheet !== null) sources.tokens.add(sheetToken(ref.sheet));
    const range = { sheet, rect: rectOf(ref) };
    cells.push(range);
    if (ref.to) sources.ranges.push(range);
    else sources.tokens.add(cellToken(sheet, ref.from.row, ref.from.col));
  }

  for (const node of nodesIn(ast)) {
    if (node.type === 'ref') {
      addRef(node);
    } else if (node.type === 'name') {
      sources.tokens.add(nameToken(node.name));
      const definition = model.findName(node.name);
      if (definition) refsIn(definition.formula.ast).forEach(addRef);
    } else if (node.type === 'call') {
      const builtin = BUILTINS.get(node.name);
      if (!builtin || builtin.roams) complete = false;
    }
  }
  return { sources, cells, complete };
}
