import { positionOf } from '../address.js';
import { withTree } from '../content.js';
import { mapLeaves } from '../formula/ast.js';

/**
 * Passes each leaf of every formula in the workbook through change(leaf, home), and stores the formulas that
 * come out different. `home` is the formula's sheet, or null for a defined name.
 */
export function rewriteFormulas(model, change) {
  const rewritten = (formula, home) =>
    withTree(
      formula,
      mapLeaves(formula.ast, (leaf) => change(leaf, home)),
    );

  for (const sheet of model.sheets) {
    for (const [key, content] of [...sheet.cells]) {
      if (!content.ast) continue;
      const { row, col } = positionOf(key);
      model.put(sheet, 'cells', row, col, rewritten(content, sheet));
    }
    for (const [label, formula] of [...sheet.checks]) model.setCheck(sheet, label, rewritten(formula, sheet));
  }
  for (const { name, formula } of [...model.names.values()]) {
    const changed = rewritten(formula, null);
    if (changed !== formula) model.setName(name, { name, formula: changed });
  }
}

/** The same, for the references that point to one sheet. */
export function rewriteRefsTo(model, sheet, change) {
  rewriteFormulas(model, (leaf, home) =>
    leaf.type === 'ref' && model.sheetOf(leaf, home) === sheet ? change(leaf) : leaf,
  );
}
