// Edits of a block of cells. A place is { sheet, rect }.

import { entriesIn, heightOf, onGrid, widthOf } from '../address.js';
import { withTree } from '../content.js';
import { EditError } from '../errors.js';
import { BROKEN, makeRef, mapLeaves } from '../formula/ast.js';
import { requireUnlocked } from '../model.js';

export function clearLayers(model, { sheet, rect }, layers) {
  requireUnlocked(sheet);
  for (const layer of layers) {
    for (const { row, col } of entriesIn(sheet[layer], rect)) model.put(sheet, layer, row, col, undefined);
  }
}

/** A formula as it reads when copied some rows and columns away. */
function translate(formula, rows, cols) {
  const shift = (point) => ({
    ...point,
    row: point.rowAbs ? point.row : point.row + rows,
    col: point.colAbs ? point.col : point.col + cols,
  });
  const ast = mapLeaves(formula.ast, (leaf) => {
    if (leaf.type !== 'ref') return leaf;
    const before = leaf.to ? [leaf.from, leaf.to] : [leaf.from];
    const after = before.map(shift);
    if (after.every(({ row, col }, index) => row === before[index].row && col === before[index].col)) return leaf;
    return after.every(({ row, col }) => onGrid(row, col)) ? makeRef(leaf.sheet, after[0], after[1]) : BROKEN;
  });
  return withTree(formula, ast);
}

/** Copies source to the target's top left corner, repeating it as often as it fits in the target. */
export function copyBlock(model, source, target) {
  const [height, width] = [heightOf(source.rect), widthOf(source.rect)];
  const { top, left } = target.rect;
  const bottom = top + height * Math.max(1, Math.floor(heightOf(target.rect) / height)) - 1;
  const right = left + width * Math.max(1, Math.floor(widthOf(target.rect) / width)) - 1;
  if (!onGrid(bottom, right)) throw new EditError('the copy would not fit on the sheet');

  for (const layer of ['cells', 'formats']) {
    const entries = entriesIn(source.sheet[layer], source.rect);
    clearLayers(model, { sheet: target.sheet, rect: { top, left, bottom, right } }, [layer]);
    for (let tileTop = top; tileTop <= bottom; tileTop += height) {
      for (let tileLeft = left; tileLeft <= right; tileLeft += width) {
        const [rows, cols] = [tileTop - source.rect.top, tileLeft - source.rect.left];
        for (const { row, col, item } of entries) {
          model.put(target.sheet, layer, row + rows, col + cols, item.ast ? translate(item, rows, cols) : item);
        }
      }
    }
  }
}
