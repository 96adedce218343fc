// Questions about a workbook as a whole.

import { entriesIn, keyOf, printPoint, printSheet } from './address.js';
import { cellToken } from './calc/graph.js';
import { precedents } from './calc/precedents.js';

/** The constants that a cell's formula refers to, directly or through other formulas, in order of discovery. */
export function inputsOf(model, start) {
  const seen = new Set();
  const inputs = [];

  function visit(sheet, row, col) {
    const token = cellToken(sheet, row, col);
    if (seen.has(token)) return;
    seen.add(token);
    const { ast } = sheet.cells.get(keyOf(row, col));
    if (!ast) {
      inputs.push(`${printSheet(sheet.name)}!${printPoint({ row, col })}`);
      return;
    }
    for (const block of precedents(model, ast, sheet).cells) {
      for (const entry of entriesIn(block.sheet.cells, block.rect)) visit(block.sheet, entry.row, entry.col);
    }
  }

  if (start.sheet.cells.get(keyOf(start.row, start.col))?.ast) visit(start.sheet, start.row, start.col);
  return inputs;
}

/** The checks whose formula gives anything but TRUE, as "Sheet: label". */
export function failedChecks(model, calculator) {
  return model.sheets.flatMap((sheet) =>
    [...sheet.checks.keys()]
      .sort()
      .filter((label) => calculator.valueOfFormula(sheet.checks.get(label).ast, sheet) !== true)
      .map((label) => `${sheet.name}: ${label}`),
  );
}
